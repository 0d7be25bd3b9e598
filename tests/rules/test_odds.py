"""The odds on offer, against a count of every way the dice can fall that shares no code with the rules."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

TRAITS = [
    {},
    {"lucky": True},
    {"minimum": 10},
    {"advantage_dice": 3},
    {"crit_at": 18},
    {"lucky": True, "minimum": 8, "advantage_dice": 3, "crit_at": 19},
]
MODIFIER = 3


def counted(kind, traits, rolled, target, *, keep=max, d20s=0, d6s=0, bonus=0):
    # The new d20s come with the one die that would replace a 1, whether or not Lucky calls for that.
    naturals = Counter()
    for again, *new in product(range(1, 21), repeat=d20s + 1):
        if traits.get("lucky") and 1 in new and 1 not in rolled:
            new[new.index(1)] = again
        naturals[keep([*rolled, *new])] += 1
    wins = everything = 0
    for natural, ways in naturals.items():
        for boosts in product(range(1, 7), repeat=d6s):
            success = max(natural, traits.get("minimum", 1)) + MODIFIER + bonus + sum(boosts) >= target
            if kind == "attack":
                success = natural >= traits.get("crit_at", 20) or (success and natural != 1)
            wins += ways * success
            everything += ways
    return Fraction(wins, everything)


def check(quoted, kind, traits, rolled, now=max, bonus=0, **after):
    assert quoted.odds
    for row in quoted.odds:
        chance = counted(kind, traits, rolled, row.target, bonus=bonus, **after)
        assert (Fraction(row.exact), row.after) == (chance, float(chance))
        assert row.now == counted(kind, traits, rolled, row.target, keep=now, bonus=bonus)


def first(dice):
    return dice[0]


@pytest.mark.parametrize("traits", TRAITS, ids=lambda traits: "+".join(traits) or "plain")
@pytest.mark.parametrize("kind", ["attack", "check", "save"])
class TestOdds:
    @pytest.fixture(autouse=True)
    def _well_supplied(self, game):
        game.set(tokens_on_saves=True, extra_dice=True)
        game.deal(10, 10)
        game.ana.gets(5)

    @pytest.mark.parametrize("d20", [2, 9, 16])
    def test_boost(self, game, kind, traits, d20):
        game.ana.rolls(kind, d20, modifier=MODIFIER, **traits)
        for dice in (1, 2, 3, 4):
            check(game.ana.quote("boost", tokens=dice), kind, traits, [d20], d6s=dice)

    @pytest.mark.parametrize("d20", [1, 9, 16])
    def test_advantage(self, game, kind, traits, d20):
        game.ana.rolls(kind, d20, modifier=MODIFIER, **traits)
        for op in ("advantage", "inspire"):
            check(game.ana.quote(op), kind, traits, [d20], d20s=traits.get("advantage_dice", 2) - 1)

    @pytest.mark.parametrize("d20", [12, 20])
    def test_disadvantage(self, game, kind, traits, d20):
        game.dm.rolls(kind, d20, modifier=MODIFIER, **traits)
        check(game.ana.quote("disadvantage"), kind, traits, [d20], keep=min, d20s=1)

    def test_an_extra_die_after_a_boost_against_a_known_target(self, game, kind, traits):
        rolled = [4, 7, 5][: traits.get("advantage_dice", 2)]
        game.ana.rolls(kind, *rolled, modifier=MODIFIER, advantage=True, dc=23, **traits)
        game.ana.boost(dice=[2])
        check(game.ana.quote("inspire"), kind, traits, rolled, bonus=2, d20s=1)

    def test_cancelling_disadvantage(self, game, kind, traits):
        game.ana.rolls(kind, 14, 3, modifier=MODIFIER, disadvantage=True, **traits)
        for op in ("advantage", "inspire"):
            check(game.ana.quote(op), kind, traits, [14, 3], now=min, keep=first)
