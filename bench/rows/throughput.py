"""Commands for each CPU-second of server plus Redis, with the load sending as fast as it is answered."""

from collections.abc import Iterator
from dataclasses import replace

import uvloop

from ..contest import Result, Setup, contest
from ..figures import Figure, Target, ratios
from ..hosts import Baseline, BatchedPeer, Host, Peer, Tokenflip
from ..options import Options


def throughput(options: Options) -> Iterator[Figure]:
    """200 tables of 6 sockets"""
    result = _flood(replace(options, rounds=2 * options.rounds), Setup(whole_field=True), 8000)
    yield from _rates("", result, ("≥", 2))
    by_clock = [burst.commands / burst.seconds for burst in result.bursts[Tokenflip]]
    yield Figure("tokenflip_per_second", "Tokenflip: commands a second by the clock", by_clock)


def hot(options: Options) -> Iterator[Figure]:
    """One table, all 6 seats sending at once"""
    return _rates("hot_", _flood(options, Setup(tables=1, hot=True, warm_up=10_000), 3000), ("≥", 1.5))


def sticky(options: Options) -> Iterator[Figure]:
    """200 tables, 100 on each of two processes, as Compose's Caddy keeps them"""
    return _rates("sticky_", _flood(options, Setup(copies=2, sticky=True), 3000), ("≥", 1.5))


def sqlite(options: Options) -> Iterator[Figure]:
    """200 tables, on SQLite"""
    return _rates("sqlite_", _flood(options, Setup(fsync=None), 3000))


def _flood(options: Options, setup: Setup, commands: int) -> Result:
    return uvloop.run(contest(options, setup, lambda load: load.flood(commands)))


def _rates(prefix: str, result: Result, target: Target | None = None) -> Iterator[Figure]:
    rates = {host: [b.commands / b.cpu_seconds for b in bursts] for host, bursts in result.bursts.items()}
    goals: dict[type[Host], Target | None] = {Peer: target, BatchedPeer: None, Baseline: ("≥", 1)}
    for rival, goal in goals.items():
        if rival in rates:
            paired = ratios(rates[Tokenflip], rates[rival])
            yield Figure(
                f"{prefix}ratio_vs_{rival.key}", f"Tokenflip against {rival.name}", paired, "×", goal
            )
    for host, own in rates.items():
        yield Figure(f"{prefix}{host.key}_per_cpu_second", f"{host.name}: commands a CPU-second", own)
