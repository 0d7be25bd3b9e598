import json
import re
import threading

import ipywidgets
import psutil
import pytest

from tests.support.processes import eventually
from tests.widget.evening import play_evening
from tests.widget.screen import Screen
from tokenflip_rules import COMMANDS, Pool
from tokenflip_widget import BadLink, connect


@pytest.fixture
def screen(evening, monkeypatch):
    monkeypatch.setattr("tokenflip_widget.panel.controls.DOUBLE_CLICK", 0)
    return Screen(evening.panel())


def saved_state():
    """What Jupyter would put in the notebook, if asked to save its widgets."""
    return ipywidgets.Widget.get_manager_state()["state"]


def test_a_whole_evening_is_run_from_the_panel(dm, monkeypatch):
    monkeypatch.setattr("tokenflip_widget.panel.controls.DOUBLE_CLICK", 0)
    screen = Screen(dm.panel())
    players, rolls, npcs, scene, items, ledger, settings = map(
        screen.tab, ("Players", "Rolls", "NPCs", "Scene", "Items", "Ledger", "Settings")
    )
    players.click("Seat a player")
    for name, character in (("Ana", "Lyra"), ("Bob", "Thorin"), ("DM", "Pip")):
        players.submit("Seat", {"Player": name, "Character": character, "Level": " 9 "})
    settings.submit("Save rules", {"Players may spend for each other": True})
    settings.submit("Save prices", {"Succeed": "2"})
    screen.click("Bob").fill({"Tokens": "12"}).click("Start session 1")
    assert [player.present for player in dm.table.players.values()] == [True, False, True]
    players.row("Thorin").click("Arrives, with a token")
    screen.click("Session").submit("Correct the pool", {"Players": "+3", "DM": "−1"})
    assert dm.table.pool == Pool(10, 5)

    ana, bob, third = (players.row(name).click("More") for name in ("Lyra", "Thorin", "Pip"))
    players.fill({"Story for the next award (optional)": "Kept her word."})
    ana.click("Bond +1").click("+2").submit("Correct", {"By": "3"}).submit("Give", {"Give to": "Bob"})
    for verdict in ("Reject", "Withdraw", "Approve"):
        bob.submit("Claim", {"Claim for": "Flaw"})
        screen.fill({"Degree": "Detriment"}).click(verdict)
    assert [player.inspiration for player in dm.table.players.values()] == [5, 3, 0]
    assert "Kept her word." in dm.recap()

    rolls.click("Make a roll").submit(
        "Roll", {"Roller": "Ana", "Kind": "Check", "Skill": "Persuasion", "d20s": "2"}
    )
    plea = rolls.row("Persuasion").submit("Set", {"Target": "50"}).fill({"Spend as": "Ana", "Tier": "Tier 1"})
    plea.click("Boost +1d6").click("Group flashback").click("Succeed")
    assert "success" in plea.text
    plea.click("Resolve")
    rolls.click("Earlier rolls").row("Persuasion").click("Show")
    rolls.row("Persuasion").click("Reopen")
    rolls.submit("Roll", {"Name": "Claw", "d20s": "9", "Declare": "Boost +1d6 (1 token)"})
    rolls.row("Claw").fill({"Spend as": "Bob"}).click("Disadvantage")
    for name, spend in (("Axe", "Advantage"), ("Bow", "Inspire")):
        rolls.submit("Roll", {"Roller": "Bob", "Name": name, "d20s": "3"})
        rolls.row(name).fill({"Spend as": "Bob"}).click(spend)
    assert dm.table.pool == Pool(7, 8)

    npcs.click("Add an NPC").submit("Add", {"Name": "Mira", "Reaction": "Hostile"})
    mira = npcs.row("Mira").click("More").submit("Flashback", {"Spend as": "Ana", "To": "Indifferent"})
    assert "Lyra: indifferent" in mira.text
    mira.submit("Save", {"Forget": "Ana"})
    assert dm.table.npcs["mira"].toward == {}
    mira.click("Remove")
    npcs.click("Flashback with someone new").submit("Flashback", {"Name": "Tam", "Tier": "Tier 1"})
    items.submit("Good Planning", {"Spend as": "Bob", "Item": "Rope", "From whom": "Tam"})
    items.row("Rope").click("Cross off")

    scene.submit("Alter the scene", {"Spend as": "Ana", "Cause": "Supernatural", "Effect": "Lasting"})
    screen.submit("Approve", {"Surcharge": "1", "Burdens if stolen": "thorin", "Narration": "Night falls."})
    assert "1 burden" in bob.text
    bob.click("Lift a burden")
    scene.row("Night falls.").click("End")
    scene.click("Alter the scene").click("End the round")

    ana.submit("Set character", {"Level": "10"}).submit("Rename", {"Player": "Anna"})
    ana.submit("Declare death", {"Heir": "Wren"})
    ledger.row("Lyra dies").click("Undo")
    assert not ledger.row("Lyra dies").controls("Undo")
    third.click("Steps away").click("Remove…").click("Remove, and end their links")
    screen.click("End session")
    assert COMMANDS.keys() - {entry.op for entry in dm.history()} == {
        "follow_sheet"
    }  # That one is Foundry's.


def test_prices_odds_and_heirs_are_previewed(screen, evening):
    evening.report_roll(kind="attack", d20s=[11], modifier=4, target=17, label="Scimitar")
    assert "1 token 83% to succeed" in screen.tab("Rolls").row("Scimitar").text
    scene = screen.tab("Scene")
    assert "3 tokens" in scene.fill({"Effect": "Tenuous"}).text
    assert "That costs 5 and the DM holds 3" in scene.fill({"Cause": "Supernatural"}).text
    ana = screen.tab("Players").row("Lyra").click("More")
    assert "level 5" in ana.form("Declare death").text
    assert "level 7" in ana.fill({"Died true to character": True}).form("Declare death").text


def test_a_refusal_shows_beside_its_control_and_keeps_what_was_typed(screen, evening):
    evening.adjust_pool(dm=-3)
    form = screen.form("Good Planning").fill({"Item": "Rope"}).click("Good Planning")
    assert "Fill in “From whom”" in form.text
    form.fill({"From whom": "Tam"}).click("Good Planning")
    assert "That costs 1 and the DM holds 0" in form.text
    assert form["Item"].value == "Rope"
    assert "whole number" in screen.click("Session").submit("Correct the pool", {"DM": "two"}).text


def test_updates_leave_what_is_typed_and_refresh_the_rest(screen, evening):
    prices = screen.form("Save prices").fill({"Boost, a die": "4"})
    spender = screen.tab("Scene").fill({"Spend as": "Chidi"})
    evening.report_roll("first", label="First")
    screen.tab("Rolls").row("First").fill({"Target": "1"})

    evening.configure(prices={"boost": 2, "plan": 3})
    evening.remove_player("Bob")
    for _ in range(8):
        evening.report_roll()
    assert (prices["Boost, a die"].value, prices["Good Planning"].value) == ("4", "3")
    assert spender["Spend as"].label == "Chidi"
    assert screen.tab("Rolls").row("First")["Target"].value == "1"


def test_a_double_click_acts_once(screen, evening, monkeypatch):
    monkeypatch.setattr("tokenflip_widget.panel.controls.DOUBLE_CLICK", 600)
    screen.tab("Players").row("Pip").click("Bond +1").click("Bond +1")
    assert evening.table.players["chidi"].inspiration == 1


def test_users_text_is_escaped(screen, evening):
    attack = "<img src=x onerror=alert(1)>"
    evening.rename_player("Ana", attack)
    evening.set_npc("mira", attack, 1, "intense_negative", bond=attack)
    evening.plan(attack, attack, attack, story=attack, as_="ana")
    evening.alter_scene("mundane", "random", story=attack, as_="ana")
    evening.report_roll(label=attack)
    assert screen.text.count(attack) > 8
    assert not [w for w in screen.widgets() if isinstance(w, ipywidgets.HTML) and "<img" in w.value]


def test_a_roll_closes_by_the_clock(screen, evening):
    evening.configure(roll_window=2)
    evening.report_roll(label="Brief")
    tabs = next(widget for widget in screen.widgets() if isinstance(widget, ipywidgets.Tab))
    eventually(lambda: tabs.titles[1] == "Rolls")
    assert "No roll is open" in screen.text


def test_long_lists_are_searched_and_paged(screen, evening):
    for number in range(20):
        evening.set_npc(f"n{number}", f"Guard {number}", 1, "indifferent")
    npcs, ledger = screen.tab("NPCs"), screen.tab("Ledger")
    assert "Showing 8 of 22" in npcs.text
    assert "Captain Mira" in npcs.fill({"Search the NPCs": " MIRA"}).text
    while ledger.controls("Older"):
        ledger.click("Older")
    assert "The table is set" in ledger.text
    assert "Guard 19" in ledger.click("Latest").text


def test_links_work_and_do_not_stay_in_the_widgets(screen, evening, client, monkeypatch, tmp_path):
    monkeypatch.setattr("tokenflip_widget.panel.links.user_data_path", lambda *_, **__: tmp_path)
    ana = screen.tab("Players").row("Lyra").click("More").click("New link")
    link = re.search(r"http\S+", ana.text)[0]
    assert client(link).seat == "ana"
    screen.tab("Settings").fill({"One link to end": link}).click("End this link")
    with pytest.raises(BadLink):
        client(link)

    monkeypatch.setattr("tokenflip_widget.panel.links.SHOWN_FOR", 0)
    ana.click("New link").click("More")
    old = evening.link
    screen.click("Replace the DM link…").click("Replace it, and sign out every other DM screen")
    assert client(next(tmp_path.glob("dm-link-*.txt")).read_text()).link == evening.link != old
    state = json.dumps([saved_state(), evening._repr_mimebundle_()])
    assert not [secret for secret in (old.key, evening.link.key, f"{old.page}#") if secret in state]


def test_the_panel_survives_a_restart_by_itself(start_server, client):
    server = start_server()
    dm = client(server.create_table())
    play_evening(dm)
    panel = dm.panel()
    screen = Screen(panel)
    server.kill()
    eventually(lambda: "Reconnecting" in screen.text)
    server.start()
    client(dm.link).adjust_pool(players=2)
    eventually(lambda: "Players 5, DM 3" in panel.pool.value)
    assert panel.pool.value.count("tf-flipping") == 2
    assert "Live" in screen.text


def test_rerunning_the_cell_leaks_nothing(evening):
    def census():
        return len(saved_state()), threading.active_count(), len(psutil.Process().net_connections())

    with connect(evening.link) as dm:
        dm.panel()  # The styles that all panels share are made here.
    before = census()
    with connect(evening.link) as dm:
        dm._repr_mimebundle_()
        running = census()
        for _ in range(50):
            connect(evening.link.url)._repr_mimebundle_()
        assert census() == running != before
    eventually(lambda: census() == before)


def test_a_long_fight_leaks_no_widgets(screen, evening):
    def fight():
        for _ in range(20):
            evening.report_roll(d20s=[5])
            screen.panel.redraw()
        screen.panel.redraw()  # A lull, in which the spare card is made.
        return len(saved_state())

    assert fight() == fight()


def test_a_new_roll_takes_a_card_that_was_made_ahead(screen, evening):
    rolls, cards = screen.tab("Rolls"), []
    for label in ("First", "Second"):
        screen.panel.redraw()
        screen.panel.redraw()
        made = saved_state()
        roll = evening.report_roll(label=label).roll
        cards.append(rolls.row(label)["Resolve"].model_id)
        assert cards[-1] in made
        rolls.row(label).click("Resolve")
        assert not evening.table.rolls[roll].open
    assert cards[0] != cards[1]


@pytest.mark.parametrize(("kind", "settable"), [("save", True), ("initiative", False), ("death_save", False)])
def test_a_card_asks_for_a_target_only_if_its_roll_takes_one(screen, evening, kind, settable):
    evening.report_roll(kind=kind, label="Sudden")
    assert bool(screen.tab("Rolls").row("Sudden").controls("Target")) == settable
