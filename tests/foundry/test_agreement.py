"""Nobody pays for nothing, and the table never disagrees with Foundry."""

import copy

from playwright.sync_api import expect

from tests.foundry.game import both_versions, version_6
from tests.foundry.world import linked_token

ROBIN = "Combat.ambush.Combatant.robin"


def edited(change):
    """JavaScript that changes `data`, a card's roll as JSON, as another module would."""
    return f"""(async (data) => {{
        {change};
        await message.update({{rolls: [JSON.stringify(data)]}});
    }})(JSON.parse(JSON.stringify(roll)))"""


@version_6
def test_a_bought_save_halves_the_damage_until_it_is_applied(empty_game, server_dice):
    game = empty_game
    game.world.documents |= linked_token("Robin") | linked_token("Thorn")
    game.begin()
    spell = game.gm.act("use", actor="Actor.goblin", type="save")
    saves = [user.sees(spell).roll("save", 8, origin=spell.id, target=14) for user in (game.ana, game.ben)]
    damage = game.gm.sees(*saves).act("rollDamage", 8, actor="Actor.goblin", origin=spell.id)
    expect(damage.damage_tray).to_have_text("Robin takes 8, Thorn takes 8")

    spell.seen_by(game.ana).spend("succeed")
    for user in game.users:
        expect(damage.seen_by(user).damage_tray).to_have_text("Robin takes 4, Thorn takes 8")
    game.dm.do("undo", entry=game.entries("succeed")[0]["seq"])
    expect(damage.damage_tray).to_have_text("Robin takes 8, Thorn takes 8")
    server_dice(15)
    game.dm.do("inspire", roll=saves[0].roll_id, as_="ana")
    expect(spell.total).to_have_text(["18", "11"])

    covered = game.ana.roll("attack", 9, target=None)
    game.reported(covered)
    assert "total cover" in game.locked(covered.roll_id)

    game.gm.act("applyDamage", actor="Actor.thorn", origin=damage.id)
    assert "applied" in game.locked(saves[1].roll_id)
    assert game.reported(saves[0])["open"]

    # Deleting a spell's card deletes the saves that it summarises.
    id = saves[0].roll_id
    spell.delete()
    assert "deleted" in game.locked(id)
    assert not game.entries("undo")[1:]


@both_versions
def test_a_group_check_shows_a_boost(game, server_dice):
    request = game.gm.act(
        "requestSkill", actor="Actor.goblin", members=["Actor.robin"], skill="ste", target=12
    )
    check = game.ana.sees(request).act("answerRequest", 6, request=request.id)
    expect(request.element).to_contain_text("9 failure")
    server_dice(6)
    check.spend("boost")
    for user in game.users:
        expect(request.seen_by(user).element).to_contain_text("15 success")


@version_6
def test_tokens_that_share_initiative_move_together(empty_game, server_dice):
    game, documents = empty_game, empty_game.world.documents
    for name, disposition in (("two", -1), ("turncoat", 1)):
        documents[f"Token.{name}"] = {"name": name, "disposition": disposition}
        documents[f"Token.{name}.Actor.goblin"] = copy.deepcopy(documents["Actor.goblin"])
        documents[f"Combat.ambush.Combatant.{name}"] = {"actorUuid": f"Token.{name}.Actor.goblin"}
    game.begin()
    for user, actor in ((game.ana, None), (game.gm, "Token.turncoat.Actor.goblin")):
        user.act("rollInitiative", 11, actor=actor)
    card = game.gm.act("rollInitiative", 11, actor="Token.one.Actor.goblin", alongside=["two"])

    server_dice(5)
    card.spend("boost")
    expect(card.total).to_have_text("18.14")
    order = {
        name: documents[f"Combat.ambush.Combatant.{name}"]["initiative"]
        for name in ("one", "two", "turncoat", "robin")
    }
    assert order == {"one": 18.14, "two": 18.14, "turncoat": 13.14, "robin": 13.14}


@both_versions
def test_a_paid_death_save_takes_back_the_death(game, dnd5e):
    def is_dead():
        if dnd5e == "5.3":
            return any(line.get("content") == "Robin: death" for line in game.world.under("ChatMessage"))
        return bool(game.world.under("Actor.robin.ActiveEffect"))

    if dnd5e == "6.0":
        game.gm.set("dnd5e", "autoApplyDowned", "all")
    game.ana.update("Actor.robin", {"system.attributes.death.failure": 2})
    save = game.ana.act("rollDeathSave", 4)
    game.eventually(is_dead)
    game.ana.update(ROBIN, {"defeated": True})  # As Midi-QOL does.
    save.spend("succeed")
    game.eventually(lambda: save.read("roll.isSuccess"))
    assert game.dying() == {"hp": 0, "success": 1, "failure": 2}
    assert not is_dead()
    assert not game.world.documents[ROBIN]["defeated"]

    if dnd5e == "6.0":
        game.dm.do("undo", entry=game.entries("succeed")[0]["seq"])
        game.eventually(is_dead)
        # An effect may change how many saves it takes.
        changes = {"success": 2, "threshold": {"success": 4, "failure": 5}}
        game.ben.update("Actor.thorn", {"system.attributes.death": changes})
        save = game.ben.act("rollDeathSave", 4)
        save.spend("succeed")
        game.eventually(lambda: save.read("roll.isSuccess"))
        assert game.dying("Actor.thorn") == {"hp": 0, "success": 3, "failure": 0}


def test_the_table_judges_a_roll_by_the_cards_own_terms(game, server_dice):
    for type, die, target, options, success in (
        ("death", 12, 15, {}, False),
        ("death", 8, 5, {}, True),
        ("attack", 20, 19, {"maximum": 15}, False),
        ("attack", 1, 12, {"minimum": 10}, True),
        ("attack", 3, 5, {"criticalFailure": 3}, False),
        ("attack", 1, 4, {"criticalFailure": 0}, True),
        ("attack", 18, 30, {"criticalSuccess": 18}, True),
        ("attack", 20, 30, {"criticalSuccess": 21}, False),
        ("save", 18, 14, {"maximum": 10}, False),
        ("save", 10, "13.5", {}, False),
    ):
        parts = [] if type == "death" else ["3"]
        card = game.ana.roll(type, die, target=target, options=options, parts=parts)
        hits = "roll.isCritical || (roll.isSuccess && !roll.isFumble)"
        assert card.read(hits if type == "attack" else "roll.isSuccess") == success, (type, options)
        reported = game.reported(card)
        assert (reported["success"], reported["total"]) == (success, card.read("roll.total")), (type, options)

    capped = game.ana.roll("attack", 4, options={"maximum": 15})
    server_dice(20)
    capped.spend("advantage")
    expect(capped.total).to_have_text("18")
    assert capped.read("[roll._evaluateTotal(), roll.isCritical]") == [18, False]

    # Lucky rerolls once for the whole roll.
    lucky = game.ana.roll("attack", 1, 7, halflingLucky=True)
    server_dice(1, 19)
    lucky.spend("advantage")
    expect(lucky.formula).to_have_text("2d20r1=1kh + 3")
    assert lucky.faces == [1, 7, 1]

    # No d20 could change these, and the table has no way to say so.
    for options in ({"minimum": 20}, {"maximum": 1}, {"minimum": 15, "maximum": 10}):
        expect(game.ana.roll("attack", 9, options=options).element).to_contain_text("does not know")


@both_versions
def test_the_card_follows_a_target_that_the_dm_sets(game, server_dice):
    card = game.ana.roll("attack", 11, target=12)
    seen = card.seen_by(game.gm)
    game.reported(card)
    expect(seen.hit).to_be_visible()
    entry = game.dm.do("set_target", roll=card.roll_id, target=173)
    expect(seen.miss).to_be_visible()
    server_dice(4)
    card.spend("boost")
    expect(seen.total).to_have_text("18")
    assert not seen.read("roll.isSuccess")
    assert seen.read("[roll.options.target, roll.options.tokenflip.amended.retargeted]") == [19, 19]
    game.dm.do("undo", entry=entry["seq"])
    expect(seen.hit).to_be_visible()
    assert seen.read("roll.options.target") == 12

    save = game.ana.act("rollDeathSave", 12)
    game.reported(save)
    game.dm.do("set_target", roll=save.roll_id, target=15, target_visible=True)
    game.eventually(lambda: save.read("roll.options.target") == 15)
    assert game.dying() == {"hp": 0, "success": 0, "failure": 1}


def test_a_roll_that_foundry_no_longer_follows_is_locked_for_every_device(game):
    second_d20 = "data.terms[0].results.push({result: 4, active: false, discarded: true})"
    other_roll = "JSON.stringify({...roll.toJSON(), options: {configured: true}})"
    for change, why in (
        (edited(second_d20), "changed"),
        (edited("data.terms[0].results[0].result = 10; data.terms[2].number = 4"), "changed"),
        (edited("data.options.target = 20"), "changed"),
        (edited("data.terms[0].options.criticalSuccess = 11"), "changed"),
        (edited("data.options.tokenflip = undefined"), "changed"),
        ("message.update({rolls: []})", "changed"),
        (f"message.update({{rolls: [{other_roll}, JSON.stringify(roll)]}})", "changed"),
        ("message.update({content: '<b>Automatic miss</b>'})", "changed"),
        ("message.update({'flags.dnd5e.roll.forceSuccess': true})", "acted on"),
        ("message.delete()", "deleted"),
    ):
        card = game.ana.roll("attack", 11, target=15)
        id = card.roll_id
        game.reported(card)
        card.seen_by(game.gm.sees(card)).read(f"void await {change}")
        assert why in game.locked(id), change

    # A closed roll too, or the DM could reopen it from the page.
    save = game.ana.act("rollDeathSave", 4)
    id = save.roll_id
    game.reported(save)
    game.dm.do("resolve_roll", roll=id)
    save.seen_by(game.gm.sees(save)).delete()
    assert "deleted" in game.locked(id)

    initiative = game.ana.act("rollInitiative", 9)
    game.reported(initiative)
    game.gm.update(ROBIN, {"initiative": 30})
    assert "combat order" in game.locked(initiative.roll_id)

    concentration, other = game.ana.roll("concentration", 2, target=10), game.ana.roll("save", 2, target=10)
    game.reported(other)
    game.gm.sees(other).catch_up().act("endConcentration", actor="Actor.robin")
    assert "acted on" in game.locked(concentration.roll_id)
    assert game.reported(other)["open"]

    harmless = game.ana.roll("attack", 11)
    harmless.read("void await message.update({flavor: 'Renamed', 'flags.other.seen': true})")
    assert game.view["pool"] == {"players": 3, "dm": 3}
    harmless.read(edited("delete data.options.tokenflip.digest"))  # As version 0.1.0 stamped it.
    harmless.spend("boost")
    harmless.shows_spends(1)


def test_a_held_roll_that_gets_no_card_is_locked(game, server_dice):
    server_dice(4)
    game.ana.be_patient().roll_declaring("boost", "attack", 11, message={"create": False})
    assert game.ana.run("return (await underWay).roll.total") == 18
    [id] = game.view["rolls"]
    assert "no card" in game.locked(id)

    # Its roller cannot see a blind roll's dice, so they would reach nothing.
    game.ana.roll_declaring("boost", "skill", 11, message={"create": False, "rollMode": "blindroll"})
    expect(game.ana.notifications).to_contain_text("nothing was spent")

    game.ana.run("Hooks.once('preCreateChatMessage', () => false)")
    game.ana.clock.install()
    game.ana.roll_declaring("boost", "attack", 11)
    game.eventually(lambda: len(game.ana.view["rolls"]) == 2)
    game.ana.clock.fast_forward(16_000)
    [_, vetoed] = game.view["rolls"]
    assert "no card" in game.locked(vetoed)

    # The roller's browser closed before it could post the card.
    game.gm.clock.install()
    abandoned = vetoed.partition(":")[0] + ":abandoned"
    for id in ("from-a-phone", abandoned):
        game.dm.do("report_roll", roll=id, kind="attack", d20s=[5], as_="ben")
    game.dm.do("boost", roll=abandoned, as_="ben")
    game.gm.catch_up().clock.fast_forward(61_000)
    assert "no card" in game.locked(abandoned)
    game.eventually(lambda: not game.view["rolls"][abandoned]["spends"])
    assert game.view["rolls"]["from-a-phone"]["open"]

    # Its card was deleted with nobody connected, and the DM reopens it from the page.
    forgotten = abandoned + "-long-ago"
    game.dm.do("report_roll", roll=forgotten, kind="attack", d20s=[5], as_="ben")
    game.dm.do("resolve_roll", roll=forgotten)
    game.dm.do("reopen_roll", roll=forgotten)
    assert "deleted" in game.locked(forgotten)


def test_a_spend_that_crosses_with_the_lock_is_undone(relayed_game, server_dice):
    game = relayed_game
    card, save = game.ana.roll("attack", 11), game.ana.act("rollDeathSave", 4)
    ids = [card.roll_id, save.roll_id]
    server_dice(2, 6)
    card.spend("boost")
    expect(card.seen_by(game.gm).total).to_have_text("16")

    # Foundry's browsers are cut off from the table, and a phone is not.
    game.relay.upstream.clear()
    game.relay.downstream.clear()
    card.read(edited("data.total = 30"))
    save.seen_by(game.gm.sees(save)).delete()
    game.ana.wait_for("!game.messages.has(arg)", save.id)
    game.phone("ana").do("boost", roll=ids[0])
    game.phone("ana").do("succeed", roll=ids[1])
    game.relay.downstream.set()
    game.relay.upstream.set()

    game.eventually(lambda: len(game.entries("undo")) == 2)
    view = game.view
    assert view["pool"] == {"players": 2, "dm": 4}
    assert view["players"]["ana"]["inspiration"] == 4
    assert [(view["rolls"][id]["total"], len(view["rolls"][id]["spends"])) for id in ids] == [(16, 1), (4, 0)]
    assert game.dying() == {"hp": 0, "success": 0, "failure": 1}
    expect(game.ana.notifications).to_contain_text("gives it back")

    # The spend reached the card too late for the browser that locked the roll to see it.
    for tokens_left in (True, False):
        card = game.ana.roll("attack", 11)
        card.spend("boost")
        card.seen_by(game.gm.sees(card)).shows_spends(1)
        if not tokens_left:
            game.dm.do("adjust_pool", dm=-game.view["pool"]["dm"])
        game.dm.do("lock_roll", roll=card.roll_id, why="Its damage has been applied.", shown=[])
        if tokens_left:
            expect(card.total).to_have_text("14")
    expect(game.gm.notifications).to_contain_text("could not be undone")


def test_what_is_answered_too_late_for_a_roll_with_no_card_is_given_back(relayed_game, server_dice):
    game, ana = relayed_game, relayed_game.ana
    game.dm.do("adjust_pool", players=-1)
    game.ben.send("alter_scene", cause="unusual", effect="random", burden=["ana"])
    game.dm.do("approve", proposal=next(iter(game.view["proposals"])))
    game.dm.do("adjust_pool", players=1)
    pool = game.view["pool"]

    def is_as_it_fell():
        view = game.view
        *_, roll = view["rolls"].values()
        return (roll["d20s"], roll["total"], view["pool"], view["players"]["ana"]["burdens"]) == (
            [11],
            14,
            pool,
            1,
        )

    for count, declared in enumerate(([], ["boost"]), 1):
        ana.catch_up().begin("roll", "attack", {"dialog": True, "message": {"create": False}}, dice=[11])
        for op in declared:
            ana.tick(op)
        game.relay.downstream.clear()
        server_dice(2, 6)
        ana.confirm()
        assert ana.run("return (await underWay).roll.total") == 14
        game.eventually(lambda count=count: len(game.view["rolls"]) == count)
        assert game.view["players"]["ana"]["burdens"] == 0
        game.relay.downstream.set()
        game.eventually(is_as_it_fell)

    # One that is answered in time is borne.
    server_dice(2)
    ana.catch_up().be_patient().roll("attack", 11, message={"create": False})
    assert ana.run("return (await underWay).roll.total") == 5
    ana.send("claim", reason="flaw")
    assert game.view["players"]["ana"]["burdens"] == 0


def test_visibility_follows_the_card(game, server_dice):
    def seen_at_the_table(card):
        return [user.id for user in game.users if card.roll_id in user.catch_up().view["rolls"]]

    def becomes(card, visibility):
        game.eventually(lambda: game.reported(card).get("visibility", "public") == visibility)

    card = game.ana.roll("attack", 11)
    game.reported(card)
    for changes, visibility, seers in (
        ({"whisper": ["gm"]}, "private", ["gm", "ana"]),
        ({"blind": True}, "blind", ["gm"]),
        ({"whisper": [], "blind": False}, "public", ["gm", "ana", "ben"]),
    ):
        game.gm.sees(card).update(f"ChatMessage.{card.id}", changes)
        becomes(card, visibility)
        assert seen_at_the_table(card) == seers

    secret = game.gm.roll("attack", 20, actor="Actor.goblin", message={"rollMode": "gmroll"})
    becomes(secret, "private")
    game.gm.update(f"ChatMessage.{secret.id}", {"whisper": []})
    server_dice(2)
    secret.seen_by(game.ben).spend("disadvantage")
    expect(secret.total).to_have_text("5")

    game.ana.run(
        "Hooks.once('preCreateChatMessage', (card) => card.updateSource({whisper: ['gm'], blind: true}))"
    )
    becomes(game.ana.roll_declaring("boost", "skill", 11), "blind")

    own = game.ana.roll("skill", 11, message={"rollMode": "selfroll"})
    assert own.roll_id not in game.view["rolls"]
    game.ana.update(f"ChatMessage.{own.id}", {"whisper": []})
    becomes(own, "public")


def test_the_result_waits_for_dice_so_nice(game, server_dice):
    card = game.ana.roll("attack", 11)
    game.reported(card)
    for user in game.users:
        user.sees(card).catch_up().clock.install()
        user.run("game.dice3d.showForRoll = () => new Promise((land) => (window.land = land))")
    card.ready("boost")
    for user in game.users:
        user.stop_time()
    server_dice(4)
    game.phone("ana").do("boost", roll=card.roll_id)

    for user in game.users:
        user.eventually("window.land")
        assert user.view["pool"] == {"players": 3, "dm": 3}
        assert "Boost" not in "".join(card.seen_by(user).record.all_inner_texts())
    assert not game.world.written("update", "ChatMessage")

    # The card's author amends it when her own die lands, and the others do not see that until theirs has.
    game.ana.run("land()")
    for user in (game.gm, game.ben):
        user.eventually(f"game.messages.get('{card.id}').rolls[0].total === 18")
        assert card.seen_by(user).total.is_hidden()

    # A die that never lands holds nothing up for long.
    for user in game.users:
        user.clock.run_for(0 if user is game.ana else 4000)
        expect(card.seen_by(user).total).to_have_text("18")
        expect(card.seen_by(user).total).to_be_visible()
        assert user.view["pool"] == {"players": 2, "dm": 4}
