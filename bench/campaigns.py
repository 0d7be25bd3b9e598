"""Tables with long ledgers. They are played once a run, and kept as exports."""

from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path

import uvloop

from . import hosts, processes
from .fight import DM, Fight, new_npc
from .hosts import Keys
from .options import Options

NPCS = 500
SHORT, MIDDLING, LONG = 1000, 10_000, 100_000


@dataclass(frozen=True)
class Campaign:
    keys: Keys
    export: Path

    def copy_to(self, store: processes.Store) -> processes.Usage:
        return processes.table_command(store, "import", self.export)


@cache
def campaign(options: Options, entries: int) -> Campaign:
    """One session of this many entries, with 500 NPCs."""
    export = processes.new_folder(options) / "table.jsonl"
    with processes.redis(options, fsync="no") as store:
        keys = uvloop.run(_play(options, store, entries))
        processes.table_command(store, "export", keys.table, "--output", export)
    return Campaign(keys, export)


async def _play(options: Options, store: processes.Store, entries: int) -> Keys:
    async with hosts.tokenflip(options, store) as host:
        keys = await host.lay_table()
        moves = (
            command if seat == DM else command | {"as": seat} for seat, command in Fight(entries).moves()
        )
        async with host.call(keys) as dm:
            await dm.play_all(islice(chain(map(new_npc, range(NPCS)), moves), entries - dm.seq))
        return keys
