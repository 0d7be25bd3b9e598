"""What the Foundry module adds to a roll on which nothing is declared, in the tests' stand-in for Foundry."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from statistics import median

import uvloop
from aiohttp import ClientSession

from tests.foundry.game import Game
from tests.foundry.world import World

from .. import processes
from ..browser import chromium
from ..figures import Figure, in_turn
from ..hosts import Keys, Tokenflip
from ..options import Options

ROLLS = 8

# The pauses let each report and its answer finish. Resolving fails unless the roll was reported.
TIME_ROLLS = """
const api = game.modules.get("tokenflip")?.api;
const rest = () => new Promise((resolve) => setTimeout(resolve, 40));
window.noting ??= Hooks.on("preCreateChatMessage", () => void (window.sentAt = performance.now())) ?? true;
const waits = { sent: [], drawn: [] };
while (waits.sent.length < arg) {
  const began = performance.now();
  const { card } = await game.user.character.roll("attack", { target: 15 });
  waits.drawn.push(performance.now() - began);
  waits.sent.push(sentAt - began);
  await rest();
  await api?.send({ op: "resolve_roll", roll: api.rollId(card) });
  await rest();
}
return waits;
"""


def module(options: Options) -> Iterator[Figure]:
    """An ordinary roll in the Foundry stand-in"""
    waits = defaultdict(list)
    with (
        processes.sqlite(options) as store,
        processes.tokenflip(options, store) as server,
        World(modules=["tokenflip"]) as equipped,
        World(modules=[]) as plain,
    ):
        link = uvloop.run(_new_table(server)).link(server)
        with (
            chromium() as browser,
            closing(Game(browser, equipped, link)) as game,
            closing(Game(browser, plain, link)) as control,
        ):
            game.join_as_gm()
            control.join("gm")
            rollers = {"with": game.join("ana").online(), "without": control.join("ana")}
            game.dm.do("start_session")
            for roller in rollers.values():
                roller.run(TIME_ROLLS, ROLLS)  # To warm up.
            for name in in_turn(list(rollers), options.rounds):
                for stage, samples in rollers[name].run(TIME_ROLLS, ROLLS).items():
                    waits[name, stage].append(median(samples))

    def added(stage: str) -> list[float]:
        return [ours - bare for ours, bare in zip(waits["with", stage], waits["without", stage], strict=True)]

    yield Figure(
        "module_added_ms", "Added by the module before the card is sent", added("sent"), "ms", ("<", 1)
    )
    yield Figure("module_drawn_ms", "Added by the module until the card is drawn", added("drawn"), "ms")


async def _new_table(server: processes.Service) -> Keys:
    async with ClientSession(raise_for_status=True) as http:
        return await Tokenflip([server], None, http).create_table()
