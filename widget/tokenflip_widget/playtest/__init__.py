"""Playtest settings and prices in simulated sessions, through the real rules. No server is needed."""

import time
from collections.abc import Iterator, Mapping
from numbers import Integral
from random import Random
from typing import Any

from msgspec.structs import replace

from tokenflip_rules import Refusal
from tokenflip_rules.ids import folded
from tokenflip_rules.reading import choose

from ..errors import Refused
from .habits import HABITS, OTHER_NAMES, Habit
from .report import Comparison, Playtest
from .session import Counts, play_session
from .setup import deal, laid
from .wares import Wares

__all__ = ["HABITS", "Comparison", "Habit", "Playtest", "compare", "simulate"]

PROGRESS_AFTER = 1.0


def simulate(
    prices: Mapping[str, int] | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    spends: Mapping[str, Mapping[str, Any]] | None = None,
    sessions: int = 1000,
    players: int = 5,
    level: int = 5,
    tokens: int | None = None,
    habit: Habit | str = "moderate",
    dm_habit: Habit | str | None = None,
    seed: int = 0,
) -> Playtest:
    """Play a campaign of `sessions` and report how the economy fared. The same seed gives the same report.

    `prices` and `settings` change the defaults; `settings=dm.view["settings"]` starts from a real table's,
    and `spends=dm.view["spends"]` adds its house spends.
    `habit` is thrifty, moderate, eager or a `Habit` of your own, and the DM's too without a `dm_habit`.
    `tokens` replaces the deal of one for each player.
    """
    if not all(isinstance(number, Integral) and number >= 1 for number in (sessions, players)):
        raise Refused("invalid", "A playtest needs at least one session and one player.")
    try:
        habits = _habit(habit), _habit(dm_habit or habit)
        table = laid(players, level, [settings or {}, {"prices": dict(prices or {})}], spends or {})
        start = deal(table, tokens)
    except Refusal as refusal:
        raise Refused(refusal.code, refusal.message) from None
    counts, before, wares = Counts(), table, Wares.of(table, level)
    for number in _with_progress(sessions):
        dealt = deal(replace(before, players=table.players), tokens)
        table = play_session(dealt, wares, habits, Random(f"{seed} {number}"), counts)
    return Playtest.of(counts, wares.costs(start), sessions)


def compare(
    prices: Mapping[str, int] | None, other_prices: Mapping[str, int] | None, **options: Any
) -> Comparison:
    """Two sets of prices side by side, on the very same rolls. `options` are those of `simulate`.

    `compare({}, {"boost": 2})` sets the default prices against a dearer Boost.
    """
    return Comparison(simulate(prices, **options), simulate(other_prices, **options))


def _habit(habit: Habit | str) -> Habit:
    if isinstance(habit, Habit):
        return habit
    return HABITS[choose(OTHER_NAMES.get(folded(str(habit)), habit), HABITS, "habit")]


def _with_progress(sessions: int) -> Iterator[int]:
    """Count the sessions, on one line that shows only in a long run and is wiped at its end."""
    due, line = time.monotonic() + PROGRESS_AFTER, ""
    for number in range(sessions):
        if time.monotonic() > due:
            line = f"Playing session {number:,} of {sessions:,}"
            print(f"\r{line}", end="", flush=True)
            due = time.monotonic() + PROGRESS_AFTER / 4
        yield number
    if line:
        print(f"\r{' ' * len(line)}\r", end="", flush=True)
