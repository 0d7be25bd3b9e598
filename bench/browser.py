"""Chromium, and the clocks that run inside its pages."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, BrowserContext, Locator, Page, sync_playwright

from tests.support.presses import without_press_delay

from .figures import require

REST = 0.3  # Seconds. People act on a table at rest, not on one that is still drawing.
PLAYERS_TOKENS = ".tokenflip-side[data-side=players] b"

NOTE_CLICKS = """addEventListener("click", ({ timeStamp }) => {
  window.clickedAt = Date.now() - (performance.now() - timeStamp);
}, { capture: true });"""
# Sets `paintedAt` to the time when a change has put `text` in `selector` on the screen, or to nothing after a
# minute and a half. A task queued from an animation frame runs once that frame is painted.
WATCH = """([selector, text]) => {
  window.paintedAt = new Promise((resolve) => {
    const shows = (element) => element.textContent.includes(text);
    const observer = new MutationObserver(() => {
      if (![...document.querySelectorAll(selector)].some(shows)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
    });
    observer.observe(document, { childList: true, characterData: true, attributes: true, subtree: true });
    setTimeout(resolve, 90_000);
  });
}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        yield browser


def phone(browser: Browser) -> BrowserContext:
    return _ready(browser.new_context(viewport={"width": 390, "height": 844}, is_mobile=True, has_touch=True))


def open_page(browser: Browser, link: str) -> Page:
    """On a laptop."""
    page = _ready(browser.new_context(viewport={"width": 1366, "height": 768})).new_page()
    page.goto(link)
    page.wait_for_selector(PLAYERS_TOKENS)
    return page


def watch(page: Page, selector: str, text: str, act: Callable[[], object]) -> tuple[float, float]:
    """When the act began, and when the page had painted `text`, in milliseconds since 1970."""
    time.sleep(REST)
    page.evaluate(WATCH, [selector, text])
    began = 1000 * time.time()
    act()
    painted_at = page.evaluate("paintedAt")
    require(painted_at, f"{text!r} never showed in {selector}.")
    return began, painted_at


def click_to_paint(control: Locator, selector: str, text: str = "") -> float:
    """Milliseconds from a click to the frame that shows its result."""
    _, painted_at = watch(control.page, selector, text, control.click)
    return painted_at - float(control.page.evaluate("clickedAt"))


def _ready(context: BrowserContext) -> BrowserContext:
    without_press_delay(context)
    context.add_init_script(NOTE_CLICKS)
    return context
