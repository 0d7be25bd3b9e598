import csv
import io

import mistune
import pytest

from tokenflip_widget import Refused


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
    assert frame.groupby("player").inspiration.sum().to_dict() == {"Ana": 4, "Bob": 2, "Chidi": 0, "Dara": 1}
    assert list(frame.index[frame.undone]) == [mistake.seq]
    assert frame.players_pool.dropna().iloc[-1] == 3


@pytest.mark.parametrize("typed", ["=1+1", "+1", "-1", "@SUM(A1)", '=HYPERLINK("x");é\n2'])
def test_users_text_stays_text_in_a_spreadsheet(evening, tmp_path, typed):
    evening.rename_player("Bob", "=Bob")
    evening.award("bob", "bond", story=typed)
    evening.adjust_inspiration("bob", -1)
    with evening.ledger().to_csv(tmp_path / "ledger.csv").open(encoding="utf-8-sig", newline="") as file:
        *_, award, correction = csv.DictReader(file)
    assert (award["story"], award["player"], award["text"][:5]) == (f"'{typed}", "'=Bob", "'=Bob")
    assert correction["inspiration"] == "-1"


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
    assert first.count("Kept the oath.") == first.count("Luck.") == 1
    assert not [word for word in ("ladder", "lantern", "traitor") if word in first]
    assert "lantern" in evening.recap()
    with pytest.raises(Refused, match="no session 7"):
        evening.recap(7)


def test_users_text_stays_text_in_a_recap(evening):
    evening.award("Bob", "bond", story="<img src=x> **loud** [a](b) `c`\n# title\n1. first\n- second\n===")
    html = mistune.html(evening.recap())
    assert "&lt;img src=x&gt; **loud** [a](b) `c`\n# title\n1. first\n- second\n===" in html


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
        "Alter scene": {"The DM": 2},
        "Flashback": {"Ana": 2},
        "Plan": {r"$\Chidi$": 1},
    }
    players_side = ledger.plot_pool().axes[0].collections[0]
    assert set(players_side.get_paths()[0].vertices[:, 1]) == {0, 2, 3}
    for figure in (ledger.plot_spends(), ledger.plot_inspiration()):
        figure.savefig(io.BytesIO())  # Read as mathematics, that name would not draw.
