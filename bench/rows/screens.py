"""From one seat's spend to another seat's screen."""

import threading
import time
from collections.abc import Iterator

from playwright.sync_api import Browser, Page

from tokenflip_widget import Client

from .. import processes
from ..browser import chromium
from ..campaigns import LONG, campaign
from ..fight import REFUND, new_roll
from ..figures import Figure, require
from ..options import Options

REPEATS = 15
REST = 0.15  # Seconds. People spend on a table at rest, not on one that is still drawing.

NOTE_CLICKS = """addEventListener("click", ({ timeStamp }) => {
  window.clickedAt = performance.timeOrigin + timeStamp;
}, { capture: true });"""
# A task queued from an animation frame runs once that frame is painted.
AWAIT_REPAINT = """(tokens) => {
  const count = document.querySelector(".tokenflip-side[data-side=players] b");
  window.paintedAt = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (count.textContent !== `${tokens}`) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.timeOrigin + performance.now())));
    });
    observer.observe(count, { childList: true, characterData: true, subtree: true });
    setTimeout(resolve, 30_000);
  });
}"""


def screens(options: Options) -> Iterator[Figure]:
    """On screen, at a table of 100,000 entries and 500 NPCs"""
    played = campaign(options, LONG)
    with processes.sqlite(options) as store:
        played.copy_to(store)
        with processes.tokenflip(options, store) as server, Client(played.keys.link(server)) as dm:
            with chromium() as browser:
                ana, bram = (_page(browser, played.keys.link(server, seat)) for seat in ("ana", "bram"))
                waits = [_click_to_repaint(dm, ana, bram) for _ in range(REPEATS)]
            yield Figure(
                "click_to_repaint_ms", "Click to repaint on another player's page", waits, "ms", ("≤", 50)
            )

            with Client(played.keys.link(server, "ana")) as player:
                waits = [_spend_to_panel(dm, player) for _ in range(REPEATS)]
            yield Figure(
                "spend_to_panel_ms", "A player's spend to the redrawn panel", waits, "ms", ("≤", 100)
            )


def _page(browser: Browser, link: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.add_init_script(NOTE_CLICKS)
    page.goto(link)
    page.wait_for_selector(".tokenflip-pool")
    return page


def _click_to_repaint(dm: Client, spender: Page, watcher: Page) -> float:
    roll = dm.send(new_roll("ana")).roll
    boost = spender.locator(f"[data-roll='{roll}'] button[data-op=boost]").first
    boost.hover()
    watcher.evaluate(AWAIT_REPAINT, dm.table.pool.players - 1)
    time.sleep(REST)
    boost.click()
    painted_at = watcher.evaluate("paintedAt")
    require(painted_at, "The other page never showed the spend.")
    wait = float(painted_at - spender.evaluate("clickedAt"))
    dm.resolve_roll(str(roll))
    dm.send(REFUND)
    return wait


def _spend_to_panel(dm: Client, player: Client) -> float:
    panel, flipped = dm.panel(), threading.Event()
    roll = str(dm.send(new_roll("ana")).roll)
    time.sleep(REST)

    def notice(change: object) -> None:
        flipped.set()

    panel.pool.observe(notice, "value")
    began = time.perf_counter()
    player.boost(roll)
    require(flipped.wait(30), "The panel never showed the spend.")
    panel.redraw()  # Waits for the redraw that is under way, of which the pool is only the first part.
    wait = 1000 * (time.perf_counter() - began)
    panel.pool.unobserve(notice, "value")
    dm.resolve_roll(roll)
    dm.send(REFUND)
    return wait
