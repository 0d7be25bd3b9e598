"""From one seat's action to another seat's screen."""

import time
from collections.abc import Callable, Iterator
from secrets import token_hex

from playwright.sync_api import Browser, Page

from tests.widget.lab import Lab
from tokenflip_widget import Client

from .. import processes
from ..browser import chromium
from ..campaigns import LONG, campaign
from ..fight import REFUND, new_roll
from ..figures import Figure, require
from ..options import Options

REPEATS = 9
REST = 0.3  # Seconds. People act on a table at rest, not on one that is still drawing.

NOTE_CLICKS = """addEventListener("click", ({ timeStamp }) => {
  window.clickedAt = Date.now() - (performance.now() - timeStamp);
}, { capture: true });"""
# A task queued from an animation frame runs once that frame is painted.
WATCH = """([selector, text]) => {
  window.paintedAt = new Promise((resolve) => {
    const shows = (element) => (element.ariaLabel ?? element.textContent).includes(text);
    const observer = new MutationObserver(() => {
      if (![...document.querySelectorAll(selector)].some(shows)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
    });
    observer.observe(document.body, { childList: true, characterData: true, subtree: true });
    setTimeout(resolve, 30_000);
  });
}"""


def screens(options: Options) -> Iterator[Figure]:
    """On screen, at a table of 100,000 entries and 500 NPCs"""
    played = campaign(options, LONG)
    with processes.sqlite(options) as store:
        played.copy_to(store)
        with (
            processes.tokenflip(options, store) as server,
            Client(played.keys.link(server)) as dm,
            chromium() as browser,
        ):
            with (
                _open(browser, played.keys.link(server, "ana")) as ana,
                _open(browser, played.keys.link(server, "bram")) as bram,
            ):
                clicks = [_click_to_page(dm, ana, bram) for _ in range(REPEATS)]
            with Lab(processes.new_folder(options)) as lab, lab.open(browser, dm.link.url) as notebook:
                notebook.locator(".tf-panel .lm-TabBar-tab", has_text="Rolls").click()
                rolls, spends = zip(*(_turn_to_panel(dm, notebook) for _ in range(REPEATS)), strict=True)

    yield Figure("click_to_repaint_ms", "Click to repaint on another player's page", clicks, "ms", ("≤", 50))
    yield Figure("spend_to_panel_ms", "A spend to the panel's pool, in JupyterLab", spends, "ms", ("≤", 100))
    yield Figure("roll_to_panel_ms", "A roll to its card on the panel", rolls, "ms", ("≤", 100))


def _open(browser: Browser, link: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.add_init_script(NOTE_CLICKS)
    page.goto(link)
    page.wait_for_selector(".tokenflip-pool")
    return page


def _click_to_page(dm: Client, spender: Page, watcher: Page) -> float:
    roll = str(dm.send(new_roll("ana")).roll)
    boost = spender.locator(f"[data-roll='{roll}'] button[data-op=boost]").first
    boost.hover()
    count = ".tokenflip-side[data-side=players] b"
    _, painted_at = _watch(watcher, count, str(dm.table.pool.players - 1), boost.click)
    _tidy(dm, roll)
    return painted_at - float(spender.evaluate("clickedAt"))


def _turn_to_panel(dm: Client, notebook: Page) -> tuple[float, float]:
    report = new_roll("ana") | {"label": token_hex(4)}
    rolled_at, card_at = _watch(notebook, ".tf-roll", report["label"], lambda: dm.send(report))
    count = f"Players {dm.table.pool.players - 1},"
    spent_at, pool_at = _watch(notebook, ".tf-sides", count, lambda: dm.boost(report["roll"], as_="ana"))
    _tidy(dm, report["roll"])
    return card_at - rolled_at, pool_at - spent_at


def _watch(page: Page, selector: str, text: str, act: Callable[[], object]) -> tuple[float, float]:
    """When the act began, and when the page had painted `text`, in milliseconds since 1970."""
    time.sleep(REST)
    page.evaluate(WATCH, [selector, text])
    began = 1000 * time.time()
    act()
    painted_at = page.evaluate("paintedAt")
    require(painted_at, f"{text!r} never showed in {selector}.")
    return began, painted_at


def _tidy(dm: Client, roll: str) -> None:
    dm.resolve_roll(roll)
    dm.send(REFUND)
