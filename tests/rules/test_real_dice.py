"""Dice that were thrown on the table: typed in, or never reported at all."""

import pytest

from tests.rules.game import refused
from tokenflip_rules import offers

LUCKY = {"lucky": True}


@pytest.mark.parametrize(
    ("typed", "flags", "thrown", "d20s", "total"),
    [
        ([1], {}, [], (1,), 1),
        ([1], LUCKY, [9], (9,), 9),
        ([1, 14], LUCKY, [], (14,), 14),
        ([1, 1], LUCKY, [], (1,), 1),
        ([1, 14], LUCKY | {"disadvantage": True}, [7], (7, 14), 7),
        ([1, 1, 14], LUCKY | {"disadvantage": True}, [], (14, 1), 1),
        ([3, 9, 19], {"advantage": True, "advantage_dice": 3}, [], (3, 9, 19), 19),
        ([4, 18], {"declared": ["advantage", "succeed"]}, [], (4, 18), 18),
    ],
)
def test_typed_dice_obey_the_rolls_traits(game, typed, flags, thrown, d20s, total):
    game.ana.rolls("attack", *typed, real_dice=True, dice=thrown, **flags)
    assert (game.roll.d20s, game.roll.total) == (d20s, total)


@pytest.mark.parametrize(
    ("typed", "flags", "message"),
    [
        ([3, 9, 19], {"advantage": True}, "You typed 3 d20s, and this roll takes 2. Check the dice"),
        ([4, 18], {}, "Tick advantage or disadvantage"),
        ([4, 18], LUCKY, "takes 1"),
        ([18], {"advantage": True}, "Type them all"),
        ([4, 18], {"advantage": True, "disadvantage": True}, "cancel"),
    ],
)
def test_dice_that_do_not_fit_are_queried(game, typed, flags, message):
    with refused("invalid", message):
        game.ana.rolls("attack", *typed, real_dice=True, **flags)


@pytest.fixture
def burdened(game):
    game.ana.alter_scene(cause="mundane", effect="lasting", burden=["bob"])
    game.dm.approve(proposal=next(iter(game.table.proposals)))
    return game


@pytest.mark.parametrize("ticked", [{}, {"disadvantage": True, "bears_burden": True}])
def test_a_burden_rolled_with_two_real_dice_is_suffered_once(burdened, ticked):
    burdened.bob.rolls("attack", 15, 6, real_dice=True, **ticked)
    assert (burdened.roll.total, burdened.bob.player.burdens) == (6, 0)


def test_a_player_marks_their_own_burden_as_borne(burdened):
    assert burdened.bob.bear_burden().text == "Bob has borne a burden."
    with refused("no_effect", "carries no burden"):
        burdened.bob.bear_burden()


@pytest.mark.parametrize(
    ("op", "fields", "pool", "points", "todo"),
    [
        ("boost", {"tokens": 2}, (1, 4), 3, "Add 2d6 to your roll."),
        ("advantage", {}, (2, 3), 3, "Roll a second d20, and keep the higher."),
        ("disadvantage", {}, (2, 3), 3, "They roll a second d20, and keep the lower."),
        (
            "group_flashback",
            {},
            (1, 4),
            3,
            "Roll one more d20 on Persuasion or Performance, and keep the highest.",
        ),
        ("inspire", {}, (3, 2), 2, "Roll with advantage, or drop your disadvantage if you have it."),
        ("succeed", {}, (3, 2), 0, "Your failed roll succeeds."),
    ],
)
def test_by_hand_a_spend_pays_throws_nothing_says_what_to_roll_and_can_be_undone(
    game, op, fields, pool, points, todo
):
    game.ana.gets(3)
    before = game.dm.view
    entry = getattr(game.ana, op)(by_hand=True, story="A lunge.", **fields)
    assert (game.pool, game.ana.player.inspiration, game.table.rolls) == (pool, points, {})
    assert (entry.todo, entry.story, entry.text.endswith(todo)) == (todo, "A lunge.", True)
    game.dm.undo(entry=entry.seq)
    assert game.dm.view == before


def test_a_spend_names_a_roll_or_is_by_hand_and_never_both(game):
    with refused("invalid", "by_hand"):
        game.ana.boost()
    game.ana.rolls("check", 5)
    with refused("invalid", "by_hand"):
        game.ana.boost(by_hand=True, roll=game.last_roll)


def test_offers_by_hand_say_what_each_does_and_costs(game):
    found = {offer.label: offer for offer in offers(game.table, "ana", None, game.now)}
    assert list(found) == [
        *("Boost +1d6", "Boost +2d6", "Boost +3d6", "Advantage", "Disadvantage", "Group flashback"),
        *("Inspire", "Succeed"),
    ]
    boost = found["Boost +2d6"]
    assert (boost.price, boost.help.startswith("Add a d6"), boost.odds) == ("2 tokens", True, ())
    assert "holds 0" in found["Succeed"].why_not
    assert game.play("ana", boost.command).text == "Ana flips 2 tokens for Boost +2d6. Add 2d6 to your roll."


def test_a_story_is_added_afterwards_by_its_spender_or_the_dm(game):
    spend = game.ana.boost(by_hand=True)
    told = game.ana.add_story(entry=spend.seq, story="The rope frays.")
    assert (told.about, game.bob.hears.story) == (spend.seq, "The rope frays.")
    with refused("forbidden", "not yours"):
        game.bob.add_story(entry=spend.seq, story="No, it holds.")
    for entry in (1, told.seq, 999):
        with refused("not_found", "no recent spend"):
            game.dm.add_story(entry=entry, story="Once.")
    command = game.dm.command("add_story", {"entry": 7, "story": "Once."})
    assert (command.needs(9), command.needs(6), command.needs(10**6)) == (range(7, 8), range(0), range(0))
    assert not game.dm.command("end_session", {}).needs(9)


def test_the_dm_awards_everyone_who_is_here_in_one_entry(game):
    game.dm.set_present(player="ed", present=False)
    entry = game.dm.award(everyone=True)
    assert entry.text == "Everyone earns 1 Inspiration."
    assert [player.inspiration for player in game.table.players.values()] == [1, 1, 1, 1, 0]
    with refused("invalid", "everyone"):
        game.dm.award()
    game.dm.end_session()
    game.dm.start_session(present=[])
    with refused("no_effect", "Nobody is here"):
        game.dm.award(everyone=True)


def test_the_ledger_says_what_a_die_counts_as(game):
    assert game.ana.rolls("check", 3, minimum=10, modifier=7).text == (
        "Robin's check: the d20 shows 3, which counts as 10, for a total of 17."
    )
    assert "and the 4 counts as 10, for" in game.ana.advantage(dice=[4]).text
