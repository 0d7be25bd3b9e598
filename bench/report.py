"""Writes a run's figures and its chart into docs/performance.md."""

import re
from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Chart

from .figures import Figure, rounded
from .hosts import Baseline, BatchedPeer, Ceiling, Host, Peer, Tokenflip
from .processes import ROOT
from .rows import ROWS

PAGE = ROOT / "docs/performance.md"
CHART = ROOT / "docs/images/performance.png"
OPENING, CLOSING = "<!-- scripts/bench --write -->", "<!-- end -->"

COLOURS: dict[type[Host], str] = {
    Tokenflip: "#b7791f",
    Baseline: "#e3c590",
    Peer: "#5a6b85",
    BatchedPeer: "#8e9cb2",
    Ceiling: "#c3c9d2",
}
LOADS = {"200 tables": "", "One hot table": "hot_", "Two processes": "sticky_"}
CHARTED = {"throughput", "hot", "sticky", "latency"}


def publish(results: Mapping[str, Sequence[Figure]], machine: str) -> None:
    """Rows that were not run keep the figures that they have."""
    before, rest = PAGE.read_text("utf-8").split(OPENING)
    table, after = rest.split(CLOSING)
    rows = {name: lines for lines, name in re.findall(r"(\| \*\*.*\(`(\w+)`\).*(?:\n\| [^*].*)*)", table)}
    for name, figures in results.items():
        heading = f"| **{ROWS[name].__doc__}** (`{name}`) | | | |"
        rows[name] = "\n".join([heading, *(f"| {' | '.join(figure.cells())} |" for figure in figures)])
    lines = [machine, "", "| Measure | Median | Range | Target |", "|---|--:|--:|---|"]
    lines += [rows[name] for name in ROWS if name in rows]
    PAGE.write_text("\n".join([before + OPENING, *lines, "", CLOSING + after]), "utf-8")
    if results.keys() >= CHARTED:
        _draw({figure.key: figure for figures in results.values() for figure in figures})


def _draw(figures: Mapping[str, Figure]) -> None:
    chart = Chart(figsize=(10, 3.8), dpi=130, layout="constrained")
    left, right = chart.subplots(1, 2, width_ratios=(2, 1), gridspec_kw={"wspace": 0.1})
    rates = {load: f"{prefix}{{}}_per_cpu_second" for load, prefix in LOADS.items()}
    _bars(left, "Commands a CPU-second\n(more is better)", rates, figures)
    waits = {"Median": "{}_p50_ms", "99th percentile": "{}_p99_ms"}
    _bars(right, "Milliseconds to the last seat\n(less is better)", waits, figures)
    legend = dict(zip(*reversed(left.get_legend_handles_labels()), strict=True))
    chart.legend(legend.values(), legend.keys(), loc="outside lower center", ncols=5, frameon=False)
    CHART.parent.mkdir(exist_ok=True)
    chart.savefig(CHART)


def _bars(axes: Axes, title: str, groups: Mapping[str, str], figures: Mapping[str, Figure]) -> None:
    """A bar at each median, with a whisker across its range. `groups` holds keys with a gap for the host."""
    for place, key in enumerate(groups.values()):
        shown = [(host, found) for host in COLOURS if (found := figures.get(key.format(host.key)))]
        for order, (host, figure) in enumerate(shown):
            middle = place + (order - (len(shown) - 1) / 2) * 0.22
            whisker = [[figure.value - min(figure.samples)], [max(figure.samples) - figure.value]]
            bar = axes.bar(middle, figure.value, 0.2, yerr=whisker, color=COLOURS[host], label=host.name)
            axes.bar_label(bar, [rounded(figure.value)], padding=2, fontsize=8)
    axes.set_title(title, fontsize=11)
    axes.set_xticks(range(len(groups)), list(groups))
    axes.set_yticks([])
    axes.margins(y=0.1)
    axes.spines[["left", "right", "top"]].set_visible(False)
