"""Playtest settings and prices in simulated sessions, through the real rules. No server is needed."""

import time
from collections.abc import Iterator, Mapping
from random import Random
from typing import Any

from tokenflip_rules import Refusal
from tokenflip_rules.reading import choose

from ..errors import Refused
from .habits import HABITS, Habit
from .report import Comparison, Playtest
from .session import Counts, opening, play_session
from .wares import price_list

__all__ = ["HABITS", "Comparison", "Habit", "Playtest", "compare", "simulate"]

PROGRESS_AFTER = 1.0


def simulate(
    prices: Mapping[str, int] | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    sessions: int = 1000,
    players: int = 5,
    level: int = 5,
    tokens: int | None = None,
    habit: Habit | str = "steady",
    dm_habit: Habit | str | None = None,
    seed: int = 0,
) -> Playtest:
    """Play a campaign of `sessions` and report how the economy fared. The same seed gives the same report.

    `prices` and `settings` change the defaults; `settings=dm.view["settings"]` starts from a real table's.
    `habit` is thrifty, steady, eager or a `Habit` of your own, and the DM's too without a `dm_habit`.
    `tokens` replaces the deal of one for each player.
    """
    if sessions < 1 or players < 1:
        raise Refused("invalid", "A playtest needs at least one session and one player.")
    try:
        habits = _habit(habit), _habit(dm_habit or habit)
        table = opening(players, level, tokens, [settings or {}, {"prices": dict(prices or {})}])
    except Refusal as refusal:
        raise Refused(refusal.code, refusal.message) from None
    counts, start = Counts(), table
    for number in _with_progress(sessions):
        table = play_session(start, table.players, habits, Random(f"{seed} {number}"), counts)
    return Playtest.of(counts, price_list(start), sessions)


def compare(
    prices: Mapping[str, int] | None, other_prices: Mapping[str, int] | None, **options: Any
) -> Comparison:
    """Two sets of prices side by side, on the very same rolls. `options` are those of `simulate`.

    `compare({}, {"boost": 2})` sets the default prices against a dearer Boost.
    """
    return Comparison(simulate(prices, **options), simulate(other_prices, **options))


def _habit(habit: Habit | str) -> Habit:
    return habit if isinstance(habit, Habit) else HABITS[choose(habit, HABITS, "habit")]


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
