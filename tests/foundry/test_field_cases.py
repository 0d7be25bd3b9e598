"""Faults that tables have met in similar modules, one test for each."""

import json
import re

from playwright.sync_api import expect

from tests.foundry.game import both_versions
from tests.foundry.world import player


def card_edits(game, card):
    return game.world.written("update", f"ChatMessage.{card.id}")


def counters(game):
    return game.world.documents["Actor.robin"]["system"]["attributes"]["death"]


def test_overspend(relayed_game, server_dice):
    game = relayed_game
    old, new = (
        game.gm.roll("attack", 9, actor="Actor.goblin"),
        game.gm.roll("attack", 8, actor="Actor.goblin"),
    )
    game.reported(new)
    game.dm.do("adjust_pool", dm=-2)
    old.element.scroll_into_view_if_needed()
    expect(old.offer("boost")).to_be_enabled()

    # The old card's button is pressed before its browser can hear that the last token has gone.
    game.relay.downstream.clear()
    server_dice(4, 6)
    game.dm.do("boost", roll=new.roll_id)
    old.spend("boost")
    game.relay.downstream.set()

    refusal = game.eventually(
        lambda: [frame for frame in game.gm.frames if frame.get("code") == "not_enough"]
    )
    expect(old.element.get_by_role("alert")).to_have_text(refusal[0]["message"])
    assert game.reported(old)["boosts"] == []
    assert game.view["pool"] == {"players": 6 - 2, "dm": 0}
    expect(old.total).to_have_text("12")
    expect(old.offer("boost")).to_be_disabled()


def test_double_run(game, server_dice):
    card = game.ana.roll("attack", 11)
    card.read("[standin.popOut(message), standin.popOut(message)].length")
    buttons = card.offer_on_every_copy("boost")
    expect(buttons).to_have_count(3)

    server_dice(4)
    buttons.evaluate_all("(copies) => [...copies, ...copies].forEach((button) => button.click())")
    expect(game.ana.page.locator(".dice-total")).to_have_text(["18"] * 3)
    game.outlast_backups()
    assert len(game.entries("boost")) == len(card_edits(game, card)) == 1
    for user in game.users:
        assert user.animations == [{"formula": "1d6", "total": 4, "synchronize": False}]

    server_dice(1)
    card.offer("boost").dblclick()
    expect(card.total).to_have_text("19")
    assert game.view["pool"] == {"players": 1, "dm": 5}


def test_two_gms(game):
    game.join_as_gm("gm2")
    card = game.ana.roll("attack", 11)
    card.spend("boost")
    game.ana.send("plan", item="Rope", npc="Old Marta")
    game.gm.update("Combat.ambush", {"round": 2})
    game.outlast_backups()

    assert [len(game.entries(op)) for op in ("boost", "plan", "end_round")] == [1, 1, 1]
    assert len(card_edits(game, card)) == 1
    assert len([line for line in game.world.under("ChatMessage") if "Rope" in line.get("content", "")]) == 1
    assert [item["name"] for item in game.world.under("Actor.robin.Item")] == ["Rope"]


def test_wrong_gm(game, server_dice):
    second = game.join_as_gm("gm2")
    card = game.gm.roll("attack", 15, actor="Actor.goblin")
    game.reported(card)
    # The first GM's browser hears of the spend, and its edit never reaches Foundry.
    game.gm.run("game.messages.get(arg).update = () => new Promise(() => (window.editing = true))", card.id)
    server_dice(2)
    card.seen_by(game.ana).spend("disadvantage")
    game.gm.wait_for("window.editing").page.close()

    expect(card.seen_by(game.ana).total).to_have_text("5")
    game.outlast_backups()
    assert [edit["by"] for edit in card_edits(game, card)] == [second.id]
    assert len(game.entries("disadvantage")) == 1


def test_no_gm(game, server_dice):
    game.gm.page.close()
    game.ana.wait_for("!game.users.activeGM")
    card = game.ana.roll("skill", 11, skill="ste")
    server_dice(5)
    card.spend("boost")
    expect(card.seen_by(game.ben).total).to_have_text("19")

    game.ana.send("alter_scene", cause="mundane", effect="random", story="The rope snaps")
    assert game.view["pool"] == {"players": 2, "dm": 4}
    expect(game.ben.page.locator("#chat")).to_contain_text("The rope snaps")
    game.gm.open().tray.get_by_role("button", name="Approve").first.click()
    game.eventually(lambda: game.view["alterations"])


def test_lost_answer(relayed_game, server_dice):
    game = relayed_game
    card, other = game.ana.roll("attack", 11), game.ben.roll("attack", 5)
    game.reported(other)
    card.element.scroll_into_view_if_needed()
    expect(card.offer("boost")).to_be_enabled()

    game.relay.downstream.clear()
    server_dice(4, 2)
    card.spend("boost")
    game.eventually(lambda: game.reported(card)["boosts"])
    game.dm.do("boost", roll=other.roll_id, as_="ben")
    game.relay.cut()
    game.eventually(lambda: any(frame["type"] == "duplicate" for frame in game.ana.frames))
    game.ana.reload().online()

    for user in game.users:
        expect(card.seen_by(user).total).to_have_text("18")
        expect(other.seen_by(user).total).to_have_text("10")
    assert game.view["pool"] == {"players": 1, "dm": 5}


def test_paid_no_effect(game, server_dice):
    card = game.ana.roll("attack", 11)
    game.world.refuses = lambda write: write["uuid"].endswith(card.id)
    server_dice(4, 6, 6)
    card.spend("boost")
    for user in (game.ana, game.gm):
        expect(user.notifications).to_contain_text("will try again when you reload")
    expect(card.total).to_have_text("14")
    assert all("refused this write" in error for error in game.errors)
    game.errors.clear()

    game.world.refuses = lambda write: False
    expect(card.seen_by(game.ana.reload()).total).to_have_text("18")
    assert game.view["pool"] == {"players": 2, "dm": 4}


def test_cancelled_dialog(game):
    ana = game.ana
    for cancel in (
        lambda: ana.dialog.get_by_role("button", name="Close").click(),
        lambda: ana.page.keyboard.press("Escape"),
        ana.reload,
    ):
        ana.begin("roll", "attack", {"dialog": True})
        ana.tick("boost")
        cancel()
        expect(ana.dialog).to_have_count(0)
        # Nor does the tick carry over to the next roll.
        assert not game.reported(ana.online().roll("attack", 11))["spends"]
    assert len(game.view["rolls"]) == 3
    assert game.view["pool"] == {"players": 3, "dm": 3}


@both_versions
def test_criticals(game, server_dice):
    for natural, spender, op, added, total, damage in (
        (20, game.gm, "disadvantage", 7, "10", "1d8"),
        (7, game.ana, "advantage", 20, "23", "2d8"),
        (14, game.ana, "boost", 6, "23", "1d8"),
    ):
        usage = game.ana.act("use")
        attack = game.ana.roll("attack", natural, origin=usage.id)
        server_dice(added)
        game.reported(attack)
        attack.seen_by(spender).spend(op)
        expect(attack.total).to_have_text(total)
        expect(game.ana.act("rollDamage", origin=usage.id).formula).to_have_text(damage)


@both_versions
def test_stale_outcome(game, server_dice, dnd5e):
    game.ana.update("Actor.robin", {"system.attributes.death": {"success": 1, "failure": 2}})
    save = game.ana.act("rollDeathSave", 4)
    assert counters(game) == {"success": 1, "failure": 3}
    save.spend("succeed")
    game.eventually(lambda: save.read("roll.isSuccess"))
    assert counters(game) == {"success": 2, "failure": 2}
    if dnd5e == "6.0":
        deltas = [{"keyPath": "system.attributes.death.success", "delta": 1}]
        assert save.read("message.system") == {"outcome": None, "deltas": {"actor": deltas}}

    game.gm.act("rollInitiative", 12, actor="Token.one.Actor.goblin")
    initiative = game.ana.act("rollInitiative", 9)
    server_dice(5)
    initiative.spend("boost")
    expect(initiative.total).to_have_text("16.14")
    assert [each["initiative"] for each in game.world.under("Combat.ambush.Combatant")] == [16.14, 14.14]


@both_versions
def test_blind_leak(game, server_dice, dnd5e, wire):
    suffix = "roll" if dnd5e == "5.3" else ""
    server_dice(6, 5)
    blind = game.ana.roll_declaring(
        "boost", "skill", 13, parts=["58"], message={"rollMode": "blind" + suffix}
    )
    expect(blind.seen_by(game.gm).total).to_have_text("77")
    expect(game.ana.notifications).not_to_be_empty()

    private = game.ana.roll("skill", 13, parts=["70"], message={"rollMode": "gm" + suffix})
    private.spend("boost")
    for user in (game.ana, game.gm):
        expect(private.seen_by(user).total).to_have_text("88")

    for user, card, total in ((game.ana, blind, 77), (game.ben, blind, 77), (game.ben, private, 88)):
        user.wait_for("game.messages.get(arg[0]).rolls[0].total === arg[1]", [card.id, total])
        expect(card.seen_by(user).total).to_have_text("?")
        expect(card.seen_by(user).element.locator(".tokenflip")).to_have_count(0)
        history = wire(game.dm.invite(user.id)).ask("history")["entries"]
        told = json.dumps([user.catch_up().frames, history])
        assert not re.search(rf"(?<![\w.:-]){total}(?!\w|\.\d)", told), told
    assert [[each["total"] for each in user.animations] for user in game.users] == [[6, 5], [5], []]

    export = game.ben.page.request.get(
        game.link.partition("#")[0] + "/export",
        headers={"Authorization": "Bearer " + game.dm.invite("ben").partition("#")[2]},
    )
    assert export.status in (401, 403)


def test_upgrade(game):
    capped = game.ana.roll_declaring("boost", "attack", 18, options={"minimum": 20})
    expect(game.ana.notifications).to_contain_text("nothing was spent")
    unheard_of = game.ana.roll("sanity", 18)
    for card in (capped, unheard_of):
        expect(card.element).to_contain_text("does not know this kind of roll")
    assert not game.view["rolls"]

    new_card = game.ana.roll("attack", 11, message={"data.type": "strike"})
    expect(new_card.element).to_contain_text("does not know this kind of card")
    # It is closed at the table too, so that a phone cannot pay for it either.
    game.eventually(lambda: not game.reported(new_card)["open"])
    expect(game.ana.page.locator("#chat button")).to_have_count(0)
    assert game.view["pool"] == {"players": 3, "dm": 3}


def test_attendance(empty_game):
    game = empty_game
    game.world.documents |= player("Cam", "Wren") | player("Dee", "Ash") | player("Eli", "Moss")
    gm = game.join_as_gm()
    ana, *_ = [game.join(id).online() for id in ("ana", "ben", "cam", "dee")]

    session = gm.unfold("DM", "Session")
    expect(session.get_by_role("checkbox", checked=True)).to_have_count(4)
    session.get_by_role("checkbox", name="Eli").check()
    session.get_by_role("button", name="Start").click()
    game.eventually(lambda: game.view["session"]["open"])

    for user in (ana, gm):
        user.reload().online().catch_up()
    assert game.view["pool"] == {"players": 3, "dm": 2}
    assert len(game.entries("start_session")) == 1


def test_nagging(relayed_game):
    game = relayed_game
    game.relay.upstream.clear()
    # With the server silent and every timer stopped, a roll that waited for either would never end.
    game.ana.run("window.running = setTimeout; window.setTimeout = () => 0")
    card = game.ana.roll("attack", 11)
    game.ana.run("window.setTimeout = running")
    game.relay.upstream.set()

    expect(card.total).to_have_text("14")
    assert not game.reported(card)["spends"]
    expect(card.offer("boost")).to_be_visible()
    expect(game.ana.notifications).to_be_empty()
    assert [write["action"] for write in game.world.writes] == ["create"]
    assert game.view["pool"] == {"players": 3, "dm": 3}
