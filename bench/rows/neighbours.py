"""What one link's worst behaviour costs another table, on Redis and with every default."""

import asyncio
import sys
from collections.abc import Callable, Iterator, Sequence

import uvloop
from aiohttp import ClientSession

from tokenflip_server.limits import RATE

from .. import hosts, misuse, processes
from ..campaigns import LONG, at_every_limit, campaign, storied
from ..fight import DM, new_npc
from ..figures import Figure, require
from ..hosts import Tokenflip
from ..options import Options

PAUSE = 0.011  # Between the neighbour's commands, which keeps it within its own rate limit.


def neighbours(options: Options) -> Iterator[Figure]:
    """Another table's slowest command, under one link's worst behaviour"""
    long, wordy = campaign(options, LONG), storied(options, 1000, 4000)
    full = at_every_limit(options)
    cases: list[tuple[Callable[[str], None], hosts.Keys | None, str]] = [
        (misuse.pings_before_hello, None, "ana"),
        (misuse.junk, None, "ana"),
        (misuse.deaf_viewers, wordy.keys, "ana"),
        (misuse.long_stories, wordy.keys, "ana"),
        (misuse.long_reads, long.keys, "ana"),
        (misuse.reconnects, long.keys, "ana"),
        (misuse.restless, full.keys, DM),
        (misuse.exports, long.keys, DM),
    ]
    growths = []
    with processes.redis(options) as store:
        for played in (long, wordy, full):
            played.copy_to(options, store)
        for act, keys, seat in cases:
            with processes.tokenflip(options, store, rate_limit=RATE) as server:
                link = (keys or uvloop.run(_lay(server))).link(server, seat)
                slowest, growth = uvloop.run(_beside(server, ["bench.misuse", act.__name__, link]))
            growths.append(growth)
            yield Figure(f"neighbour_{act.__name__}_ms", str(act.__doc__), [slowest], "ms", ("<", 100))

        with processes.tokenflip(options, store, rate_limit=RATE) as server:
            delete = ["tokenflip_server", "table", "delete", long.keys.table, *store.flags]
            slowest, _ = uvloop.run(_beside(server, delete))
        yield Figure("neighbour_delete_ms", "The host deletes 100,000 entries", [slowest], "ms", ("<", 100))
    label = "The most that the server's memory grew in any of those"
    yield Figure("neighbour_memory_mb", label, [max(growths) / 1e6], "MB", ("<", 100))


async def _lay(server: processes.Service) -> hosts.Keys:
    async with ClientSession(raise_for_status=True) as http:
        return await Tokenflip([server], None, http).lay_table()


async def _beside(server: processes.Service, module: Sequence[str]) -> tuple[float, int]:
    """Play while a module runs. Returns the longest wait in milliseconds, and the growth in bytes."""
    keys = await _lay(server)
    async with ClientSession() as http, Tokenflip([server], None, http).call(keys) as dm:
        before, waits, sizes = server.memory, [], []
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            "-m",
            *module,
            cwd=processes.ROOT,
            env=processes.ENVIRONMENT,
            stdout=asyncio.subprocess.DEVNULL,
        )
        try:
            while process.returncode is None:
                await dm.play(new_npc(0))
                waits.append(dm.waited)
                sizes.append(server.memory)
                await asyncio.sleep(PAUSE)
        finally:
            if process.returncode is None:
                process.kill()
        require(process.returncode == 0, f"{module[:2]} failed.")
    return max(waits), max(sizes) - before
