"""A card draws a table's own spends from their dice alone."""

from playwright.sync_api import expect


def add_spend(game, name, effect, **fields):
    fields = {"currency": "tokens", "price": 1, "who": "both"} | fields
    game.dm.do("set_spend", name=name, effect=effect, **fields)
    return next(id for id, spend in game.view["spends"].items() if spend["name"] == name)


def test_a_player_buys_a_second_chance_on_the_card(game, server_dice):
    add_spend(game, "Second chance", "reroll")
    card = game.ana.catch_up().roll("attack", 4, target=15)
    server_dice(17)
    card.spend_named("Second chance")

    seen = card.seen_by(game.gm)
    expect(seen.total).to_have_text("20")
    expect(seen.hit).to_be_visible()
    expect(seen.record).to_contain_text("Second chance")
    assert seen.faces == [4, 17]
    assert game.view["pool"] == {"players": 2, "dm": 4}
    for user in game.users:
        assert user.catch_up().animations == [{"formula": "1d20", "total": 17, "synchronize": False}]


def test_any_dice_are_drawn_thrown_and_taken_off_again(game, server_dice):
    game.dm.do("adjust_pool", players=10, dm=10)
    game.dm.do("configure", settings={"boost_die": 8})
    commands = {
        name: {"op": "spend", "spend": add_spend(game, name, effect, **fields), "as_": by}
        for name, effect, by, fields in (
            ("Heroic [x] @luck", "add", "ana", {"amount": "2d10"}),
            ("Edge", "add", "ana", {"amount": "2"}),
            ("Jinx", "subtract", None, {"amount": "1d4"}),
            ("Snag", "subtract", None, {"amount": "3"}),
            ("Again", "reroll", "ana", {}),
            ("Best", "reroll_best", "ana", {}),
        )
    } | {op: {"op": op, "as_": "ana"} for op in ("boost", "advantage")}

    for dice, how, spends, added, formula, faces, total, thrown in (
        ([5], {}, ["Heroic [x] @luck", "Edge", "boost"], [10, 1, 8],
         "1d20 + 3 + 2d10[Heroic x luck] + 2[Edge] + 1d8[Boost]", [5], 29, ["2d10", "1d8"]),
        ([15], {}, ["Jinx", "Snag"], [4], "1d20 + 3 - 1d4[Jinx] - 3[Snag]", [15], 11, ["1d4"]),
        ([5], {}, ["Again", "Again"], [2, 5], "1d20 + 3", [5, 2, 5], 8, ["1d20", "1d20"]),
        ([9], {}, ["Best"], [3], "1d20 + 3", [9, 3], 12, ["1d20"]),
        ([12, 3], {"disadvantage": True}, ["Again"], [19], "2d20kl + 3", [12, 3, 19], 15, ["1d20"]),
        ([3], {"options": {"minimum": 8}}, ["advantage", "Again"], [9, 14], "2d20min8kh + 3", [3, 9, 14], 17,
         ["1d20", "1d20"]),
        ([6], {"halflingLucky": True}, ["Again"], [1, 13], "1d20r1=1 + 3", [6, 1, 13], 16, ["1d20"]),
    ):  # fmt: skip
        card = game.ana.roll("attack", *dice, **how)
        fell, seen = game.reported(card)["total"], card.seen_by(game.ben.sees(card))
        game.ben.run("standin.animations.length = 0")
        server_dice(*added)
        entries = [game.dm.do(**commands[name], roll=card.roll_id) for name in spends]

        seen.shows_spends(len(spends))
        assert seen.read("[roll.formula, roll.total, roll._evaluateTotal()]") == [formula, total, total]
        assert sorted(seen.faces) == sorted(faces), spends
        assert [each["formula"] for each in game.ben.catch_up().animations] == thrown

        for entry in reversed(entries):
            game.dm.do("undo", entry=entry["seq"])
        seen.shows_spends(0)
        assert seen.read("[roll.total, roll._evaluateTotal(), roll.terms.length]") == [fell, fell, 3]
        assert seen.faces == dice
