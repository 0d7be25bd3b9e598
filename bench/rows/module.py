"""What the Foundry module adds to a roll on which nothing is declared, in the tests' stand-in for Foundry."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from statistics import median

import uvloop
from aiohttp import ClientSession

from tests.foundry.game import Game, User, Windows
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
const waits = [];
while (waits.length < arg) {
  const began = performance.now();
  const { card } = await game.user.character.roll("attack", { target: 15 });
  waits.push(sentAt - began);
  await rest();
  await api?.send({ op: "resolve_roll", roll: api.rollId(card) });
  await rest();
}
return waits;
"""


@dataclass(frozen=True)
class Cost:
    """Of one roll, in milliseconds."""

    until_sent: float
    script: float


def module(options: Options) -> Iterator[Figure]:
    """An ordinary roll in the Foundry stand-in"""
    with (
        processes.sqlite(options) as store,
        processes.tokenflip(options, store) as server,
        World(modules=["tokenflip"]) as equipped,
        World(modules=[]) as plain,
    ):
        link = uvloop.run(_new_table(server)).link(server)
        with (
            chromium() as browser,
            closing(Game(Windows(browser), equipped, link)) as game,
            closing(Game(Windows(browser), plain, link)) as control,
        ):
            game.join_as_gm()
            control.join("gm")
            rollers = [game.join("ana").online(), control.join("ana")]
            game.dm.do("start_session")
            costs: dict[User, list[Cost]] = {roller: [] for roller in rollers}
            for roller in in_turn(rollers, 1 + options.rounds):
                costs[roller].append(_roll(roller))

    pairs = list(zip(*costs.values(), strict=True))[1:]  # The first round warms up.
    delays = [ours.until_sent - bare.until_sent for ours, bare in pairs]
    yield Figure("module_added_ms", "The module's delay to the card", delays, "ms", ("<", 1))
    script = [ours.script - bare.script for ours, bare in pairs]
    yield Figure("module_script_ms", "All its script for the roll: report, offers, resolution", script, "ms")


def _roll(roller: User) -> Cost:
    tools = roller.context.new_cdp_session(roller.page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    waits = roller.run(TIME_ROLLS, ROLLS)
    metrics = {metric["name"]: metric["value"] for metric in tools.send("Performance.getMetrics")["metrics"]}
    tools.detach()
    return Cost(median(waits), 1000 * metrics["ScriptDuration"] / ROLLS)


async def _new_table(server: processes.Service) -> Keys:
    async with ClientSession(raise_for_status=True) as http:
        return await Tokenflip([server], None, http).create_table()
