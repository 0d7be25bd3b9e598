"""Midi-QOL acts on a roll at once, so it is kept waiting while its player can still buy something."""

import json

import pytest
from playwright.sync_api import expect


@pytest.fixture
def empty_game(empty_game):
    empty_game.world.modules.append("midi-qol")
    empty_game.world.documents["Setting.world"]["dnd5e-attackRollVisibility"] = "hideAC"
    return empty_game


@pytest.fixture
def game(empty_game):
    empty_game.world.modules.append("lib-wrapper")
    return empty_game.begin()


def held(user, die, **how):
    user.begin("runMidiWorkflow", {"target": 15} | how, dice=[die])
    expect(user.countdown).to_be_visible()
    return user.countdown


def verdict(user):
    text = user.finish().element.locator(".midi-verdict").inner_text()
    expect(user.countdown).to_have_count(0)
    return text


def test_a_failure_waits_until_it_is_bought_or_left(game, server_dice):
    ana = game.ana.be_patient()
    server_dice(1, 3)
    countdown = held(ana, 9)
    expect(countdown).to_contain_text("fails as it stands")
    ana.press(countdown, "boost")
    game.eventually(lambda: game.view["pool"]["players"] == 2)
    [id] = game.view["rolls"]
    game.phone("ana").do("boost", roll=id)
    assert verdict(ana) == "16 succeeds"
    assert "Midi-QOL" in game.locked(id)

    # Midi-QOL goes by the total and the die alone, so a paid success has to beat both.
    ana.press(held(ana, 1), "succeed")
    assert verdict(ana).endswith("succeeds")

    held(ana, 2, type="save").get_by_role("button", name="Go on").click()
    assert verdict(ana) == "5 fails"

    held(ana, 3)
    ana.run("const later = performance.now() + 8000; performance.now = () => later")
    assert verdict(ana) == "6 fails"
    assert all(game.locked(id) for id in game.view["rolls"])
    assert not game.entries("undo")


def test_nothing_else_waits_unless_its_player_asks(game):
    def passes(user, die, actor=None, **how):
        """A countdown would never end."""
        user.begin("runMidiWorkflow", {"target": 15} | how, dice=[die], actor=actor)
        return verdict(user)

    def configure(**settings):
        game.gm.set("midi-qol", "ConfigSettings", settings)

    ana = game.ana
    for user in (ana, game.gm):
        user.be_patient()
    assert passes(ana, 12) == "15 succeeds"
    assert passes(game.gm, 2, actor="Actor.goblin") == "5 fails"
    ana.begin("runMidiWorkflow", {"target": 15, "message": {"rollMode": "blindroll"}}, dice=[2])
    assert ana.finish()

    # Midi-QOL would roll the save itself before the player had time to choose.
    configure(playerSaveTimeout=3)
    assert passes(ana, 2, type="save") == "5 fails"
    # A wait, or the ledger, would tell of a failure that either module shows only to the GM.
    configure(playerSaveTimeout=0)
    for type, setting in (("attack", "attackRollVisibility"), ("save", "challengeVisibility")):
        game.gm.set("dnd5e", setting, "none")
        assert passes(ana, 2, type=type) == "5 fails"
        game.gm.set("dnd5e", setting, "all")
    configure(autoCheckHit="whisper", autoCheckSaves="whisper")
    for type in ("attack", "save"):
        assert passes(ana, 2, type=type) == "5 fails"
    game.eventually(lambda: len(game.view["rolls"]) == 8)
    assert not [roll for roll in ana.catch_up().view["rolls"].values() if "target" in roll]

    ana.set("tokenflip", "alwaysWait", True)
    for die, result in ((18, "21 succeeds"), (2, "5 fails")):
        expect(held(ana, die)).not_to_contain_text("fails")
        ana.countdown.get_by_role("button", name="Go on").click()
        assert verdict(ana) == result
    assert not game.ben.run("return game.settings.get('tokenflip', 'alwaysWait')")

    ana.set("tokenflip", "alwaysWait", False)
    configure(autoCheckHit="all")
    game.dm.do("adjust_pool", players=-3)
    game.dm.do("adjust_inspiration", player="ana", points=-4)
    assert passes(ana.catch_up(), 2) == "5 fails"


def test_a_check_that_midi_only_posts_keeps_its_card(game, server_dice):
    server_dice(4, 2)
    game.ana.be_patient().begin("rollThroughMidi", {"dialog": True}, dice=[11])
    game.ana.tick("boost")
    card = game.ana.confirm()
    expect(card.total).to_have_text("18")
    card.spend("boost")
    expect(card.total).to_have_text("20")

    obscured = game.ana.act("rollThroughMidi", 11, flags={"midi-qol": {"obscureRoll": True}})
    assert game.reported(obscured)["visibility"] == "blind"


def test_a_gms_roll_whose_numbers_midi_may_hide_is_private(game):
    gm, goblin = game.gm.be_patient(), "Actor.goblin"
    shown = gm.act("rollThroughMidi", 11, actor=goblin)
    hidden = [gm.act("runMidiWorkflow", 11, actor=goblin, target=15, parts=["63"])]
    gm.begin("runMidiWorkflow", {"target": 15, "parts": ["63"], "dialog": True}, dice=[11], actor=goblin)
    gm.tick("boost")
    hidden.append(gm.confirm())
    gm.set("midi-qol", "ConfigSettings", {"hideRollDetails": "d20Only"})
    hidden.append(gm.act("rollThroughMidi", 11, actor=goblin, parts=["63"]))

    assert [game.reported(card).get("visibility") for card in hidden] == ["private"] * 3
    assert list(game.ana.catch_up().view["rolls"]) == [shown.roll_id]
    assert '"modifier": 63' not in json.dumps(game.ana.frames)


def test_a_save_that_midi_asked_for_takes_no_spend_after_it_is_judged(game, server_dice):
    # Ben's Fireball. Ana saves from her sheet, and buys a Boost while Midi-QOL waits for the goblin.
    game.ben.begin("askForSaves", {"count": 2})
    save = game.ana.act("rollThroughMidi", 9, type="save")
    game.reported(save)
    server_dice(15)
    game.phone("ana").do("inspire", roll=save.roll_id)
    expect(save.total).to_have_text("18")
    goblins = game.gm.act("rollThroughMidi", 9, actor="Actor.goblin", type="save")
    assert "Midi-QOL" in game.locked(save.roll_id)
    expect(save.total).to_have_text("12")
    assert game.view["players"]["ana"]["inspiration"] == 4
    game.eventually(lambda: game.reported(goblins).get("locked"))
    assert game.reported(game.ana.act("rollThroughMidi", 9, type="save"))["open"]

    # Its own buttons mark the roll, although the workflow is in another browser.
    for marked in (
        {"message": {"flags.midi-qol.requestId": "Token.robin"}},
        {"flags": {"midi-qol": {"isConcentrationCheck": True}}},
    ):
        game.ana.be_patient().begin("rollThroughMidi", {"type": "save", "target": 15} | marked, dice=[2])
        game.ana.countdown.get_by_role("button", name="Go on").click()
        assert "Midi-QOL" in game.locked(game.ana.finish().roll_id)


def test_the_workflow_goes_on_whatever_goes_wrong(relayed_game, server_dice):
    game = relayed_game
    ana = game.ana.be_patient()

    # The answer to a Boost is lost until Midi-QOL has acted, so the GM's browser gives the token back.
    countdown = held(ana, 9)
    ana.offer(countdown, "boost").wait_for()
    game.relay.downstream.clear()
    server_dice(6)
    ana.press(countdown, "boost")
    game.eventually(lambda: game.view["pool"]["players"] == 2)
    ana.be_patient(False)
    assert verdict(ana) == "12 fails"
    game.relay.downstream.set()
    game.eventually(lambda: game.view["pool"]["players"] == 3)
    assert [roll["total"] for roll in game.view["rolls"].values()] == [12]

    game.relay.upstream.clear()
    ana.begin("runMidiWorkflow", {"target": 15}, dice=[8])
    assert verdict(ana) == "11 fails"
    game.relay.upstream.set()

    ana.online().run("MidiQOL.configSettings = () => { throw new Error('Midi has changed') }")
    ana.begin("runMidiWorkflow", {"target": 15}, dice=[7])
    assert verdict(ana) == "10 fails"
    game.eventually(lambda: len(game.view["rolls"]) == 3)
    assert all(game.locked(id) for id in game.view["rolls"])
    assert ["Midi has changed" in error for error in game.errors] == [True]
    game.errors.clear()
