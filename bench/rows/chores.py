"""What a DM does between sessions, on small and large inputs that are drawn afresh in every run."""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial

from playwright.sync_api import Page

from tokenflip_rules import limits
from tokenflip_rules.presets import PRESETS
from tokenflip_server.limits import RATE
from tokenflip_widget import Client

from .. import processes
from ..browser import chromium, click_to_paint, open_page, watch
from ..campaigns import LONG, MIDDLING, SHORT, campaign
from ..fight import PLAYERS
from ..figures import Figure, require
from ..options import Options
from ..prose import prose


def looking_back(options: Options) -> Iterator[Figure]:
    """Recaps and searches, in sessions of 500 entries, with every default"""
    for entries in (SHORT, LONG):
        played, size = campaign(options, entries), f"{entries:,} entries"
        with (
            played.served(options, RATE) as server,
            Client(played.keys.link(server)) as dm,
            chromium() as browser,
        ):
            sessions = random.choices(range(1, dm.table.session.number + 1), k=options.rounds)
            jobs: dict[tuple[str, str], list[Callable[[], object]]] = {
                ("recap", "a session's recap"): [partial(dm.recap, number) for number in sessions],
                ("campaign", "the campaign's recap"): [partial(dm.recap, campaign=True)],
                ("search", "a search that fills a page"): [
                    partial(dm.search, word) for word in random.sample(PLAYERS, 3)
                ],
                ("miss", "a search that finds nothing"): [partial(dm.search, prose(30))],
                ("csv", "the ledger as CSV"): [partial(dm.save_csv, options.folder / f"{entries}.csv")],
            }
            for (key, label), calls in jobs.items():
                yield Figure(
                    f"{key}_{entries}_ms", f"Python, {size}: {label}", list(map(_timed, calls)), "ms"
                )

            page = open_page(browser, played.keys.link(server, "ana"))
            search = page.get_by_label("Search the ledger")
            page.wait_for_selector(".tokenflip-entry")
            began, painted_at = watch(
                page, ".tokenflip-empty:not([hidden])", "No entry", partial(search.fill, prose(30))
            )
            yield Figure(
                f"page_miss_{entries}_ms",
                f"Page, {size}: a search that finds nothing",
                [painted_at - began],
                "ms",
            )
            recap = click_to_paint(
                page.get_by_role("button", name="Recap", exact=True), ".tokenflip-recap h3"
            )
            yield Figure(f"page_recap_{entries}_ms", f"Page, {size}: the latest recap", [recap], "ms")


def setting_up(options: Options) -> Iterator[Figure]:
    """Presets and pasted parties, at a table with 500 NPCs"""
    played = campaign(options, SHORT)
    with (
        played.served(options) as server,
        Client(played.keys.link(server)) as dm,
        chromium() as browser,
    ):
        dm.end_session()
        presets = [_timed(partial(dm.use_preset, preset)) for preset in reversed(PRESETS)]
        yield Figure("preset_ms", "Python: a preset", presets, "ms")
        sizes = (4, limits.PLAYERS - len(PLAYERS))
        for size in sizes:
            took = _timed(partial(dm.seat_party, _sheet(size)))
            dm.undo(dm.seq)
            yield Figure(f"party_{size}_ms", f"Python: a party of {size}", [took], "ms")

        page = open_page(browser, played.keys.link(server))
        for size in sizes:
            yield Figure(f"page_party_{size}_ms", f"Page: a party of {size}", [_paste(page, size)], "ms")
            dm.wait_for(lambda table: len(table.players) > len(PLAYERS), 30)
            dm.undo(dm.seq)
        began, painted_at = watch(page, ".tokenflip-pool[hidden]", "", partial(dm.use_preset, "stacking"))
        yield Figure("page_preset_ms", "Page: redrawn for a preset", [painted_at - began], "ms")


def backups(options: Options) -> Iterator[Figure]:
    """A backup of 100,000 entries, on SQLite"""
    jobs = {entries: _restore_and_save(options, entries) for entries in (MIDDLING, LONG)}
    for job, long in jobs[LONG].items():
        yield Figure(f"sqlite_{job}_s", f"`table {job}`", [long.seconds], "s")
        swell = long.peak_memory / jobs[MIDDLING][job].peak_memory
        yield Figure(
            f"sqlite_{job}_memory_growth", "Its peak memory, against at 10,000", [swell], "×", ("≤", 1.2)
        )


def _restore_and_save(options: Options, entries: int) -> dict[str, processes.Usage]:
    played, copy = campaign(options, entries), processes.new_folder(options) / "copy.jsonl"
    with processes.sqlite(options) as store:
        jobs = {
            "import": played.copy_to(options, store),
            "export": processes.table_command(options, store, "export", played.keys.table, "--output", copy),
        }
    require(copy.read_bytes() == played.export.read_bytes(), "An export differs from what was imported.")
    return jobs


def _sheet(players: int) -> str:
    return "\n".join(f"{prose(9)}{row}\t{prose(16)}\t{random.randint(1, 20)}" for row in range(players))


def _paste(page: Page, players: int) -> float:
    page.get_by_role("button", name="Paste a party").first.click()
    form, sheet = page.locator("[data-op=seat_party]").first, _sheet(players)
    form.locator("textarea").fill(sheet)
    last = sheet.splitlines()[-1].partition("\t")[0]
    return click_to_paint(form.locator("[type=submit]"), "[data-player]", last)


def _timed(job: Callable[[], object]) -> float:
    began = time.perf_counter()
    job()
    return 1000 * (time.perf_counter() - began)
