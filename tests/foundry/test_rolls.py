"""Reading dnd5e's rolls, and making their cards match the table."""

import copy
import re

from playwright.sync_api import expect

from tests.foundry.game import Game, both_versions, unfolded, version_6
from tests.foundry.world import World

ADVANTAGE, DISADVANTAGE = {"advantage": True}, {"disadvantage": True}
LUCKY, RELIABLE, ELVEN = {"halflingLucky": True}, {"reliableTalent": True}, {"elvenAccuracy": True}


def test_every_kind_of_roll_is_reported_as_it_fell(game):
    for type, dice, how, expected in (
        (
            "attack",
            [11],
            {"target": 15},
            {"kind": "attack", "label": "Longsword", "target": 15, "player": "ana"},
        ),
        ("attack", [19], {"options": {"criticalSuccess": 19}}, {"critical": True}),
        ("attack", [4, 9, 17], ADVANTAGE | ELVEN, {"d20s": [4, 9, 17], "kept": 2, "advantage_dice": 3}),
        ("ability", [10, 2], {"parts": ["-1", "1d4"]}, {"kind": "check", "modifier": 1}),
        ("skill", [3], RELIABLE | {"skill": "per"}, {"skill": "persuasion", "d20s": [3], "minimum": 10}),
        ("skill", [1, 6], RELIABLE | LUCKY, {"d20s": [6], "total": 13}),
        ("skill", [1, 6], RELIABLE | LUCKY | ADVANTAGE, {"d20s": [1, 6], "total": 13}),
        ("tool", [1, 14], LUCKY, {"kind": "check", "d20s": [14], "lucky": True}),
        ("save", [12, 5], DISADVANTAGE, {"kind": "save", "d20s": [12, 5], "disadvantage": True}),
        ("save", [1, 15, 8], DISADVANTAGE | LUCKY, {"d20s": [8, 15]}),
        ("save", [15, 1, 18], DISADVANTAGE | LUCKY, {"total": 21}),
        ("save", [9], ADVANTAGE | DISADVANTAGE, {"d20s": [9], "advantage": True, "disadvantage": True}),
        ("concentration", [9], {"target": 10}, {"kind": "save", "success": True}),
        ("death", [9], {"target": 10}, {"kind": "death_save"}),
    ):
        card = game.ana.roll(type, *dice, **how)
        reported = game.reported(card)
        assert {name: reported.get(name) for name in expected} == expected, (type, dice)
        assert reported["total"] == card.read("roll.total"), (type, dice)
    assert not game.world.written("update", "ChatMessage")
    # The chat has followed all those cards, though each grew after it was posted.
    expect(card.offer("inspire")).to_be_in_viewport(ratio=1)


def test_each_spend_is_copied_to_the_card_and_its_undo_too(game, server_dice):
    for dice, how, spends, added, formula, total in (
        ([11], {}, ["boost", "boost"], [4, 2], "1d20 + 3 + 2d6[Boost]", 20),
        ([4], {}, ["advantage", "boost"], [18, 1], "2d20kh + 3 + 1d6[Boost]", 22),
        ([4], ELVEN, ["advantage"], [2, 9], "3d20kh + 3", 12),
        ([4], LUCKY, ["inspire"], [1, 16], "2d20r1=1kh + 3", 19),
        ([2], RELIABLE, ["advantage"], [7], "2d20min10kh[Reliable Talent] + 3", 13),
        ([17, 4], DISADVANTAGE, ["inspire"], [], "1d20 + 3", 20),
        ([4, 17], ADVANTAGE, ["disadvantage"], [], "1d20 + 3", 7),
        ([15, 1, 18], DISADVANTAGE | LUCKY, ["boost"], [2], "2d20r1=1kl + 3 + 1d6[Boost]", 23),
    ):
        card = game.ana.roll("attack", *dice, **how)
        fell, flavor = game.reported(card)["total"], card.read("message.flavor")
        server_dice(*added)
        entries = [
            game.dm.do(op, roll=card.roll_id, as_=None if op == "disadvantage" else "ana") for op in spends
        ]

        seen = card.seen_by(game.ben)
        expect(seen.formula).to_have_text(formula)
        # The dice on the card add up to its total, with one d20 counted.
        assert seen.read("[roll.total, roll._evaluateTotal()]") == [total, total], formula
        assert seen.read("roll.terms[0].results.filter((each) => each.active).length") == 1
        suffix = " (Advantage)" if "kh" in formula else " (Disadvantage)" if "kl" in formula else ""
        assert seen.read("message.flavor") == "Longsword - Attack Roll" + suffix

        for entry in reversed(entries):
            game.dm.do("undo", entry=entry["seq"])
        game.ben.wait_for(
            "!Object.keys(game.messages.get(arg).rolls[0].options.tokenflip.amended.shown.spends).length",
            card.id,
        )
        assert seen.read("[roll.total, roll._evaluateTotal(), message.flavor]") == [fell, fell, flavor]


@both_versions
def test_a_declared_spend_and_a_burden_land_before_the_card_is_posted(game, server_dice):
    server_dice(20)
    card = game.ana.be_patient().roll_declaring("advantage", "attack", 7)
    assert game.ana.run("return (await underWay).roll.isCritical")
    expect(card.element.locator(".flavor-text")).to_contain_text("(Advantage)")
    # The table had this roll before Foundry had its card.
    expect(card.seen_by(game.gm).offer("disadvantage")).to_be_visible()

    game.ana.send("alter_scene", cause="unusual", effect="random", burden=["ben"])
    game.dm.do("approve", proposal=next(iter(game.view["proposals"])))
    game.ben.catch_up()
    server_dice(3)
    save = game.ben.be_patient().act("rollDeathSave", 20, actor="Actor.thorn")
    expect(save.element).to_contain_text("Burden")
    assert game.dying("Actor.thorn") == {"hp": 0, "success": 0, "failure": 1}
    assert not [write for write in game.world.written("update", "ChatMessage") if "rolls" in write["data"]]


def test_an_armed_spend_waits_for_its_kind_of_roll_and_is_used_once(game, server_dice):
    arming = game.ana.be_patient().tab("Next roll")
    expect(arming.get_by_label("For my next")).to_have_value("attack")
    arming.locator("input[data-op=boost]").first.check()
    expect(game.ana.tray.get_by_text("Armed for your next")).to_be_visible()
    server_dice(4, 5, 6)
    assert [game.ana.roll(type, 10).read("roll.total") for type in ("skill", "attack", "attack")] == [
        13,
        17,
        13,
    ]
    expect(game.ana.tray.get_by_text("Armed for your next")).to_be_hidden()

    arming.get_by_label("For my next").select_option("initiative")
    arming.locator("input[data-op=boost]").first.check()
    expect(game.ana.act("rollInitiative", 10).total).to_have_text("17.14")

    game.ana.begin("rollInitiative", {"dialog": True}, dice=[10])
    game.ana.tick("boost")
    expect(game.ana.confirm().total).to_have_text("18.14")
    assert game.world.documents["Combat.ambush.Combatant.robin"]["initiative"] == 18.14


def test_a_declared_spend_that_cannot_be_paid_says_why(game):
    game.ana.begin("roll", "attack", {"dialog": True}, dice=[11])
    game.ana.tick("boost")
    unfolded(game.ana.dialog).get_by_role("textbox").press("Enter")  # It must not roll with Advantage.
    game.dm.do("adjust_pool", players=-3)
    card = game.ana.confirm()
    expect(card.element).to_contain_text(game.reported(card)["unpaid"][0])
    expect(card.total).to_have_text("14")


@both_versions
def test_a_paid_success_hits_without_a_critical_and_keeps_the_ac_secret(game):
    card = game.ana.roll("attack", 1, target=18)
    game.reported(card)
    game.dm.do("set_target", roll=card.roll_id, target=173)
    # With its author gone, the card is written from a GM's view, which holds the hidden target.
    game.ana.page.close()
    seen = card.seen_by(game.gm)
    game.dm.do("succeed", roll=seen.roll_id, as_="ana")

    expect(seen.element.locator("li.target.hit, target-pill[data-hit]")).to_be_visible()
    assert seen.read("[roll.isSuccess, roll.isFumble, roll.isCritical, roll.total]") == [
        True,
        False,
        False,
        4,
    ]
    assert "target" not in seen.read("roll.options.tokenflip.amended.shown")


@both_versions
def test_damage_resolves_the_attack_on_its_own_usage_card(game):
    usages = [game.ana.act("use"), game.ana.act("use")]
    first, second = (game.ana.roll("attack", 11, origin=usage.id) for usage in usages)
    game.reported(second)
    game.ana.catch_up().act("rollDamage", origin=usages[0].id)
    game.eventually(lambda: not game.reported(first)["open"])
    expect(first.offer("boost")).to_have_count(0)
    assert game.reported(second)["open"]


@version_6
def test_a_summarised_save_takes_spends_until_concentration_is_broken(game, server_dice):
    usage = game.gm.act("use", actor="Actor.goblin").seen_by(game.ana)
    save = game.ana.roll("concentration", 3, origin=usage.id, target=10)
    expect(save.element).to_be_hidden()
    server_dice(5)
    usage.spend("inspire")
    expect(usage.total).to_have_text("8")

    game.ana.update(f"ChatMessage.{save.id}", {"system.outcome": "broken"})
    expect(usage.element).to_contain_text("has been acted on")
    game.eventually(lambda: not game.reported(save)["open"])


def test_a_roll_belongs_to_whoever_plays_the_actor(empty_game, server_dice):
    game, robin = empty_game, empty_game.world.documents["Actor.robin"]
    game.world.documents |= {
        "Actor.owl": robin | {"name": "Owl", "type": "npc"},
        "Actor.bear": robin | {"flags": {"dnd5e": {"isPolymorphed": True, "originalActor": "robin"}}},
        "Token.robin": {"name": "Robin"},
        "Token.robin.Actor.robin": copy.deepcopy(robin),
    }
    game.begin()
    for user, actor, expected in (
        (game.ana, "Actor.bear", ("ana", None, "Longsword")),
        (game.ana, "Token.robin.Actor.robin", ("ana", None, "Longsword")),
        (game.ana, "Actor.owl", ("ana", True, "Owl: Longsword")),
        (game.gm, "Actor.owl", ("ana", True, "Owl: Longsword")),
        (game.gm, "Token.one.Actor.goblin", (None, None, "Goblin 1: Longsword")),
        (game.gm, "Actor.robin", ("ana", None, "Longsword")),
    ):
        card = user.roll("attack", 11, actor=actor)
        assert tuple(map(game.reported(card).get, ("player", "companion", "label"))) == expected, actor

    card.unfold().get_by_label("Playing as").select_option("ana")
    server_dice(2)
    card.spend("boost")
    expect(card.total).to_have_text("16")
    assert game.view["pool"] == {"players": 2, "dm": 4}

    save = game.ana.act("rollDeathSave", 4, actor="Token.robin.Actor.robin")
    save.spend("succeed")
    game.eventually(lambda: save.read("roll.isSuccess"))
    deaths = [
        game.world.documents[uuid]["system"]["attributes"]["death"]
        for uuid in ("Token.robin.Actor.robin", "Actor.robin")
    ]
    assert deaths == [{"success": 1, "failure": 0}, {"success": 0, "failure": 0}]


def test_what_foundry_hides_is_hidden_at_the_table(game):
    private = {"message": {"rollMode": "gmroll"}}
    game.ana.roll("skill", 11, message={"rollMode": "selfroll"})
    game.gm.roll("skill", 11, actor="Actor.goblin", message={"create": False})
    cards = [
        game.gm.roll("skill", 11, actor="Actor.robin", **private),
        game.gm.roll("skill", 11, actor="Actor.goblin", **private),
        game.gm.act("rollInitiative", 11, actor="Token.one.Actor.goblin", rollMode="gmroll"),
        game.ana.roll("attack", 11, target=15),
    ]
    assert [game.reported(card).get("visibility") for card in cards] == ["blind", "private", "private", None]
    assert len(game.view["rolls"]) == len(cards)
    assert not game.reported(cards[-1]).get("target_visible")

    game.gm.run("await game.settings.set('dnd5e', 'attackRollVisibility', 'all')")
    assert game.reported(game.gm.roll("attack", 11, actor="Actor.goblin", target=15))["target_visible"]


def test_a_blind_death_save_is_counted_again_by_the_gm(game, server_dice):
    game.ana.begin("rollDeathSave", {"dialog": True}, dice=[1])
    game.ana.dialog.get_by_label("Roll Mode").select_option("blindroll")
    game.ana.tick("inspire")
    server_dice(20)
    expect(game.ana.confirm().seen_by(game.gm).total).to_have_text("20")
    assert game.dying() == {"hp": 1, "success": 0, "failure": 0}


def test_spends_go_off_once_something_else_has_acted_on_the_roll(empty_game, server_dice):
    game = empty_game
    game.world.modules += ["midi-qol", "lib-wrapper"]
    game.begin()
    server_dice(4)
    declared = game.ana.be_patient().roll_declaring("boost", "attack", 11, workflow={"id": "strike"})
    expect(declared.total).to_have_text("18")
    on_midis_card = game.ana.roll("save", 11, message={"data.flags.midi-qol": {"type": 1}})
    healed = game.ana.act("rollDeathSave", 4)
    game.ana.update("Actor.robin", {"system.attributes.hp.value": 5})
    edited = game.ana.roll("attack", 11)
    edited.read("message.update({rolls: [JSON.stringify({...roll.toJSON(), total: 19})]}).then(Boolean)")

    for card in (declared, on_midis_card, healed, edited):
        game.eventually(lambda card=card: not game.reported(card)["open"])
        expect(card.offer("boost")).to_have_count(0)
    for card, why in ((declared, "Midi-QOL"), (on_midis_card, "Midi-QOL"), (edited, "has changed it")):
        expect(card.element).to_contain_text(why)


def test_a_card_keeps_its_record_after_the_table_has_forgotten_the_roll(game, server_dice):
    card = game.ana.roll("attack", 11)
    card.unfold().get_by_role("textbox").fill("Sand in his eyes")
    server_dice(4)
    card.spend("boost")
    expect(card.total).to_have_text("18")
    game.dm.do("resolve_roll", roll=card.roll_id)
    for number in range(50):
        game.dm.do("report_roll", roll=f"filler-{number}", kind="check")
    assert card.roll_id not in game.view["rolls"]

    record = card.seen_by(game.ben.reload()).element.locator(".tokenflip-record")
    expect(record).to_contain_text(re.compile("Boost.*4.*(Ana|Robin).*Sand in his eyes"))


def test_with_a_silent_server_a_held_roll_goes_on_and_is_amended_late(relayed_game, server_dice):
    game = relayed_game
    game.ana.begin("roll", "attack", {"dialog": True}, dice=[11])
    game.ana.tick("boost")
    game.relay.upstream.clear()
    # Only timers of up to 1.5 s still fire, so a longer hold would never end.
    game.ana.run(
        "window.running = setTimeout; window.setTimeout = (run, ms = 0) => ms <= 1500 && running(run, ms)"
    )
    card = game.ana.confirm()
    expect(card.total).to_have_text("14")
    game.ana.run("window.setTimeout = running")

    server_dice(4)
    game.relay.upstream.set()
    expect(card.total).to_have_text("18")


def test_with_the_server_down_a_roll_goes_through_at_once_and_unchanged(windows, start_server):
    server = start_server()
    with World() as world:
        game = Game(windows, world, server.create_table()).begin()
        game.ana.begin("roll", "attack", {"dialog": True}, dice=[11])
        game.ana.tick("boost")
        server.kill()
        expect(game.ana.tray.locator(".tokenflip-status")).to_have_attribute("data-state", "offline")
        game.ana.run("window.setTimeout = () => 0")
        card = game.ana.confirm()
        expect(card.total).to_have_text("14")
        expect(game.ana.notifications).to_contain_text("nothing was spent")
        expect(game.ben.reload().roll("attack", 5).total).to_have_text("8")

        server.start()
        expect(game.ben.online().roll("attack", 5).offer("boost")).to_be_visible()
        game.close()


def test_the_chat_follows_cards_that_grow_in_the_same_frame(game):
    cards = [game.ana.roll("attack", 11) for _ in range(4)]
    for card in cards:
        expect(card.offer("boost")).to_be_attached()
    last = cards[-1].offer("boost")
    last.evaluate(
        """(button) => {
            const log = button.closest(".chat-scroll");
            log.scrollTop = log.scrollHeight;
            log.style.overflowAnchor = "none";
            for (const panel of log.querySelectorAll(".tokenflip-card")) {
                panel.prepend(Object.assign(document.createElement("div"), { style: "height: 200px" }));
            }
        }"""
    )
    expect(last).to_be_in_viewport(ratio=1)
