"""Boost, advantage and disadvantage."""

import pytest

from tests.rules.game import refused


def test_boost_adds_a_d6_a_token_several_at_once_or_one_after_another(game):
    game.ana.rolls("check", 5, modifier=2, dc=18, skill="Athletics")
    entry = game.ana.boost(tokens=2, dice=[4, 3])
    assert entry.text == (
        "Ana flips 2 tokens to Boost Robin's check (Athletics): 2d6 adds 4 and 3, "
        "for a total of 14, a failure against 18."
    )
    game.ana.boost(dice=[4])
    assert (game.roll.boosts, game.roll.total, game.roll.success) == ((4, 3, 4), 18, True)
    assert game.pool == (0, 5)


def test_what_the_dm_spends_lands_in_the_players_pool(game):
    game.dm.rolls("attack", 9)
    entry = game.dm.boost(dice=[2])
    assert entry.text == "The DM flips 1 token to Boost their own attack: 1d6 adds 2, for a total of 11."
    assert game.pool == (4, 1)


def test_neither_side_spends_more_than_it_holds(game):
    game.ana.rolls("check", 5)
    with refused("not_enough", "That costs 4 and the players hold 3."):
        game.ana.boost(tokens=4)
    game.dm.rolls("check", 5)
    with refused("not_enough", "That costs 3 and the DM holds 2."):
        game.dm.boost(tokens=3)


def test_advantage_rolls_a_second_die_and_keeps_the_best(game):
    game.ana.rolls("attack", 5, modifier=3)
    assert game.ana.advantage(dice=[17]).text == (
        "Ana flips 1 token for advantage on Robin's attack: "
        "the d20s show 5 and 17, and the 17 counts, for a total of 20."
    )


def test_disadvantage_rolls_a_second_die_and_keeps_the_worst(game):
    game.dm.rolls("attack", 20)
    game.ana.disadvantage(dice=[4])
    assert (game.roll.total, game.roll.critical, game.pool) == (4, False, (2, 3))


@pytest.mark.parametrize(
    ("roller", "spender", "op"),
    [
        ("ana", "bob", "boost"),
        ("ana", "dm", "boost"),
        ("dm", "ana", "advantage"),
        ("ana", "bob", "disadvantage"),
        ("ana", "ana", "disadvantage"),
        ("dm", "dm", "disadvantage"),
    ],
)
def test_help_is_for_your_own_roll_and_disadvantage_for_the_other_sides(game, roller, spender, op):
    getattr(game, roller).rolls("attack", 9)
    with refused("forbidden"):
        getattr(getattr(game, spender), op)()


def test_spend_for_others_opens_a_friends_roll_but_never_the_dms(game):
    game.set(spend_for_others=True)
    game.ana.rolls("attack", 9)
    game.bob.boost(dice=[2])
    assert game.roll.total == 11
    game.dm.rolls("attack", 9)
    with refused("forbidden"):
        game.bob.boost()


@pytest.mark.parametrize("kind", ["save", "death_save"])
def test_tokens_work_on_saving_throws_only_with_tokens_on_saves(game, kind):
    game.ana.rolls(kind, 5)
    for spend in (game.ana.boost, game.ana.advantage, game.dm.disadvantage):
        with refused("forbidden", "Tokens on saves"):
            spend()
    game.set(tokens_on_saves=True)
    game.ana.boost(dice=[6])
    assert game.roll.total == 11


def test_initiative_counts_as_a_check(game):
    game.ana.rolls("initiative", 5, dc=10)
    game.ana.boost(dice=[6])
    assert (game.roll.total, game.roll.target, game.roll.success) == (11, None, None)


def test_a_flag_that_is_set_already_is_not_sold_again(game):
    game.ana.rolls("attack", 9, 5, advantage=True, disadvantage=True)
    with refused("no_effect", "advantage already"):
        game.ana.advantage()
    with refused("no_effect", "disadvantage already"):
        game.dm.disadvantage()


def test_a_die_once_rolled_is_reused_and_never_rolled_again(game):
    game.ana.rolls("attack", 5)
    game.ana.advantage(dice=[17])
    game.dm.disadvantage()
    assert (game.roll.d20s, game.roll.total) == ((5, 17), 5)
    game.ana.gets(1)
    game.ana.inspire()
    assert (game.roll.d20s, game.roll.total) == ((5, 17), 17)


@pytest.mark.parametrize(
    ("op", "kind", "d20s", "roll"),
    [
        ("boost", "attack", [1], {}),
        ("boost", "attack", [20], {}),
        ("boost", "check", [15], {"dc": 15}),
        ("advantage", "check", [20], {}),
        ("advantage", "attack", [19], {"crit_at": 19}),
        ("advantage", "check", [15], {"dc": 15}),
        ("advantage", "check", [9, 4], {}),
        ("advantage", "check", [3, 15], {"disadvantage": True}),
        ("advantage", "check", [8, 3], {"disadvantage": True, "minimum": 10}),
        ("disadvantage", "attack", [1], {}),
        ("disadvantage", "attack", [9], {"dc": 15}),
        ("disadvantage", "attack", [17, 5], {"advantage": True}),
        ("disadvantage", "check", [8], {"minimum": 10}),
        ("disadvantage", "check", [8], {"modifier": 12, "dc": 10}),
    ],
)
def test_a_spend_that_the_spender_can_see_is_useless_is_refused(game, op, kind, d20s, roll):
    game.ana.rolls(kind, *d20s, **roll)
    with refused("no_effect"):
        getattr(game.dm if op == "disadvantage" else game.ana, op)()


@pytest.mark.parametrize(
    ("op", "kind", "d20", "roll", "die"),
    [
        ("boost", "check", 1, {}, 6),
        ("boost", "check", 20, {}, 6),
        ("boost", "check", 15, {"target": 10}, 6),
        ("advantage", "attack", 1, {}, 12),
        ("advantage", "attack", 15, {"dc": 10}, 20),
        ("disadvantage", "attack", 8, {"modifier": 12, "dc": 10}, 1),
        ("disadvantage", "check", 12, {"dc": 10}, 2),
        ("disadvantage", "death_save", 5, {}, 1),
    ],
)
def test_a_spend_that_may_yet_matter_is_accepted(game, op, kind, d20, roll, die):
    game.set(tokens_on_saves=True)
    game.ana.rolls(kind, d20, **roll)
    was = game.roll.total
    getattr(game.dm if op == "disadvantage" else game.ana, op)(dice=[die])
    assert game.roll.total != was


def test_advantage_may_be_the_first_step_for_a_player_with_inspiration_for_the_second(game):
    game.ana.gets(1)
    game.ana.rolls("check", 3, 15, disadvantage=True, declared=["advantage", "inspire"])
    assert (game.roll.total, game.roll.unpaid) == (15, ())


def test_require_story_asks_for_the_story_of_tokens_and_not_of_inspiration(game):
    game.set(require_story=True)
    game.ana.gets(1)
    game.ana.rolls("check", 5)
    with refused("invalid", "Add a story"):
        game.ana.boost(story="  ")
    with refused("invalid", "Add a story"):
        game.ana.alter_scene(cause="mundane", effect="random")
    assert game.ana.boost(story="By a fingertip", dice=[1]).story == "By a fingertip"
    game.ana.inspire(dice=[9])
