"""Commands for each CPU-second of server plus Redis, with the load sending as fast as it is answered."""

from collections.abc import Iterator
from dataclasses import replace

import uvloop

from ..contest import Result, Setup, contest
from ..figures import Figure, Target, ratios
from ..hosts import Peer, Tokenflip
from ..options import Options


def throughput(options: Options) -> Iterator[Figure]:
    """200 tables of 6 sockets"""
    result = _flood(replace(options, rounds=2 * options.rounds), Setup(ceiling=True), 8000)
    yield from _rates("", result, ("≥", 2))
    for host, bursts in result.bursts.items():
        by_clock = [burst.commands / burst.seconds for burst in bursts]
        yield Figure(f"{host.key}_per_second", f"{host.name}: commands a second by the clock", by_clock)
    busy = [100 * burst.own_cpu_seconds / burst.seconds for burst in result.bursts[Tokenflip]]
    yield Figure("load_busy_percent", "The load generator's use of a core, driving Tokenflip", busy, "%")
    yield Figure("update_bytes", "An update", [result.sizes.update], "bytes")
    yield Figure("entry_bytes", "A stored entry", [result.sizes.entry], "bytes")


def hot(options: Options) -> Iterator[Figure]:
    """One table, all 6 seats sending at once"""
    return _rates("hot_", _flood(options, Setup(tables=1, hot=True, warm_up=10_000), 3000), ("≥", 1.5))


def sticky(options: Options) -> Iterator[Figure]:
    """200 tables, 100 on each of two processes, as Compose's Caddy keeps them"""
    return _rates("sticky_", _flood(options, Setup(copies=2, sticky=True), 5000), ("≥", 1.5))


def split(options: Options) -> Iterator[Figure]:
    """200 tables, each with 3 sockets on either of two processes"""
    return _rates("split_", _flood(options, Setup(copies=2), 5000), ("≥", 1.5))


def everysec(options: Options) -> Iterator[Figure]:
    """200 tables, on Redis with `appendfsync everysec`"""
    return _rates("everysec_", _flood(options, Setup(fsync="everysec"), 5000))


def sqlite(options: Options) -> Iterator[Figure]:
    """200 tables, on SQLite"""
    return _rates("sqlite_", _flood(options, Setup(fsync=None), 5000))


def _flood(options: Options, setup: Setup, commands: int) -> Result:
    return uvloop.run(contest(options, setup, lambda load: load.flood(commands)))


def _rates(prefix: str, result: Result, target: Target | None = None) -> Iterator[Figure]:
    rates = {host: [b.commands / b.cpu_seconds for b in bursts] for host, bursts in result.bursts.items()}
    for host, own in rates.items():
        if Peer in rates and host is not Peer:
            key, goal = ("ratio", target) if host is Tokenflip else (host.key, None)
            paired = ratios(own, rates[Peer])
            yield Figure(f"{prefix}{key}_vs_socketio", f"{host.name} against Socket.IO", paired, "×", goal)
    for host, own in rates.items():
        yield Figure(f"{prefix}{host.key}_per_cpu_second", f"{host.name}: commands a CPU-second", own)
