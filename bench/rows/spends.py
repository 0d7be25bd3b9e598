"""Each rule option as a notebook calls it, with inputs drawn afresh in every run."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from secrets import token_hex
from statistics import median

from tokenflip_widget import Client

from ..campaigns import NPCS, SHORT, campaign
from ..fight import PLAYERS
from ..figures import Figure
from ..options import Options

REPEATS = 12


def spends(options: Options) -> Iterator[Figure]:
    """Each option through the Python client, on SQLite with 500 NPCs"""
    played, waits = campaign(options, SHORT), defaultdict(list)
    with played.served(options) as server, Client(played.keys.link(server)) as dm:
        dm.configure(spend_for_others=True, level_cap=False)
        for npc in random.sample(range(NPCS), REPEATS):
            for op, call in _calls(dm, f"npc-{npc}"):
                began = time.perf_counter()
                call()
                waits[op].append(1000 * (time.perf_counter() - began))
    medians = {op: median(samples) for op, samples in waits.items()}
    yield Figure("client_option_ms", f"Any of {len(medians)} options", list(medians.values()), "ms")
    slowest = max(medians, key=medians.__getitem__)
    yield Figure("client_slowest_ms", f"The slowest, `{slowest}`", waits[slowest], "ms")


def _calls(dm: Client, npc: str) -> Iterator[tuple[str, Callable[[], object]]]:
    """Sets the table up for each call, then hands it over to be timed."""
    player, friend = random.sample(PLAYERS, 2)
    story = " ".join(token_hex(3) for _ in range(random.randint(1, 40)))

    def roll(by: str | None = player) -> str:
        traits = {"lucky": random.random() < 0.5, "modifier": random.randint(-3, 9), "skill": "Persuasion"}
        report = {"op": "report_roll", "roll": token_hex(8), "kind": "check", "d20s": [random.randint(2, 19)]}
        return str(dm.send(report | traits | ({"as": by} if by else {})).roll)

    def spend(method: Callable[..., object], *arguments: object) -> tuple[str, Callable[[], object]]:
        return method.__name__, partial(method, *arguments, story=story, as_=player)

    dm.end_session()
    dm.start_session(tokens=100)
    dm.adjust_inspiration(player, 5)
    yield spend(dm.boost, roll(), random.randint(1, 4))
    yield spend(dm.advantage, roll())
    yield spend(dm.disadvantage, roll(by=None))
    yield spend(dm.group_flashback, roll(), random.randint(1, 4))
    yield spend(dm.inspire, roll())
    yield spend(dm.succeed, roll())
    yield spend(dm.give, friend)
    yield spend(dm.plan, f"Potion {token_hex(2)}", f"Pedlar {token_hex(2)}", "Owes the party a favour")
    yield spend(dm.flashback, npc, random.choice(("indifferent", "friendly")))
    cause, effect = random.choice(("mundane", "unusual")), random.choice(("random", "tenuous", "lasting"))
    yield spend(dm.alter_scene, cause, effect)
    yield "approve", partial(dm.approve, next(iter(dm.table.proposals)))
    yield "award", partial(dm.award, player, random.choice(("trait", "ideal", "bond", "flaw")), story=story)
    yield "undo", partial(dm.undo, dm.seq)
    yield "character_died", partial(dm.character_died, friend, f"Heir {token_hex(2)}")
