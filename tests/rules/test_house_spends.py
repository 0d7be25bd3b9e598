"""A table's own spends."""

from fractions import Fraction

import pytest

from tests.rules.game import refused
from tokenflip_rules import Upcoming, decide, guide, limits, offers


def make(game, effect, amount=None, **fields):
    spend = {"spend": effect, "name": effect.title(), "currency": "tokens", "price": 1, "effect": effect}
    return game.dm.set_spend(**spend | {"amount": amount} | fields)


@pytest.mark.parametrize(
    ("effect", "amount", "flags", "rolled", "dice", "d20s", "discarded", "total"),
    [
        ("add", "1d10", {}, [5], [9], (5,), (), 14),
        ("add", 2, {}, [5], [], (5,), (), 7),
        ("reroll", None, {}, [12], [3], (3,), (12,), 3),
        ("reroll", None, {"advantage": True}, [12, 4], [7], (12, 7), (4,), 12),
        ("reroll", None, {"disadvantage": True}, [12, 4], [17], (12, 17), (4,), 12),
        ("reroll", None, {"advantage": True, "disadvantage": True}, [12, 4], [7], (7, 4), (12,), 7),
        ("reroll", None, {"lucky": True}, [5], [1, 16], (16,), (5,), 16),
        ("reroll", None, {"minimum": 10}, [12], [3], (3,), (12,), 10),
        ("reroll_best", None, {}, [12], [3], (12,), (3,), 12),
        ("reroll_best", None, {}, [12], [15], (15,), (12,), 15),
        ("advantage", None, {"advantage_dice": 3}, [5], [8, 11], (5, 8, 11), (), 11),
        ("succeed", None, {}, [5], [], (5,), (), 5),
    ],
)
def test_each_effect_on_ones_own_roll_and_its_undo(
    game, effect, amount, flags, rolled, dice, d20s, discarded, total
):
    make(game, effect, amount)
    game.ana.rolls("save", *rolled, **flags)
    before = game.dm.view
    entry = game.ana.spend(spend=effect, dice=dice)
    assert (game.roll.d20s, game.roll.discarded, game.roll.total, game.pool) == (
        d20s,
        discarded,
        total,
        (2, 3),
    )
    assert (entry.flows[0].name, game.roll.forced) == (effect.title(), effect == "succeed")
    game.dm.undo(entry=entry.seq)
    assert game.dm.view == before


def test_a_roll_records_its_dice_so_that_a_card_needs_no_rule(game):
    make(game, "add", " D10 ")
    make(game, "subtract", "2d4")
    make(game, "reroll", name="Second chance")
    game.ana.rolls("check", 5, declared=["boost", {"op": "spend", "spend": "add"}], dice=[3, 9])
    taken = game.dm.spend(spend="subtract", dice=[1, 4])
    again = game.ana.spend(spend="reroll", dice=[11])
    assert (game.roll.boosts, game.roll.sides, game.roll.total) == ((3, 9, -1, -4), (6, 10, 4, 4), 18)
    assert [(paid.name, paid.d20s, paid.boosts, paid.sides) for paid in game.roll.spends.values()] == [
        ("Boost", (), (3,), ()),
        ("Add", (), (9,), (10,)),
        ("Subtract", (), (-1, -4), (4, 4)),
        ("Second chance", (11,), (), ()),
    ]
    assert (
        taken.text
        == "The DM flips 1 token (Subtract) on Robin's check: 2d4 takes off 1 and 4, for a total of 12."
    )
    assert again.text == (
        "Ana flips 1 token (Second chance) on Robin's check: the 5 is rolled again and shows 11, and the 11 "
        "counts, for a total of 18."
    )


def chance_by_playing(game, seat, command):
    """Buys it once for each way that the dice can fall."""

    class OutOfDiceError(Exception):
        pass

    def explore(fallen):
        left = list(fallen)

        def dice(faces):
            if not left:
                raise OutOfDiceError(faces)
            return left.pop(0)

        try:
            table, _ = decide(game.table, seat, command, game.now, dice)
        except OutOfDiceError as error:
            (faces,) = error.args
            return sum(explore((*fallen, face)) for face in range(1, faces + 1)) / faces
        return Fraction(table.rolls[game.last_roll].success)

    return explore(())


@pytest.mark.parametrize("kind", ["attack", "save"])
@pytest.mark.parametrize(
    "traits",
    [
        {},
        {"lucky": True, "crit_at": 18},
        {"advantage_dice": 3, "lucky": True, "fumble_at": 3},
        {"minimum": 5, "maximum": 17},
    ],
    ids=lambda traits: "+".join(traits) or "plain",
)
def test_odds_match_every_fall_of_the_dice_alone_and_stacked(game, kind, traits):
    amounts = {"add": "2d4", "subtract": "1d8"}
    for effect in ("add", "subtract", "reroll", "reroll_best", "advantage", "disadvantage", "succeed"):
        make(game, effect, amounts.get(effect), price=0)
    make(game, "add", 3, spend="plus", name="Plus", price=0)
    make(game, "subtract", 2, spend="minus", name="Minus", price=0)
    game.set(off=["boost", "advantage", "disadvantage", "inspire", "succeed"])
    game.ana.rolls(kind, 9, modifier=2, dc=16, **traits)
    checked = set()
    for seat, spend, dice in [
        ("ana", "add", [4, 3]),
        ("dm", "disadvantage", [4]),
        ("ana", "reroll", [6]),
        ("ana", "advantage", []),
        ("dm", "subtract", [5]),
        ("ana", "reroll_best", [2]),
        (None, None, None),
    ]:
        for buyer in ("ana", "dm"):
            for offer in getattr(game, buyer).offers().values():
                if not offer.why_not:
                    assert Fraction(offer.odds[0].exact) == chance_by_playing(game, buyer, offer.command)
                    checked.add(offer.command.spend)
        if seat and not getattr(game, seat).offers()[spend.title()].why_not:
            getattr(game, seat).spend(spend=spend, dice=dice)
    assert checked == game.table.spends.keys()
    assert len(game.roll.spends) >= 3


def test_who_may_buy_it_on_what_and_when(game):
    make(game, "add", 2, who="players", kinds=["Save", "attack"], when="after")
    make(game, "advantage", who="dm", when="before")
    game.ana.rolls("check", 5)
    assert not {"Add"} & game.ana.offers().keys()
    with refused("forbidden", "only on attacks and saving throws"):
        game.ana.spend(spend="add")
    with refused("forbidden", "Only the DM can buy"):
        game.ana.spend(spend="advantage")
    game.dm.rolls("attack", 5)
    with refused("forbidden", "Only a player can buy"):
        game.dm.spend(spend="add")
    with refused("forbidden", "only before the roll"):
        game.dm.spend(spend="advantage")
    assert "only after the roll" in game.ana.offers(Upcoming("save"))["Add"].why_not


@pytest.mark.parametrize(("d20", "message"), [(20, "critical hit stands"), (1, "failed already")])
def test_subtracting_is_for_the_other_sides_roll_and_only_where_the_total_matters(game, d20, message):
    make(game, "subtract", "1d4")
    game.ana.rolls("attack", d20)
    with refused("forbidden", "your own side's"):
        game.bob.spend(spend="subtract")
    with refused("no_effect", message):
        game.dm.spend(spend="subtract")


def test_a_story_spend_pays_and_tells_and_touches_no_roll(game):
    make(game, "story", name="I know a guy", currency="inspiration", price=2)
    game.ana.gets(2)
    game.ana.rolls("check", 5)
    with refused("forbidden", "changes no roll"):
        game.ana.spend(spend="story")
    assert "I know a guy" in [offer.label for offer in offers(game.table, "ana", None, game.now)]
    entry = game.ana.spend(spend="story", roll=None, story="My cousin keeps this inn.")
    assert (entry.text, game.ana.player.inspiration) == ("Ana spends 2 Inspiration for I know a guy.", 0)


def test_by_hand_and_in_the_guide_each_says_what_to_do(game):
    make(game, "subtract", "1d4", kinds=["attack"])
    make(game, "reroll_best", text="Fate blinks.")
    assert game.ana.spend(spend="subtract", by_hand=True).todo == "Take 1d4 off their roll."
    assert game.ana.spend(spend="reroll_best", by_hand=True).todo.endswith("keep the better one.")
    assert [listed.help for listed in guide(game.table, "ana").options if listed.spend] == [
        "Take 1d4 off their roll. Only on attacks.",
        "Fate blinks.",
    ]


def test_editing_or_removing_a_spend_changes_no_entry_and_no_open_roll(game):
    make(game, "add", "1d10")
    game.ana.rolls("check", 5)
    bought = game.ana.spend(spend="add", dice=[7])
    roll = game.roll
    make(game, "add", 2, name="Nudge", price=3)
    game.dm.remove_spend(spend="add")
    assert game.roll == roll
    game.dm.undo(entry=bought.seq)
    assert (game.roll.total, game.pool) == (5, (3, 2))
    game.ana.rolls("check", 5, declared=[{"op": "spend", "spend": "add"}])
    assert game.roll.unpaid[0].startswith("add was not paid: There is no spend")


@pytest.mark.parametrize(
    ("effect", "fields", "message"),
    [
        ("add", {}, "Give an amount to add"),
        ("reroll", {"amount": "1d6"}, "Only adding and subtracting"),
        *[
            ("add", {"amount": size}, "is not an amount")
            for size in ("11d6", "1d7", "d0", "0", "101", -2, "1d6+2")
        ],
        ("reroll", {"currency": "inspiration", "who": "dm"}, "DM holds no Inspiration"),
        ("reroll", {"kinds": []}, "no kind of roll"),
        ("succeed", {"kinds": ["initiative"]}, "no kind of roll"),
    ],
)
def test_a_spend_that_could_never_work_is_refused(game, effect, fields, message):
    with refused("invalid", message):
        make(game, effect, **fields)


def test_a_name_means_one_spend_and_there_is_a_limit(game):
    make(game, "reroll", spend=None, name="Second chance")
    make(game, "reroll", spend=None, name="Second chance", price=2)
    assert {key: spend.price for key, spend in game.table.spends.items()} == {"second-chance": 2}
    with refused("no_effect"):
        make(game, "reroll", spend=None, name="Second chance", price=2)
    with refused("invalid", "called second  CHANCE already"):
        make(game, "reroll", name="second  CHANCE")
    for number in range(limits.HOUSE_SPENDS - 1):
        make(game, "story", spend=None, name="!" * (number + 1))
    with refused("invalid", "The limit is 12"):
        make(game, "story")


@pytest.mark.parametrize("effect", ["reroll", "reroll_best"])
@pytest.mark.parametrize(("d20s", "minimum"), [((5, 5), 1), ((3, 9), 10)])
def test_no_reroll_is_sold_when_the_other_die_would_count_and_is_no_better(game, effect, d20s, minimum):
    game.dm.set_spend(name="Again", currency="tokens", price=1, effect=effect)
    game.ana.rolls("check", *d20s, disadvantage=True, minimum=minimum)
    with refused("no_effect", "The other d20 is no better"):
        game.ana.spend(spend="again")
