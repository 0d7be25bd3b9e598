"""Exact odds, from a new process with nothing cached, for rolls drawn afresh in every run."""

import asyncio
import random
from collections.abc import Iterator
from statistics import median

import uvloop

from .. import hosts, processes
from ..caller import Caller
from ..fight import Command, new_roll
from ..figures import Figure, require
from ..options import Options

ROLLS = 40


def offers(options: Options) -> Iterator[Figure]:
    """Offers with odds, for 40 rolls that a new server has not seen"""
    asked, pinged = zip(*(uvloop.run(_round(options)) for _ in range(options.rounds)), strict=True)
    yield Figure("offers_ms", "The median answer", list(map(median, asked)), "ms", ("≤", 5))
    yield Figure("offers_worst_ms", "The slowest answer", list(map(max, asked)), "ms", ("≤", 5))
    yield Figure(
        "offers_stall_ms", "Another table's longest wait meanwhile", list(map(max, pinged)), "ms", ("≤", 5)
    )


async def _round(options: Options) -> tuple[list[float], list[float]]:
    asked: list[float] = []
    pinged: list[float] = []
    with processes.sqlite(options) as store:
        async with (
            hosts.tokenflip(options, store) as host,
            host.call(await host.lay_table()) as dm,
            host.call(await host.lay_table()) as neighbour,
        ):
            rolls = [_odd_roll() for _ in range(ROLLS)]
            await dm.play_all([{"op": "adjust_inspiration", "player": "ana", "points": 8}, *rolls])
            pinging = asyncio.create_task(_ping(neighbour, pinged))
            for roll in rolls:
                answer = await dm.ask("offers", "offered", **{"roll": roll["roll"], "as": "ana"})
                require(any("odds" in offer for offer in answer["offers"]), f"No odds came for {roll}.")
                asked.append(dm.waited)
            pinging.cancel()
    return asked, pinged


async def _ping(neighbour: Caller, waits: list[float]) -> None:
    while True:
        await neighbour.ask("ping", "pong")
        waits.append(neighbour.waited)
        await asyncio.sleep(0.001)


def _odd_roll() -> Command:
    """With no target, so that each offer has odds against four."""
    return new_roll("ana") | {
        "kind": random.choice(("attack", "check")),
        "skill": "Persuasion",
        "d20s": [random.randint(2, 17)],
        "modifier": random.randint(-5, 12),
        "disadvantage": random.random() < 0.3,
        "lucky": random.random() < 0.5,
        "minimum": random.choice((1, 1, 10)),
        "crit_at": random.randint(18, 20),
        "advantage_dice": random.randint(2, 3),
    }
