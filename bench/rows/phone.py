"""What a player waits for on a phone, over a network of 150 ms and 1.6 Mbit/s."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path

import uvloop
from playwright.sync_api import BrowserContext, Page

from tokenflip_widget import Client

from .. import hosts, processes
from ..browser import PLAYERS_TOKENS, WATCH, chromium, click_to_paint, phone, watch
from ..campaigns import ITEMS, Campaign, at_every_limit, storied
from ..fight import DM, REFUND, Fight, new_roll
from ..figures import Figure, in_turn, ratios, require
from ..hosts import Keys
from ..options import Options
from ..slow_network import SlowNetwork, slow_network

OPENS = 3
SHORT_STORY = 120
TEN_MINUTES = 100  # Entries, in a brisk fight.
SLOWDOWN = 4

# Whether the page ever said how much of the table had come.
NOTE_LOADING = """new MutationObserver(() => {
  window.saidLoading ||= !!document.querySelector(".tokenflip-status[data-state=loading]");
}).observe(document, { childList: true, attributes: true, subtree: true });"""


def opening(options: Options) -> Iterator[Figure]:
    """Opening a player's link on a slow phone network"""
    seconds: dict[tuple[str, str], list[float]] = defaultdict(list)
    with ExitStack() as stack:
        links = {}
        for name, source in (("today", processes.ROOT), ("baseline", processes.baseline(options))):
            if source:
                store = stack.enter_context(processes.sqlite(options))
                keys = uvloop.run(_an_evening(options, store, source))
                server = stack.enter_context(processes.tokenflip(options, store, source=source))
                links[name] = keys.link(stack.enter_context(slow_network(server)), "ana")
        browser = stack.enter_context(chromium())
        for name in in_turn(list(links), min(OPENS, options.rounds)):
            with phone(browser) as context:
                for visit in ("first", "again"):
                    with _opened(context, links[name]) as (_, took):
                        seconds[name, visit].append(took)

    for visit, label in (("first", "The first time"), ("again", "Again")):
        yield Figure(f"open_{visit}_s", label, seconds["today", visit], "s")
        if before := seconds["baseline", visit]:
            faster = ratios(before, seconds["today", visit])
            yield Figure(f"open_{visit}_vs_baseline", f"{label}, as fast as 0.1.0", faster, "×", ("≥", 3))


def campaign_on_phone(options: Options) -> Iterator[Figure]:
    """A long campaign on that network: 500 NPCs, and 500 items with short stories"""
    played, opens = storied(options, ITEMS, SHORT_STORY), []
    with (
        _served(options, played) as (server, network),
        Client(played.keys.link(server)) as dm,
        chromium() as browser,
    ):
        link = played.keys.link(network, "ana")
        for _ in range(min(OPENS, options.rounds)):
            with phone(browser) as context, _opened(context, link) as (_, took):
                opens.append(took)
        yield Figure("long_campaign_s", "Opening it for the first time", opens, "s", ("<", 2))

        with phone(browser) as context, _opened(context, link) as (page, _):
            wakes = [_wake(page, network, dm) for _ in range(min(OPENS, options.rounds))]
            label = "Waking after 100 entries, with the old socket dead"
            yield Figure("wake_s", label, wakes, "s", ("<", 1))

            context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
            presses: dict[str, list[float]] = defaultdict(list)
            for _ in range(options.rounds):
                for name, took in _presses(page, dm):
                    presses[name].append(took)
    for name, waits in presses.items():
        label = f"Press to feedback, processor slowed {SLOWDOWN} times: {name}"
        yield Figure(f"press_{name.split()[-1].lower()}_ms", label, waits, "ms", ("<", 100))


def every_limit(options: Options) -> Iterator[Figure]:
    """A table at every limit, on that network"""
    played = at_every_limit(options)
    with _served(options, played) as (_, network), chromium() as browser, phone(browser) as context:
        context.add_init_script(NOTE_LOADING)
        with _opened(context, played.keys.link(network, "ana")) as (page, took):
            require(page.evaluate("window.saidLoading"), "The page never said that it was loading.")
    yield Figure("every_limit_s", "It shows its progress, and opens in", [took], "s")


@contextmanager
def _served(options: Options, played: Campaign) -> Iterator[tuple[processes.Service, SlowNetwork]]:
    with played.served(options) as server, slow_network(server) as network:
        yield server, network


async def _an_evening(options: Options, store: processes.Store, source: Path) -> Keys:
    async with hosts.tokenflip(options, store, baseline=source) as host:
        async with host.call(keys := await host.lay_table()) as dm:
            await dm.play_all(_fight(0))
        return keys


def _fight(seed: int) -> list[dict[str, object]]:
    moves = islice(Fight(seed).moves(), TEN_MINUTES)
    return [command if seat == DM else command | {"as": seat} for seat, command in moves]


@contextmanager
def _opened(context: BrowserContext, link: str) -> Iterator[tuple[Page, float]]:
    """The page, and the seconds from asking for it to the frame that shows the pool."""
    with context.new_page() as page:
        page.add_init_script(f"({WATCH})({json.dumps([PLAYERS_TOKENS, ''])})")
        page.goto(link, wait_until="commit")
        took = page.evaluate("paintedAt.then((at) => at && at - performance.timeOrigin)")
        require(took, "The table never opened.")
        page.wait_for_load_state()
        yield page, took / 1000


def _wake(page: Page, network: SlowNetwork, dm: Client) -> float:
    shown = page.locator(PLAYERS_TOKENS).text_content()
    network.silence()
    dm.end_session()
    dm.start_session(tokens=100)
    for command in _fight(dm.seq):
        dm.send(command)
    if str(dm.table.pool.players) == shown:
        dm.send(REFUND)
    began, painted_at = watch(
        page,
        PLAYERS_TOKENS,
        str(dm.table.pool.players),
        lambda: page.evaluate("document.dispatchEvent(new Event('visibilitychange'))"),
    )
    return (painted_at - began) / 1000


def _presses(page: Page, dm: Client) -> Iterator[tuple[str, float]]:
    roll = str(dm.send(new_roll("ana")).roll)
    card = page.locator(f"[data-roll='{roll}']")
    yield "a Boost", click_to_paint(card.locator("button[data-op=boost]").first, "button[aria-busy=true]")
    dm.wait_for(lambda table: table.rolls[roll].boosts, 30)
    dm.resolve_roll(roll)
    dm.send(REFUND)
    for tab in ("story", "ledger", "play"):
        shown = f".tokenflip-table-frame[data-tab={tab}]"
        yield f"the tab {tab.title()}", click_to_paint(page.locator(f"nav [data-tab={tab}]"), shown)
