"""Values as people type them."""

import pytest

from tests.rules.game import refused
from tokenflip_rules import parse

NOLAN = {"op": "set_npc", "npc": "nolan", "name": "Nolan", "tier": 1, "reaction": "hostile"}
ROLL = {"op": "report_roll", "roll": "r", "kind": "check"}
PLAN = {"op": "plan", "item": "silk rope", "npc": "Meepo"}


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        (NOLAN, {"reaction": "Hostile"}),
        (NOLAN | {"reaction": "intense_positive"}, {"reaction": " intense (positive) "}),
        (NOLAN, {"op": "Set NPC", "npc": " nolan", "name": "Nolan\n", "bond": " "}),
        (ROLL | {"kind": "death_save"}, {"kind": "Death Save", "visibility": None}),
        (ROLL | {"declared": [{"op": "boost"}]}, {"declared": [{"op": " BOOST "}]}),
        (PLAN, {"item": "silk\r\nrope"}),
        (PLAN | {"story": "One.\n\nTwo."}, {"story": "One.\r\n\r\nTwo."}),
    ],
)
def test_case_spaces_and_line_ends_make_no_difference(clean, typed):
    assert parse(clean | typed) == parse(clean)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (
            NOLAN | {"reaction": "angry"},
            "Choose intense_negative, hostile, indifferent, friendly or intense_positive.",
        ),
        (NOLAN | {"reaction": 3}, "A word is needed for `reaction`."),
        (
            {"op": "alter_scene", "cause": "odd", "effect": "random"},
            "Choose mundane, unusual or supernatural.",
        ),
        ({"op": "approve", "proposal": "p", "effect": "brief"}, "Choose random, tenuous or lasting."),
        ({"op": "bost"}, "'bost' is not a choice for `op`."),
        (NOLAN | {"teir": 1}, "'teir' is not a choice for a field's name."),
        (NOLAN | {"name": " "}, "“name” is blank."),
        (NOLAN | {"tier": 5}, "“tier” must be at most 4."),
        (ROLL | {"modifier": -500}, "“modifier” must be at least -100."),
        (NOLAN | {"name": "n" * 201}, "“name” must be at most 200 characters."),
        (NOLAN | {"name": 7}, "`name` is not valid: expected `str"),
        ({"op": "plan"}, "Add `item` and `npc`."),
        (ROLL | {"d20s": [21]}, "“d20” must be at most 20."),
        (ROLL | {"d20s": [1] * 11}, "“d20” takes at most 10."),
        ({"op": "approve", "proposal": "p", "challenge": 200}, "“challenge” must be at most 100."),
        ([], "expected `object`"),
    ],
)
def test_what_cannot_be_read_is_named_and_choices_come_in_the_games_order(typed, message):
    with refused("invalid", message):
        parse(typed)


def test_settings_and_prices_are_read_the_same_way(game):
    game.dm.configure(settings={"Level Cap": False, "Prices": {" Plan (magic) ": 3}})
    assert (game.table.settings.level_cap, game.table.settings.prices["plan_magic"]) == (False, 3)
    with refused("invalid", "level_cap"):
        game.set(capped=False)
    with refused("invalid", "plan_magic"):
        game.set(prices={"magic": 3})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"prices": {"boost": 101}}, "“Boost, a die” must be at most 100."),
        ({"roll_window": 0}, "“Seconds a roll stays open” must be at least 1."),
        ({"prices": {"boost": 1.5}}, "“Boost, a die” needs a whole number."),
        ({"roll_window": None}, "“Seconds a roll stays open” needs a whole number."),
        ({"reasons": [{"name": "Pie", "points": 500}]}, "reasons points” must be at most 100."),
        ({"reasons": [{"name": f"Pie {n}"} for n in range(21)]}, "award reasons” takes at most 20."),
        ({"boost_die": 7}, "for “Boost die”. Choose 4, 6, 8, 10, 12 or 20."),
        ({"off": ["bost"]}, "'bost' is not a choice for an option to turn off."),
        ({"reasons": [{"name": "BOND"}]}, "There is a reason called “bond” already."),
    ],
)
def test_a_wrong_setting_is_named_as_the_screen_names_it(game, settings, message):
    with refused("invalid", message):
        game.set(**settings)


def test_a_reason_is_read_in_any_case_or_else_the_choices_are_named(game):
    assert game.ana.claim(reason=" BOND ").text == "Ana claims 1 Inspiration for playing their bond."
    with refused("invalid", "Choose trait, ideal, bond, flaw or table."):
        game.ana.claim(reason="pie")
