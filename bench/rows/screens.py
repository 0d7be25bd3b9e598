"""From one seat's action to another seat's screen."""

from collections.abc import Iterator
from secrets import token_hex

from playwright.sync_api import Page

from tests.widget.lab import Lab
from tokenflip_widget import Client

from .. import processes
from ..browser import PLAYERS_TOKENS, chromium, open_page, watch
from ..campaigns import LONG, campaign
from ..fight import REFUND, new_roll
from ..figures import Figure
from ..options import Options

REPEATS = 9


def screens(options: Options) -> Iterator[Figure]:
    """On screen, at a table of 100,000 entries and 500 NPCs"""
    played = campaign(options, LONG)
    with (
        played.served(options) as server,
        Client(played.keys.link(server)) as dm,
        chromium() as browser,
    ):
        with (
            open_page(browser, played.keys.link(server, "ana")) as ana,
            open_page(browser, played.keys.link(server, "bram")) as bram,
        ):
            clicks = [_click_to_page(dm, ana, bram) for _ in range(REPEATS)]
        with Lab(processes.new_folder(options)) as lab, lab.open(browser, dm.link.url) as notebook:
            rolls, spends = zip(*(_turn_to_panel(dm, notebook) for _ in range(REPEATS)), strict=True)

    yield Figure("click_to_repaint_ms", "Click to repaint on another player's page", clicks, "ms", ("≤", 50))
    yield Figure("spend_to_panel_ms", "A spend to the panel's pool, in JupyterLab", spends, "ms", ("≤", 100))
    yield Figure("roll_to_panel_ms", "A roll to its card on the panel", rolls, "ms", ("≤", 100))


def _click_to_page(dm: Client, spender: Page, watcher: Page) -> float:
    roll = str(dm.send(new_roll("ana")).roll)
    boost = spender.locator(f"[data-roll='{roll}'] button[data-op=boost]").first
    boost.hover()
    _, painted_at = watch(watcher, PLAYERS_TOKENS, str(dm.table.pool.players - 1), boost.click)
    _tidy(dm, roll)
    return painted_at - float(spender.evaluate("clickedAt"))


def _turn_to_panel(dm: Client, notebook: Page) -> tuple[float, float]:
    report = new_roll("ana") | {"label": token_hex(4)}
    rolled_at, card_at = watch(notebook, "[data-roll]", report["label"], lambda: dm.send(report))
    count = str(dm.table.pool.players - 1)
    spent_at, pool_at = watch(notebook, PLAYERS_TOKENS, count, lambda: dm.boost(report["roll"], as_="ana"))
    _tidy(dm, report["roll"])
    return card_at - rolled_at, pool_at - spent_at


def _tidy(dm: Client, roll: str) -> None:
    dm.resolve_roll(roll)
    dm.send(REFUND)
