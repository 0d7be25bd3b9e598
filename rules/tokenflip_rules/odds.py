"""Exact chances of success."""

from fractions import Fraction
from functools import cache

import icepool

from . import d20
from .table import Record, Roll

USUAL_TARGETS = (10, 15, 20, 25)


class Odds(Record):
    target: int
    now: float
    after: float
    exact: str


def odds(roll: Roll, amended: Roll, boosts: int) -> tuple[Odds, ...]:
    """Before and after a spend that makes `roll` into `amended` and adds `boosts` d6s."""
    rows = []
    for target in USUAL_TARGETS if roll.target is None else (roll.target,):
        after = chance(amended, target, boosts)
        rows.append(Odds(target, float(chance(roll, target)), float(after), str(after)))
    return tuple(rows)


def chance(roll: Roll, target: int, boosts: int = 0) -> Fraction:
    """The chance of success once the roll's missing d20s, and `boosts` more d6s, have been thrown."""
    successes = throws = 0
    for new, ways in _new_d20s(d20.missing_d20s(roll), roll.lucky, highest=not roll.disadvantage):
        natural = d20.keep(roll, roll.d20s + new)
        certain = d20.automatic(roll, natural)
        if certain is None:
            successes += ways * _ways_to_reach(target - d20.total(roll, natural), boosts)
        elif certain:
            successes += ways * 6**boosts
        throws += ways * 6**boosts
    return Fraction(successes, throws)


def outlook(rows: tuple[Odds, ...]) -> str:
    if len(rows) > 1:
        return "Against " + " · ".join(f"{row.target}: {_percent(row.after)}" for row in rows)
    (row,) = rows
    if row.after == 0:
        return "Cannot succeed with this alone" if row.now == 0 else "Certain to fail"
    return "Certain to succeed" if row.after == 1 else f"{_percent(row.after)} to succeed"


def _percent(share: float) -> str:
    # Rounding must never promise, or rule out, what is only very likely.
    return f"{share if share in (0, 1) else min(max(share, 0.01), 0.99):.0%}"


@cache
def _new_d20s(number: int, lucky: bool, highest: bool) -> tuple[tuple[tuple[int, ...], int], ...]:
    """The one die that matters among `number` new ones, and the ways each face can come up."""
    if not number:
        return (((), 1),)
    die = icepool.d20.reroll([1], depth=1) if lucky else icepool.d20
    kept = die.highest(number) if highest else die.lowest(number)
    return tuple(((face,), ways) for face, ways in kept.items())


@cache
def _d6s(number: int) -> icepool.Die[int]:
    return _d6s(number - 1) + icepool.d6 if number else icepool.Die([0])


def _ways_to_reach(needed: int, d6s: int) -> int:
    return _d6s(d6s).quantity(">=", needed) if d6s else needed <= 0
