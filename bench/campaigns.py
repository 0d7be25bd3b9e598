"""Large tables. They are played once a run, and kept as exports."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import chain, count, islice
from pathlib import Path

import uvloop

from tokenflip_rules import limits

from . import hosts, processes
from .fight import DM, PLAYERS, TOKENS, Command, Fight, new_npc
from .hosts import Keys
from .options import Options
from .prose import prose

NPCS = ITEMS = 500
A_SESSION = 500  # Entries.
SHORT, MIDDLING, LONG = 1000, 10_000, 100_000


@dataclass(frozen=True)
class Campaign:
    keys: Keys
    export: Path

    def copy_to(self, options: Options, store: processes.Store) -> processes.Usage:
        return processes.table_command(options, store, "import", self.export)

    @contextmanager
    def served(self, options: Options, rate_limit: int = processes.RATE_LIMIT) -> Iterator[processes.Service]:
        """A copy of it, on SQLite."""
        with processes.sqlite(options) as store:
            self.copy_to(options, store)
            with processes.tokenflip(options, store, rate_limit=rate_limit) as server:
                yield server


def _played(options: Options, commands: Callable[[int], Iterable[Command]]) -> Campaign:
    """`commands` is told how many entries the laid table has."""

    async def play(store: processes.Store) -> Keys:
        async with hosts.tokenflip(options, store) as host, host.call(keys := await host.lay_table()) as dm:
            await dm.play_all(commands(dm.seq))
            return keys

    export = processes.new_folder(options) / "table.jsonl"
    with processes.redis(options, fsync="no") as store:
        keys = uvloop.run(play(store))
        processes.table_command(options, store, "export", keys.table, "--output", export)
    return Campaign(keys, export)


@cache
def campaign(options: Options, entries: int) -> Campaign:
    """This many entries, in sessions of about 500, with 500 NPCs."""
    return _played(
        options, lambda laid: islice(chain(map(new_npc, range(NPCS)), _sessions()), entries - laid)
    )


@cache
def storied(options: Options, items: int, story: int) -> Campaign:
    """500 NPCs, and items that each have a story of this many characters."""
    return _played(options, lambda _: chain([_FREE], map(new_npc, range(NPCS)), _items(items, story)))


@cache
def at_every_limit(options: Options) -> Campaign:
    return _played(options, lambda _: _to_every_limit())


_FREE: Command = {
    "op": "configure",
    "settings": {
        "prices": dict.fromkeys(("plan", "boost", "mundane", "lasting", "alter_minimum"), 0),
        "roll_window": 3600,
    },
}


def _sessions() -> Iterator[Command]:
    for seed in count():
        for number, (seat, command) in enumerate(Fight(seed).moves()):
            yield command if seat == DM else command | {"as": seat}
            if number > A_SESSION and command["op"] == "resolve_roll":
                break
        yield from ({"op": "end_session"}, {"op": "start_session", "tokens": TOKENS})


def _items(number: int, story: int) -> Iterator[Command]:
    for index in range(number):
        giver = new_npc(index % NPCS)["name"]
        yield {"op": "plan", "as": PLAYERS[0], "item": prose(20), "npc": giver, "story": prose(story)}


def _to_every_limit() -> Iterator[Command]:
    yield _FREE
    players = [*PLAYERS, *(f"player-{number}" for number in range(limits.PLAYERS - len(PLAYERS)))]
    for player in players[len(PLAYERS) :]:
        yield {
            "op": "seat_player",
            "player": player,
            "name": prose(200),
            "character": {"name": prose(200), "level": 8},
        }
    yield from ({"op": "end_session"}, {"op": "start_session", "tokens": TOKENS})
    yield from map(new_npc, range(NPCS))
    yield from (new_npc(number) | {"name": prose(200)} for number in range(NPCS, limits.NPCS))
    yield from (item | {"npc_description": prose(4000)} for item in _items(limits.ITEMS, 4000))
    for _ in range(limits.ALTERATIONS):
        yield {"op": "alter_scene", "cause": "mundane", "effect": "lasting", "story": prose(4000)}
    for player in players:
        for _ in range(limits.PROPOSALS_A_PLAYER):
            yield {"op": "claim", "as": player, "reason": "bond", "story": prose(4000)}
    for roller in (None, *players):
        for number in range(limits.OPEN_ROLLS_A_SEAT):
            yield {
                "op": "report_roll",
                "as": roller,
                "roll": f"{roller}-{number}",
                "kind": "attack",
                "d20s": [9],
            }
        for _ in range(limits.SPENDS_A_ROLL):
            yield {"op": "boost", "as": roller, "roll": f"{roller}-{number}", "story": prose(200)}
