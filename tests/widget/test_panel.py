"""The panel's kernel side. `test_lab.py` plays it in a browser."""

import json
import threading
import time
from contextlib import closing

import pytest
from ipywidgets.embed import dependency_state
from ipywidgets.widgets.widget import _instances as widgets

from tests.support.processes import eventually
from tokenflip_widget import BadLink, connect
from tokenflip_widget.panel.note import Note


class Browser:
    """Stands at the other end of the table widget's comm."""

    def __init__(self, widget):
        self.widget, self.frames = widget, []
        widget.send = lambda content: self.frames.extend(content["frames"])

    def send(self, **frame):
        self.widget._handle_custom_msg(frame, [])

    def hears(self, **wanted):
        return eventually(lambda: next((one for one in self.frames if wanted.items() <= one.items()), None))


@pytest.fixture
def browser_end(evening):
    return Browser(evening.panel().table)


def test_the_dms_key_never_reaches_the_browser(evening, browser_end, client, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    keys, player = [evening.link.key], evening.invite("Ana")
    browser_end.send(type="rotate", id="sly")
    browser_end.send(type="replace_link", id="new", **{"with": {"everyone": True}})
    (saved,) = tmp_path.rglob("dm-link-*.txt")
    assert str(saved) in browser_end.hears(type="kernel.done", id="new")["message"]
    assert (saved.read_text().strip(), saved.stat().st_mode & 0o777) == (evening.link.url, 0o600)
    keys += [player.key, evening.link.key, evening.rotate().key]
    browser_end.hears(type="update", seq=evening.award("Ana", "bond").seq)
    seen = json.dumps([browser_end.frames, dependency_state(evening.panel())])
    assert len(set(keys)) == 4
    assert not [key for key in keys if key in seen]
    with pytest.raises(BadLink):
        client(player)


def test_a_browser_is_welcomed_before_the_kernel_can_hear_it(evening, browser_end):
    welcome = browser_end.hears(type="welcome", unasked=True)
    assert (welcome["view"], welcome["seq"]) == (evening.view, evening.seq)
    assert welcome["now"] == pytest.approx(time.time(), abs=60)


def test_downloads_are_saved_beside_the_notebook_and_over_nothing(
    evening, browser_end, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a-b.csv").write_text("mine")
    browser_end.send(type="download", id="a", **{"with": {"what": "ledger.csv", "filename": "a/b.csv"}})
    assert browser_end.hears(type="kernel.done", id="a")["message"] == f"Saved as {tmp_path / 'a-b (1).csv'}"
    assert (tmp_path / "a-b.csv").read_text() == "mine"
    assert (tmp_path / "a-b (1).csv").read_bytes() == evening.ledger().to_csv("own.csv").read_bytes()
    assert {(tmp_path / name).stat().st_mode & 0o077 for name in ("a-b (1).csv", "own.csv")} == {0}


def test_a_tab_shows_whatever_stopped_its_work():
    with closing(Note()) as note:
        with pytest.raises(MemoryError), note.during("Drawing…"):
            raise MemoryError
        assert 'role="alert">That failed: MemoryError' in note.value


def test_an_errand_that_breaks_is_still_answered(browser_end):
    browser_end.send(type="download", id="a", **{"with": {}})
    assert browser_end.hears(type="kernel.done", id="a")["failed"]


def test_a_replaced_link_ends_the_panel_and_says_why(evening, browser_end, client):
    client(evening.link).rotate()
    assert "revoked" in browser_end.hears(type="kernel.dropped", final=True)["message"]


def test_rerunning_the_cell_leaks_nothing(evening):
    def panels():
        return sum(thread.name == "tokenflip-panel" for thread in threading.enumerate())

    before = len(widgets), panels()
    dm = connect(evening.link.url)
    shown, held = dm._repr_mimebundle_(), len(widgets)
    for _ in range(5):
        assert connect(evening.link.url)._repr_mimebundle_() == shown
    assert len(widgets) == held
    dm.close()
    assert (len(widgets), panels()) == before


def test_a_closed_panel_leaves_the_client_open(evening):
    first = evening.panel()
    first.close()
    evening.award("Ana", "bond")
    assert evening.panel() is not first


def test_the_plots_follow_the_chosen_session(evening):
    panel = evening.panel()
    panel.selected_index = 1
    campaign = [bytes(image.value) for image in panel.plots.images]
    assert all(png.startswith(b"\x89PNG") for png in campaign)
    evening.end_session()
    evening.start_session()
    evening.configure(stacking=False)
    panel.plots.refresh()
    panel.plots.session.value = 2
    assert bytes(panel.plots.images[0].value) != campaign[0]
    assert [image.layout.display for image in panel.plots.images] == [None, "none", None]
    evening.connection.close()
    panel.plots.refresh()
    assert "This client is closed" in panel.plots.note.value


def test_only_the_prices_that_were_compared_are_applied(evening, monkeypatch):
    monkeypatch.setattr("tokenflip_widget.panel.playtest_tab.SESSIONS", 5)
    evening.set_spend("<b>Omen</b>", "tokens", 1, "story")
    tab = evening.panel().playtest
    tab.prices.fields["boost"].value = 2
    evening.configure(prices={"plan": 3})
    tab.compare.click()
    assert all(text in tab.report.value for text in ("1 token → 2 tokens", "&lt;b&gt;Omen"))
    assert tab.prices.fields["plan"].value == 3

    tab.prices.fields["boost"].value = 4
    tab.prices.fields["spend b-omen-b"].value = 5
    seq = evening.seq
    tab.apply.click()
    tab.compare.click()
    tab.apply.click()
    tab.apply.click()
    prices = evening.table.settings.prices
    assert (evening.seq, prices["boost"], prices["plan"]) == (seq + 2, 4, 3)
    assert evening.table.spends["b-omen-b"].price == 5
    assert tab.prices.edits() == {}
    evening.remove_spend("b-omen-b")
    tab.refresh()
    assert not [field for field in tab.prices.children if "Omen" in field.description]
