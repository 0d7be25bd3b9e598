"""Exact chances of success."""

from fractions import Fraction

from . import d20
from .effects import RollEffect
from .record import Record
from .table import Roll

USUAL_TARGETS = (10, 15, 20, 25)
FAR_AHEAD = -(10**6)  # A shortfall that every throw makes up, which so counts them all.


class Odds(Record):
    target: int
    now: float
    after: float
    exact: str
    now_text: str
    after_text: str


def odds(roll: Roll, effect: RollEffect) -> tuple[Odds, ...]:
    """Before and after the effect, against the roll's target or else the usual ones."""
    targets = USUAL_TARGETS if roll.target is None else (roll.target,)
    before = _chances(roll, RollEffect(), targets)
    after = _chances(effect.amend(roll), effect, targets)
    return tuple(
        Odds(target, float(now), float(then), str(then), _percent(float(now)), _percent(float(then)))
        for target, now, then in zip(targets, before, after, strict=True)
    )


def _chances(amended: Roll, effect: RollEffect, targets: tuple[int, ...]) -> list[Fraction]:
    all_ways = effect.ways_to_make_up(FAR_AHEAD)
    throws = certain = 0
    open_to_doubt = []
    for natural, ways in effect.naturals(amended):
        throws += ways * all_ways
        verdict = d20.automatic(amended, natural)
        if verdict is None:
            open_to_doubt.append((d20.total(amended, natural), ways))
        elif verdict:
            certain += ways * all_ways
    return [
        Fraction(
            certain + sum(n * effect.ways_to_make_up(target - total) for total, n in open_to_doubt), throws
        )
        for target in targets
    ]


def outlook(rows: tuple[Odds, ...]) -> str:
    if len(rows) > 1:
        return "Against " + " · ".join(f"{row.target}: {row.after_text}" for row in rows)
    (row,) = rows
    if row.after == 0:
        return "Cannot succeed with this alone" if row.now == 0 else "Certain to fail"
    return "Certain to succeed" if row.after == 1 else f"{row.after_text} to succeed"


def _percent(share: float) -> str:
    # Rounding must never promise, or rule out, what is only very likely.
    return f"{share if share in (0, 1) else min(max(share, 0.01), 0.99):.0%}"
