"""Writes a run's figures, its machine and its chart into docs/performance.md."""

import platform
import re
import subprocess
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

import psutil
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Chart
from msgspec import json

from .figures import Figure, rounded
from .hosts import Ceiling, Host, Peer, Tokenflip
from .processes import ROOT
from .rows import ROWS

PAGE = ROOT / "docs/performance.md"
CHART = ROOT / "docs/images/performance.png"
OPENING, CLOSING = "<!-- scripts/bench --write -->", "<!-- end -->"

COLOURS: dict[type[Host], str] = {Tokenflip: "#b7791f", Peer: "#5a6b85", Ceiling: "#c3c9d2"}
LOADS = {"200 tables": "", "One hot table": "hot_", "Two processes": "sticky_", "Split tables": "split_"}


def publish(results: Mapping[str, Sequence[Figure]]) -> None:
    lines = [_machine(), "", "| Measure | Median | Range | Target |", "|---|--:|--:|---|"]
    for name, figures in results.items():
        lines.append(f"| **{ROWS[name].__doc__}** (`{name}`) | | | |")
        lines += [f"| {' | '.join(figure.cells())} |" for figure in figures]
    before, rest = PAGE.read_text("utf-8").split(OPENING)
    _, after = rest.split(CLOSING)
    PAGE.write_text("\n".join([before + OPENING, *lines, "", CLOSING + after]), "utf-8")
    _draw({figure.key: figure for figures in results.values() for figure in figures})


def _machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.+)", cpuinfo.read_text())
    peer = json.decode((ROOT / "bench/peer/package.json").read_bytes())["dependencies"]
    return (
        f"Measured on {psutil.cpu_count()} cores of {model[1] if model else platform.machine()} with "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, under {platform.system()}: "
        f"Python {platform.python_version()}, aiohttp {version('aiohttp')}, "
        f"Redis {_version('redis-server')}, Node {_version('node')}, Socket.IO {peer['socket.io']}, "
        f"Chromium {_version('chromium')}."
    )


def _version(program: str) -> str:
    told = subprocess.run([program, "--version"], capture_output=True, text=True, check=True).stdout
    return str(re.findall(r"\d+\.\d+\.\d+", told)[0])


def _draw(figures: Mapping[str, Figure]) -> None:
    chart = Chart(figsize=(10, 3.8), dpi=130, layout="constrained")
    left, right = chart.subplots(1, 2, width_ratios=(3, 2), gridspec_kw={"wspace": 0.1})
    rates = {load: f"{prefix}{{}}_per_cpu_second" for load, prefix in LOADS.items()}
    _bars(left, "Commands a CPU-second (more is better)", rates, figures)
    waits = {"Median": "{}_p50_ms", "99th percentile": "{}_p99_ms"}
    _bars(right, "Milliseconds to the last seat (less is better)", waits, figures)
    legend = dict(zip(*reversed(left.get_legend_handles_labels()), strict=True))
    chart.legend(legend.values(), legend.keys(), loc="outside lower center", ncols=3, frameon=False)
    CHART.parent.mkdir(exist_ok=True)
    chart.savefig(CHART)


def _bars(axes: Axes, title: str, groups: Mapping[str, str], figures: Mapping[str, Figure]) -> None:
    """A bar at each median, with a whisker across its range. `groups` holds keys with a gap for the host."""
    for place, key in enumerate(groups.values()):
        shown = [(host, found) for host in COLOURS if (found := figures.get(key.format(host.key)))]
        for order, (host, figure) in enumerate(shown):
            middle = place + (order - (len(shown) - 1) / 2) * 0.3
            whisker = [[figure.value - min(figure.samples)], [max(figure.samples) - figure.value]]
            bar = axes.bar(middle, figure.value, 0.28, yerr=whisker, color=COLOURS[host], label=host.name)
            axes.bar_label(bar, [rounded(figure.value)], padding=2, fontsize=9)
    axes.set_title(title, fontsize=11)
    axes.set_xticks(range(len(groups)), list(groups))
    axes.set_yticks([])
    axes.margins(y=0.1)
    axes.spines[["left", "right", "top"]].set_visible(False)
