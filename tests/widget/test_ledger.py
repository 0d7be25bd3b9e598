import io

import pytest
from matplotlib import get_data_path
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

from tokenflip_widget import Refused, lettering


def bars(figure):
    """Each series of a bar plot, by the name on the axis."""
    (axes,) = figure.axes
    labels = (
        axes.get_yticklabels() if axes.containers[0].orientation == "horizontal" else axes.get_xticklabels()
    )
    names = [label.get_text() for label in labels]
    return {
        series.get_label(): {
            name: value for name, value in zip(names, series.datavalues, strict=True) if value
        }
        for series in axes.containers
    }


def test_the_frame_adds_up_through_an_undo(evening):
    mistake = evening.plan("A ladder", "Old Tam", as_="Bob")
    evening.undo(mistake)
    frame = evening.ledger().frame()
    assert list(frame.index) == list(range(1, evening.seq + 1))
    assert frame.tokens.sum() == 6
    assert frame.groupby("player").inspiration.sum().to_dict() == {
        "Ana": 4,
        "Bob": 2,
        "Chidi": 0,
        "Dara": 1,
        "The DM": 0,
    }
    assert list(frame.index[frame.undone]) == [mistake.seq]
    assert frame.players_pool.dropna().iloc[-1] == 3


def test_the_frame_the_totals_and_the_plots_agree(evening, client):
    evening.configure(spend_for_others=True)
    evening.flashback("Captain Mira", "indifferent", toward="Ana")
    evening.give("Chidi", 2, as_="Ana")
    evening.remove_player("Chidi")
    ledger = evening.ledger()
    sums, totals = ledger.frame().groupby("player").sum(numeric_only=True), ledger.totals()
    assert (
        sums.tokens.to_dict()
        == totals.tokens.to_dict()
        == {"Ana": 2, "Bob": 0, "Chidi": 1, "Dara": 0, "The DM": 4}
    )
    assert sums.inspiration.to_dict() == totals.held.to_dict()
    assert bars(ledger.plot_inspiration())["Lost"] == {"Chidi": 2}
    assert client(evening.invite()).ledger(1).totals().equals(totals)


def test_a_recap_tells_one_session_without_what_was_undone_or_secret(evening):
    evening.undo(evening.plan("A ladder", "Old Tam", as_="Bob"))
    evening.boost(
        evening.report_roll(d20s=[5], label="The traitor's lie", visibility="blind").roll, story="Luck."
    )
    evening.claim("ideal", story="Kept the oath.", as_="Bob")
    evening.approve(*evening.table.proposals)
    evening.end_session()
    evening.start_session()
    evening.plan("A lantern", "Old Tam", as_="Bob")

    first = evening.recap(1)
    assert first == evening.ledger().recap(1)
    assert first.startswith("# The Sunless Road: session 1\n")
    assert (
        "## Items gained\n\n- Chidi flips 1 token for Good Planning: A grappling hook, from Old Tam.\n"
        in first
    )
    assert "toward Lyra.\n  > Lyra once hid her from the press gang." in first
    assert first.count("Kept the oath.") == 1
    assert not [word for word in ("ladder", "lantern", "traitor", "Luck") if word in first]
    assert "lantern" in evening.recap()
    with pytest.raises(Refused, match="no session 7"):
        evening.recap(7)
    with pytest.raises(Refused, match=r"'all' is not a session's number.*campaign=True"):
        evening.recap("all")
    assert all(item in evening.recap(campaign=True) for item in ("grappling hook", "lantern"))


def test_jupyter_finds_no_mathematics_in_a_recap(evening):
    evening.award("Bob", "bond", story=r"$5 or $6, \(x\)")
    assert not set(evening.recap()._repr_markdown_()) & set("$\\")


def test_a_table_with_no_session_says_so(dm):
    with pytest.raises(Refused, match="No session has been played"):
        dm.recap()
    assert dm.ledger().plot_spends().axes
    assert dm.ledger().plot_inspiration().axes


def test_the_plots_show_what_the_ledger_holds(evening):
    evening.rename_player("Chidi", r"$\Chidi$")
    evening.undo(evening.award("Bob", "bond"))
    evening.set_character("Ana", "Lyra", 3)
    evening.character_died("Bob")
    ledger = evening.ledger()
    assert bars(ledger.plot_inspiration()) == {
        "Earned": {"Ana": 4, "Bob": 2, "Dara": 2},
        "Spent": {"Dara": 1},
        "Lost": {"Ana": 1, "Bob": 2},
        "Held": {"Ana": 3, "Dara": 1},
    }
    assert bars(ledger.plot_spends()) == {
        "Advantage": {"The DM": 1},
        "Alter the Scene": {"The DM": 2},
        "Flashback": {"Ana": 2},
        "Good Planning": {r"$\Chidi$": 1},
    }
    players_side = ledger.plot_pool().axes[0].collections[0]
    assert set(players_side.get_paths()[0].vertices[:, 1]) == {0, 2, 3}
    for figure in (ledger.plot_spends(), ledger.plot_inspiration()):
        figure.savefig(io.BytesIO())  # Read as mathematics, that name would not draw.


@pytest.mark.filterwarnings("error")  # A missing letter, or a plot with no room left, is a warning.
def test_plots_have_room_for_long_and_japanese_names(evening):
    evening.rename_player("Ana", "Sir " + "Bartholomew " * 15 + "the First")
    evening.rename_player("Bob", "佐藤さくら 🌸")
    evening.set_spend("_奥の手" * 30, "tokens", 1, "story")
    evening.spend("_奥の手" * 30, as_="bob")
    ledger = evening.ledger()
    for figure in (ledger.plot_inspiration(), ledger.plot_spends()):
        figure.savefig(io.BytesIO())
        (axes,) = figure.axes
        assert axes.get_position().width > 0.45
        assert {"Sir Bartholomew B…he First", "佐藤さくら"} < {
            name.get_text() for name in axes.get_yticklabels()
        }
    assert axes.get_legend().get_texts()[-1].get_text().startswith("_奥の手")


@pytest.mark.filterwarnings("error")
def test_a_font_installed_after_matplotlib_listed_its_fonts_is_used(monkeypatch):
    bundled = [font for font in fontManager.ttflist if font.fname.startswith(get_data_path())]
    monkeypatch.setattr(fontManager, "ttflist", bundled)
    lettering._fonts.cache_clear()  # As in a new kernel.
    lettering._family_with.cache_clear()
    assert lettering.letter(Text(), "佐藤") == "佐藤"
