"""Whether a table slows down as its campaign grows."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

import uvloop

from .. import hosts, processes
from ..caller import Caller
from ..campaigns import LONG, SHORT, campaign
from ..fight import REFUND, new_roll
from ..figures import Figure, in_turn, ratios
from ..hosts import Keys
from ..options import Options

FRESH = 0
REPEATS = 10
COMPARISONS = (
    ("boost", "a Boost", FRESH),
    ("cold_load", "a cold load", SHORT),
)

Waits = defaultdict[tuple[str, int], list[float]]  # Milliseconds, by what was timed and the ledger's length.


def ledger(options: Options) -> Iterator[Figure]:
    """A table of 100,000 entries and 500 NPCs"""
    campaigns = {entries: campaign(options, entries) for entries in (SHORT, LONG)}
    for new_store in processes.STORES:
        waits: Waits = defaultdict(list)
        with new_store(options) as store:
            for played in campaigns.values():
                played.copy_to(options, store)
            tables = [(entries, played.keys) for entries, played in campaigns.items()]
            for _ in range(min(3, options.rounds)):
                tables.reverse()
                for measure, samples in uvloop.run(_round(options, store, tables)).items():
                    waits[measure].append(median(samples))

        for key, what, other in COMPARISONS:
            yield Figure(f"{store.key}_long_{key}_ms", f"{store.name}: {what}", waits[key, LONG], "ms")
            name, against = ("fresh", "a fresh table's") if other == FRESH else ("short", "at 1,000 entries")
            paired = ratios(waits[key, LONG], waits[key, other])
            label = f"{store.name}: {what}, against {against}"
            yield Figure(f"{store.key}_long_{key}_vs_{name}", label, paired, "×", ("≤", 1.5))


async def _round(options: Options, store: processes.Store, tables: list[tuple[int, Keys]]) -> Waits:
    """On a new process, which has yet to load these tables."""
    waits: Waits = defaultdict(list)
    async with hosts.tokenflip(options, store) as host:
        fresh = await host.lay_table()
        for entries, keys in tables:
            async with host.call(keys) as dm:
                waits["cold_load", entries].append(dm.waited)
        for entries, keys in in_turn([*tables, (FRESH, fresh)], REPEATS):
            async with host.call(keys) as dm:
                await _spend(dm, entries, waits)
    return waits


async def _spend(dm: Caller, entries: int, waits: Waits) -> None:
    await dm.play(report := new_roll("ana"))
    await dm.play({"op": "boost", "roll": report["roll"], "as": "ana"})
    waits["boost", entries].append(dm.waited)
    await dm.play_all([{"op": "resolve_roll", "roll": report["roll"]}, REFUND])
