"""How a roll comes out, how long it is open, and spends declared with it."""

import pytest

from tests.rules.game import refused


@pytest.mark.parametrize(
    ("advantage", "disadvantage", "kept"),
    [(False, False, 0), (True, False, 1), (False, True, 2), (True, True, 0)],
)
def test_one_flag_keeps_the_best_or_worst_and_both_or_neither_the_first(game, advantage, disadvantage, kept):
    game.ana.rolls("check", 9, 15, 3, advantage=advantage, disadvantage=disadvantage)
    assert game.roll.kept == kept


def test_the_server_rolls_the_dice_that_are_missing(game):
    entry = game.dm.rolls("save", advantage=True, modifier=-1, label="Goblin 3", dice=[4, 11])
    assert entry.text == (
        "The DM's saving throw (Goblin 3): the d20s show 4 and 11, and the 11 counts, for a total of 10."
    )


@pytest.mark.parametrize(
    ("kind", "d20", "more", "success", "critical"),
    [
        ("attack", 20, {"dc": 30}, True, True),
        ("attack", 19, {"dc": 30, "crit_at": 19}, True, True),
        ("attack", 19, {"dc": 30, "modifier": 1}, False, False),
        ("attack", 1, {"dc": 5, "modifier": 10}, False, False),
        ("check", 20, {"dc": 21}, False, False),
        ("save", 1, {"dc": 5, "modifier": 4}, True, False),
        ("check", 3, {"dc": 10, "minimum": 10}, True, False),
        ("death_save", 12, {"dc": 15}, False, False),
        ("death_save", 8, {"target": 5}, True, False),
        ("death_save", 10, {}, True, False),
        ("attack", 1, {"dc": 5, "modifier": 10, "fumble_at": 0}, True, False),
        ("attack", 2, {"dc": 5, "modifier": 10, "fumble_at": 2}, False, False),
        ("attack", 20, {"dc": 15, "maximum": 10}, False, False),
        ("death_save", 9, {}, False, False),
        ("check", 20, {}, None, False),
    ],
)
def test_attacks_have_criticals_and_otherwise_the_total_must_reach_the_target(
    game, kind, d20, more, success, critical
):
    game.ana.rolls(kind, d20, **more)
    assert (game.roll.success, game.roll.critical) == (success, critical)


def test_a_boost_never_makes_a_critical(game):
    game.ana.rolls("attack", 17)
    game.ana.boost(dice=[3])
    assert (game.roll.total, game.roll.critical) == (20, False)


@pytest.mark.parametrize(
    ("trait", "dice", "d20s", "total"),
    [
        ({"lucky": True}, [1, 14], (2, 14), 17),
        ({"lucky": True}, [1, 1], (2, 1), 5),
        ({"minimum": 10}, [7], (2, 7), 13),
        ({"advantage_dice": 3}, [7, 12], (2, 7, 12), 15),
    ],
)
def test_an_added_d20_obeys_the_rolls_traits(game, trait, dice, d20s, total):
    game.ana.rolls("check", 2, modifier=3, **trait)
    game.ana.advantage(dice=dice)
    assert (game.roll.d20s, game.roll.total) == (d20s, total)


@pytest.mark.parametrize(
    "close",
    [
        lambda game: game.ana.resolve_roll(),
        lambda game: game.dm.resolve_roll(),
        lambda game: (game.dm.end_session(), game.dm.start_session()),
        lambda game: setattr(game, "now", game.now + 300),
    ],
    ids=["by its roller", "by the DM", "with the session", "after roll_window"],
)
def test_a_closed_roll_takes_no_spend_until_the_dm_reopens_it(game, close):
    game.ana.rolls("check", 5)
    with refused("no_effect", "still open"):
        game.dm.reopen_roll()
    close(game)
    with refused("roll_closed", "The DM can reopen it"):
        game.ana.boost()
    game.dm.reopen_roll()
    game.now += 299
    game.ana.boost(dice=[1])


def test_nobody_else_resolves_a_roll(game):
    game.ana.rolls("check", 5)
    with refused("forbidden", "not yours"):
        game.bob.resolve_roll()


def test_a_spend_names_a_roll_and_a_roll_is_reported_once(game):
    game.ana.rolls("check", 5)
    with refused("invalid", "Name the `roll`"):
        game.ana.boost(roll=None)
    with refused("invalid", "reported already"):
        game.bob.report_roll(roll=game.last_roll, kind="check")


def test_the_dm_may_set_a_target_late(game):
    game.ana.rolls("check", 12)
    entry = game.dm.set_target(target=12, target_visible=True)
    assert entry.text == "The DM sets a target of 12, and Robin's check succeeds."
    game.ana.rolls("death_save", 12)
    game.dm.set_target(target=15)
    assert game.ana.view["rolls"][game.last_roll]["success"] is False
    game.ana.rolls("initiative", 12)
    with refused("invalid", "Initiative has no target"):
        game.dm.set_target(target=15)


def test_a_locked_roll_takes_nothing_more_from_any_seat(game):
    game.ana.rolls("check", 5, declared=["boost"], dice=[3], locked="It has no card.")
    assert (game.roll.total, game.pool, game.ana.offers()) == (8, (2, 3), {})
    for attempt in (game.ana.boost, game.dm.disadvantage, game.dm.reopen_roll):
        with refused("roll_closed", "closed for good. It has no card."):
            attempt()
    with refused("roll_closed"):
        game.dm.set_target(target=5)
    with refused("no_effect"):
        game.ana.lock_roll(why="Again.")


def test_lucky_rerolls_once_in_a_whole_roll(game):
    game.ana.rolls("attack", lucky=True, disadvantage=True, dice=[1, 12, 1])
    assert (game.roll.d20s, game.roll.rerolled) == ((12, 1), (0,))
    game.ana.rolls("attack", 6, lucky=True, luck_spent=True)
    game.ana.advantage(dice=[1])
    assert game.roll.d20s == (6, 1)


def test_no_better_d20_is_sold_on_a_roll_at_its_maximum(game):
    game.ana.rolls("check", 12, maximum=10)
    with refused("no_effect", "counts for more"):
        game.ana.advantage()


def test_a_roll_keeps_the_name_of_the_character_who_made_it(game):
    game.ana.rolls("death_save", 2)
    game.dm.character_died(player="ana", heir="Wren")
    assert game.ana.resolve_roll().text.startswith("Robin's death save")


def test_the_view_keeps_open_rolls_and_the_latest_20(game):
    game.ana.rolls("check", 5)
    still_open = game.last_roll
    made = []
    for _ in range(100):
        game.bob.rolls("check", 5)
        game.bob.resolve_roll()
        made.append(game.last_roll)
        assert {still_open, *made[-20:]} <= game.table.rolls.keys()
        assert len(game.table.rolls) <= 28


def test_declared_spends_are_paid_in_order_with_the_report(game):
    declared = [{"op": "advantage", "story": "Sand."}, {"op": "boost", "story": "A lunge."}]
    entry = game.ana.rolls("attack", 5, declared=declared, dice=[9, 2])
    assert (game.roll.total, game.pool, entry.story) == (11, (1, 4), "Sand.\nA lunge.")
    assert [flow.op for flow in entry.flows] == ["advantage", "boost"]


def test_a_declared_spend_that_cannot_be_paid_leaves_the_roll_standing_with_the_reason(game):
    game.ana.rolls("attack", 5, declared=["inspire", "boost"], dice=[2])
    assert (game.roll.total, game.pool) == (7, (2, 3))
    assert game.roll.unpaid[0].startswith("Inspire was not paid: That costs 1 Inspiration and Ana holds 0.")


def test_a_declared_spend_that_the_die_makes_useless_is_not_paid(game):
    game.ana.rolls("attack", 20, declared=["boost"])
    assert (game.pool, len(game.roll.unpaid)) == ((3, 2), 1)


@pytest.mark.parametrize(
    ("more", "paid"),
    [
        ({"target": 15}, 3),
        ({"dc": 15}, 3),
        ({"target": 5}, 0),
        ({}, 0),
        ({"target": 15, "visibility": "blind"}, 0),
    ],
)
def test_a_declared_succeed_is_paid_only_if_the_roll_fails_a_known_target_and_is_not_blind(game, more, paid):
    game.ana.gets(3)
    game.ana.rolls("check", 9, declared=["succeed"], **more)
    assert (game.ana.player.inspiration, game.roll.forced) == (3 - paid, bool(paid))


@pytest.mark.parametrize("d20", [1, 10, 20])
@pytest.mark.parametrize(("seat", "pool"), [("ana", (2, 3)), ("dm", (4, 1))])
def test_on_a_blind_roll_a_declared_spend_is_paid_whatever_the_die_shows(game, seat, pool, d20):
    getattr(game, seat).rolls("attack", d20, visibility="blind", declared=["boost"], dice=[3])
    assert game.pool == pool
