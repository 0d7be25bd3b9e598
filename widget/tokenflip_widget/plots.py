"""The ledger's three plots. They carry their own white background, so they read in a dark theme too."""

from collections.abc import Sequence
from typing import Any

from matplotlib import colormaps, pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tokenflip_rules import Entry, Pool
from tokenflip_rules.lookback import Tally

from .lettering import letter

PLAYERS, THE_DM = "#e8b23a", "#6b4fbb"
FATES = {"earned": "#4c78a8", "spent": "#2f9e83", "lost": "#c8553d", "held": PLAYERS}


def pool(entries: Sequence[Entry]) -> Figure:
    figure, axes = _canvas(f"Who held the tokens in session {entries[0].session}", height=3.2)
    end = next((entry for entry in reversed(entries) if entry.pool or entry.op == "end_session"), entries[-1])
    pools = [(entry.at, entry.pool) for entry in entries if entry.pool] or [(end.at, Pool(0, 0))]
    pools.append((end.at + (end.at - entries[0].at) / 30, pools[-1][1]))  # So that the last pool shows too.
    unit, seconds = ("Minutes", 60) if end.at - entries[0].at > 120 else ("Seconds", 1)
    axes.stackplot(
        [(at - entries[0].at) / seconds for at, _ in pools],
        [held.players for _, held in pools],
        [held.dm for _, held in pools],
        labels=["The players", "The DM"],
        colors=[PLAYERS, THE_DM],
        step="post",
    )
    axes.margins(0)
    axes.set(xlabel=f"{unit} into the session", ylabel="Tokens")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    return _finish(figure, axes)


def spends(tallies: Sequence[Tally]) -> Figure:
    tallies = sorted(tallies, key=lambda tally: -tally.tokens.total())
    options = sorted({option for tally in tallies for option in tally.tokens})
    height = max(1.4 + 0.4 * len(tallies), 0.8 + 0.24 * len(options))
    figure, axes = _canvas("Tokens spent, by option", height=height)
    colors = colormaps["Set2" if len(options) <= 8 else "tab20"]
    drawn = [0] * len(tallies)
    for index, option in enumerate(options):
        tokens = [tally.tokens[option] for tally in tallies]
        bars = axes.barh(
            range(len(tallies)), tokens, 0.7, drawn, label=option, color=colors(index % colors.N)
        )
        axes.bar_label(bars, [str(spent or "") for spent in tokens], label_type="center", fontsize=9)
        drawn = [left + spent for left, spent in zip(drawn, tokens, strict=True)]
    axes.set(xlabel="Tokens", xlim=(0, max(1, *drawn)))
    _name_rows(axes, tallies)
    return _finish(figure, axes)


def inspiration(tallies: Sequence[Tally]) -> Figure:
    tallies = sorted(tallies, key=lambda tally: -tally.earned)
    figure, axes = _canvas("Inspiration earned, spent, lost and held now", height=1.4 + 0.7 * len(tallies))
    for index, (fate, color) in enumerate(FATES.items()):
        places = [row + (index - 1.5) * 0.2 for row in range(len(tallies))]
        points = [getattr(tally, fate) for tally in tallies]
        bars = axes.barh(places, points, 0.19, label=fate.title(), color=color)
        axes.bar_label(bars, [str(held or "") for held in points], padding=2, fontsize=9)
    axes.set(xlabel="Inspiration")
    axes.margins(x=0.08)
    _name_rows(axes, tallies)
    return _finish(figure, axes)


def _name_rows(axes: Axes, tallies: Sequence[Tally]) -> None:
    axes.set_yticks(range(len(tallies)))
    names = [letter(label, tally.name) for label, tally in zip(axes.get_yticklabels(), tallies, strict=True)]
    axes.set_yticklabels(names)
    axes.set_ylim(max(1, len(tallies)) - 0.5, -0.5)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def _canvas(title: str, *, height: float) -> tuple[Figure, Axes]:
    figure, axes = pyplot.subplots(figsize=(8.5, height), layout="constrained", facecolor="white")
    axes.set_title(title, loc="left", fontweight="bold")
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _finish(figure: Figure, axes: Axes) -> Figure:
    series: list[Any] = [*axes.collections, *axes.containers]
    if series:
        legend = axes.legend(
            series, ["-"] * len(series), loc="upper left", bbox_to_anchor=(1, 1), frameon=False
        )
        for text, one in zip(legend.get_texts(), series, strict=True):
            letter(text, str(one.get_label()))
    # Left open, it would show twice: once as the cell's value, and once as pyplot's current figure.
    pyplot.close(figure)
    return figure
