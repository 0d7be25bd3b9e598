"""Jobs that read or write a whole ledger: ten times the entries should take ten times as long."""

import time
from collections.abc import Callable, Iterator, Sized

from tokenflip_widget import Client

from .. import processes
from ..campaigns import LONG, MIDDLING, campaign
from ..figures import Figure, require
from ..options import Options
from ..processes import Store, Usage

REPEATS = {MIDDLING: 3, LONG: 1}  # A short job is the more easily disturbed.
LINEAR, FLAT = 1.5, 1.2


def growth(options: Options) -> Iterator[Figure]:
    """Whole-ledger jobs at 100,000 entries, and their growth from 10,000"""
    for new_store in processes.STORES:
        jobs: dict[str, dict[int, Usage]] = {}
        for entries, repeats in REPEATS.items():
            runs = []
            for _ in range(repeats):
                with new_store(options) as store:
                    runs.append(_jobs(options, store, entries))
            for job in runs[0]:
                jobs.setdefault(job, {})[entries] = _median([run[job] for run in runs])
        for job, usage in jobs.items():
            yield from _figures(f"{store.key}_{job}", f"{store.name}: {job}", usage)


def _jobs(options: Options, store: Store, entries: int) -> dict[str, Usage]:
    played, copy = campaign(options, entries), processes.new_folder(options) / "copy.jsonl"
    jobs = {
        "import": played.copy_to(store),
        "export": processes.table_command(store, "export", played.keys.table, "--output", copy),
    }
    require(copy.read_bytes() == played.export.read_bytes(), "An export differs from what was imported.")
    with processes.tokenflip(options, store) as server, Client(played.keys.link(server)) as dm:
        jobs["history"], found = _timed(dm.history)
        require(found == entries, f"The history has {found} of {entries} entries.")
        jobs["recap"], _ = _timed(dm.recap)
    return jobs


def _median(usages: list[Usage]) -> Usage:
    return sorted(usages, key=lambda usage: usage.seconds)[len(usages) // 2]


def _timed(job: Callable[[], Sized]) -> tuple[Usage, int]:
    began = time.perf_counter()
    length = len(job())
    return Usage(time.perf_counter() - began), length


def _figures(key: str, label: str, usage: dict[int, Usage]) -> Iterator[Figure]:
    yield Figure(f"{key}_s", label, [usage[LONG].seconds], "s")
    slowdown = (usage[LONG].seconds / LONG) / (usage[MIDDLING].seconds / MIDDLING)
    yield Figure(f"{key}_growth", f"{label}, growth in time for each entry", [slowdown], "×", ("≤", LINEAR))
    if usage[LONG].peak_memory:
        swell = usage[LONG].peak_memory / usage[MIDDLING].peak_memory
        yield Figure(f"{key}_memory_growth", f"{label}, growth in peak memory", [swell], "×", ("≤", FLAT))
