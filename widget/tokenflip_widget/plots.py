"""The ledger's three plots. They carry their own white background, so they read in a dark theme too."""

from collections.abc import Sequence

from matplotlib import colormaps, pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tokenflip_rules import Entry

from .names import spoken
from .tally import Tally

PLAYERS, THE_DM = "#e8b23a", "#6b4fbb"
FATES = {"earned": "#4c78a8", "spent": "#2f9e83", "lost": "#c8553d", "held": PLAYERS}


def pool(entries: Sequence[Entry]) -> Figure:
    figure, axes = _canvas(f"Who held the tokens in session {entries[0].session}", height=3.2)
    end = next((entry for entry in entries if entry.op == "end_session"), entries[-1])
    pools = [(entry.at, entry.pool) for entry in entries if entry.pool]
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
    figure, axes = _canvas("Tokens spent, by option", height=1.4 + 0.4 * len(tallies))
    drawn = [0] * len(tallies)
    for index, option in enumerate(sorted({option for tally in tallies for option in tally.tokens})):
        tokens = [tally.tokens[option] for tally in tallies]
        color = colormaps["Set2"](index)
        bars = axes.barh(range(len(tallies)), tokens, 0.7, drawn, label=spoken(option), color=color)
        axes.bar_label(bars, [str(spent or "") for spent in tokens], label_type="center", fontsize=9)
        drawn = [left + spent for left, spent in zip(drawn, tokens, strict=True)]
    axes.set_yticks(range(len(tallies)), [tally.name for tally in tallies], parse_math=False)
    axes.set(xlabel="Tokens", xlim=(0, max(1, *drawn)), ylim=(len(tallies) - 0.5, -0.5))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return _finish(figure, axes)


def inspiration(tallies: Sequence[Tally]) -> Figure:
    tallies = sorted(tallies, key=lambda tally: -tally.earned)
    figure, axes = _canvas("Inspiration earned, spent, lost to the cap or a death, and held now", height=3.4)
    for index, (fate, color) in enumerate(FATES.items()):
        places = [column + (index - 1.5) * 0.2 for column in range(len(tallies))]
        points = [getattr(tally, fate) for tally in tallies]
        axes.bar_label(axes.bar(places, points, 0.19, label=spoken(fate), color=color), padding=2, fontsize=9)
    axes.set_xticks(range(len(tallies)), [tally.name for tally in tallies], parse_math=False)
    axes.set(ylabel="Inspiration")
    axes.margins(y=0.12)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    return _finish(figure, axes)


def _canvas(title: str, *, height: float) -> tuple[Figure, Axes]:
    figure, axes = pyplot.subplots(figsize=(8.5, height), layout="constrained", facecolor="white")
    axes.set_title(title, loc="left", fontweight="bold")
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _finish(figure: Figure, axes: Axes) -> Figure:
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    # Left open, it would show twice: once as the cell's value, and once as pyplot's current figure.
    pyplot.close(figure)
    return figure
