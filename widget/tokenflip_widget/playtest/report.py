"""A playtest's figures, and the tables that show one or two of them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Self

from tokenflip_rules.lookback.markdown import plain
from tokenflip_rules.phrases import amount

from .session import Counts
from .wares import Cost

Grid = Sequence[Sequence[str]]  # Its first row is the head.


@dataclass(frozen=True)
class Option:
    """`affordable` is the share of the time that the players could pay, without stealing."""

    price: Cost
    affordable: float
    bought_a_session: float


@dataclass(frozen=True, repr=False)
class Playtest:
    """Shares run from 0 to 1, and time is counted in rolls. A gain is in the share of rolls that succeed."""

    players_pool_empty: float
    dm_pool_empty: float
    players_gain: float
    dm_gain: float
    tokens_a_session: float
    inspiration_lost_a_session: float
    options: Mapping[str, Option]

    @classmethod
    def of(cls, counts: Counts, prices: Mapping[str, Cost], sessions: int) -> Self:
        def gain(is_dm: bool) -> float:
            return (counts.successes[is_dm] - counts.unaided_successes[is_dm]) / max(1, counts.rolls[is_dm])

        def option(name: str, price: Cost) -> Option:
            held = counts.players_pool if price.currency == "tokens" else counts.inspiration
            return Option(price, _at_least(held, price.cost), counts.bought[name] / sessions)

        return cls(
            players_pool_empty=1 - _at_least(counts.players_pool, 1),
            dm_pool_empty=1 - _at_least(counts.dm_pool, 1),
            players_gain=gain(False),
            dm_gain=gain(True),
            tokens_a_session=counts.tokens / sessions,
            inspiration_lost_a_session=counts.lost / sessions,
            options={name: option(name, price) for name, price in prices.items()},
        )

    def __repr__(self) -> str:
        return "\n\n".join(map(_markdown, _tables({"": self})))

    _repr_markdown_ = __repr__


@dataclass(frozen=True, repr=False)
class Comparison:
    """Two playtests of the same rolls."""

    first: Playtest
    second: Playtest
    titles: tuple[str, str] = ("First", "Second")

    def html(self) -> str:
        return "".join(map(_html, self._side_by_side()))

    def _side_by_side(self) -> tuple[Grid, Grid]:
        return _tables(dict(zip(self.titles, (self.first, self.second), strict=True)))

    def __repr__(self) -> str:
        return "\n\n".join(map(_markdown, self._side_by_side()))

    _repr_markdown_ = __repr__


def _at_least(held: Counter[int], cost: int) -> float:
    return sum(times for number, times in held.items() if number >= cost) / held.total()


def _figures(playtest: Playtest) -> dict[str, str]:
    return {
        "Players' pool is empty": f"{playtest.players_pool_empty:.0%} of the time",
        "DM's pool is empty": f"{playtest.dm_pool_empty:.0%} of the time",
        "Players' rate of success": f"{playtest.players_gain * 100:+.1f} points",
        "DM's rate of success": f"{playtest.dm_gain * 100:+.1f} points",
        "Tokens flipped": f"{playtest.tokens_a_session:.1f} a session",
        "Inspiration lost to the cap": f"{playtest.inspiration_lost_a_session:.1f} a session",
    }


def _terms(option: Option) -> list[str]:
    share = (
        "never"
        if not option.affordable
        else "under 1%"
        if option.affordable < 0.01
        else f"{option.affordable:.0%}"
    )
    return [amount(option.price.cost, option.price.currency), share, f"{option.bought_a_session:.2f}"]


def _tables(playtests: Mapping[str, Playtest]) -> tuple[Grid, Grid]:
    figures = [_figures(playtest) for playtest in playtests.values()]
    economy = [[name, *(column[name] for column in figures)] for name in figures[0]]
    options = []
    for name in next(iter(playtests.values())).options:
        columns = zip(*(_terms(playtest.options[name]) for playtest in playtests.values()), strict=True)
        options.append([name, *(" → ".join(dict.fromkeys(column)) for column in columns)])
    return (
        [["The economy", *playtests], *economy],
        [["Option", "Price", "Players can pay", "Bought a session"], *options],
    )


def _markdown(grid: Grid) -> str:
    """Padded, so that it reads as plain text too."""
    head, *rows = ([plain(cell) if not place else cell for place, cell in enumerate(row)] for row in grid)
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
    lines = (head, [":".ljust(width, "-") for width in widths], *rows)
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def _html(grid: Grid) -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return f"<table>{line(grid[0], 'th')}{''.join(line(row, 'td') for row in grid[1:])}</table>"
