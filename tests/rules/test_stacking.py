"""Earning, holding, spending and inheriting Inspiration."""

import pytest

from tests.rules.game import refused
from tokenflip_rules import Flow


def test_everyone_starts_with_none(game):
    assert {player.inspiration for player in game.table.players.values()} == {0}


def test_example_playing_a_bond_earns_1(game):
    assert (
        game.dm.award(player="ana", reason="bond").text == "Ana earns 1 Inspiration for playing their bond."
    )
    assert game.ana.player.inspiration == 1


def test_example_playing_it_to_their_detriment_earns_2(game):
    game.dm.award(player="ana", reason="bond", degree="detriment")
    assert game.ana.player.inspiration == 2


def test_example_dying_of_it_earns_3(game):
    entry = game.dm.character_died(player="ana", by_trait=True)
    assert entry.flows[0] == Flow("award", "ana", inspiration=3)
    assert game.ana.player.character.level == 4


def test_example_level_8_with_5_inspiration_leaves_an_heir_of_level_6(game):
    game.bob.gets(5)
    entry = game.dm.character_died(player="bob", heir="Marigold")
    assert entry.text == "Tytus dies. Marigold rises at level 6, lifted by Bob's 5 Inspiration."
    assert (game.bob.player.character.level, game.bob.player.inspiration) == (6, 0)


def test_example_and_ruling_level_8_with_8_inspiration_leaves_an_heir_of_level_8(game):
    game.bob.gets(8)
    game.dm.character_died(player="bob")
    assert (game.bob.player.character.level, game.bob.player.inspiration) == (8, 0)


def test_example_free_stacking_holds_8_at_a_lower_level_and_spends_them_on_allies(game):
    game.set(level_cap=False, spend_for_others=True)
    game.cy.gets(8)
    for ally in (game.ana, game.bob):
        ally.rolls("save", 2, dc=15)
        game.cy.succeed()
        assert game.roll.success
    assert game.cy.player.inspiration == 2


def test_ruling_the_3_for_dying_is_capped_before_the_conversion(game):
    game.cy.gets(2)
    entry = game.dm.character_died(player="cy", by_trait=True)
    assert entry.flows[0] == Flow("award", "cy", inspiration=1, lost=2)
    assert game.cy.player.character.level == 3


def test_ruling_a_death_is_the_only_way_to_the_3(game):
    with refused("invalid", "Choose played or detriment."):
        game.dm.award(player="ana", reason="bond", degree="died")


def test_ruling_pending_claims_are_settled_before_a_death(game):
    game.ana.claim(reason="ideal")
    with refused("conflict", "Approve or reject it first"):
        game.dm.character_died(player="ana")


def test_death_is_never_inferred_and_the_heir_can_be_named_later(game):
    for _ in range(3):
        game.ana.rolls("death_save", 1)
    assert game.ana.player.character.name == "Robin"
    assert game.dm.character_died(player="ana").text == "Robin dies. An heir rises at level 1."
    game.dm.set_character(player="ana", name="Wren", level=1)
    assert game.ana.player.character.name == "Wren"


def test_what_npcs_felt_for_the_dead_does_not_pass_to_the_heir(game):
    game.dm.flashback(npc="pip", name="Pip", reaction="indifferent", to="friendly", toward="cy")
    game.dm.character_died(player="cy")
    assert game.table.npcs["pip"].toward == {}


def test_the_excess_over_the_level_is_lost_and_the_ledger_says_how_much(game):
    entry = game.dm.award(player="di", reason="flaw", degree="detriment")
    assert entry.text.endswith("Di loses 1 Inspiration to the cap of 1.")
    assert (game.di.player.inspiration, entry.flows[0].lost) == (1, 1)


def test_inspiration_follows_the_player_across_sessions_and_characters(game):
    game.ana.gets(5)
    game.dm.end_session()
    game.dm.start_session()
    game.dm.set_character(player="ana", name="Wren", level=9)
    assert game.ana.player.inspiration == 5
    assert game.dm.set_character(player="ana", name="Pip", level=2).flows[0].lost == 3
    assert game.ana.player.inspiration == 2


def test_turning_the_cap_back_on_takes_the_excess(game):
    game.set(level_cap=False)
    game.cy.gets(8)
    assert (
        game.set(level_cap=True).text
        == "The DM turns “Cap at level” on. Cy loses 5 Inspiration to the cap of 3."
    )


def test_an_award_for_the_table_is_1_and_cannot_be_claimed(game):
    game.dm.award(player="ana", reason="table", story="Brought pie")
    assert game.ana.player.inspiration == 1
    with refused("invalid", "has a detriment"):
        game.dm.award(player="ana", reason="table", degree="detriment")
    with refused("invalid", "trait, ideal, bond or flaw"):
        game.ana.claim(reason="table")


@pytest.mark.parametrize(("regrade", "points"), [({}, 2), ({"degree": "played"}, 1)])
def test_a_claim_waits_for_the_dm_who_may_regrade_it(game, regrade, points):
    game.ana.claim(reason="trait", degree="detriment")
    assert game.ana.player.inspiration == 0
    (claim,) = game.table.proposals
    with refused("invalid", "only its `degree`"):
        game.dm.approve(proposal=claim, surcharge=1)
    game.dm.approve(proposal=claim, **regrade)
    assert game.ana.player.inspiration == points


def test_a_rejected_claim_earns_nothing(game):
    game.ana.claim(reason="trait")
    (claim,) = game.table.proposals
    assert game.dm.reject(proposal=claim).text == "The DM turns down Ana's claim for 1 Inspiration."
    assert game.ana.player.inspiration == 0


def test_a_table_without_stacking_has_no_inspiration(game):
    game.set(stacking=False)
    with refused("forbidden", "without Inspiration"):
        game.dm.award(player="ana", reason="bond")


def test_giving_needs_spend_for_others_and_a_friend_with_room(game):
    game.ana.gets(4)
    with refused("forbidden", "Spend for others"):
        game.ana.give(to="bob")
    game.set(spend_for_others=True)
    with refused("no_effect", "another player"):
        game.ana.give(to="ana")
    assert game.ana.give(to="di", points=2).text.endswith("Di loses 1 Inspiration to the cap of 1.")
    with refused("no_effect", "at their cap"):
        game.ana.give(to="di")
    assert (game.ana.player.inspiration, game.di.player.inspiration) == (2, 1)


class TestSpending:
    @pytest.fixture(autouse=True)
    def _inspired(self, game):
        game.ana.gets(5)

    @pytest.mark.parametrize("kind", ["attack", "check", "save", "death_save", "initiative"])
    def test_ruling_inspire_gives_advantage_on_any_d20_roll_after_the_die_is_seen(self, game, kind):
        game.ana.rolls(kind, 5)
        game.ana.inspire(dice=[14])
        assert (game.roll.total, game.ana.player.inspiration, game.pool) == (14, 4, (3, 2))

    def test_ruling_without_inspire_after_roll_it_must_be_declared(self, game):
        game.set(inspire_after_roll=False)
        game.ana.rolls("check", 5)
        with refused("forbidden", "before the roll"):
            game.ana.inspire()
        game.ana.rolls("check", 5, declared=["inspire"], dice=[14])
        assert game.roll.total == 14

    def test_inspire_takes_disadvantage_away_first_and_for_good(self, game):
        game.ana.rolls("attack", 6, 15, disadvantage=True)
        game.ana.inspire()
        assert (game.roll.total, game.roll.advantage, game.roll.disadvantage) == (6, False, False)
        game.ana.inspire()
        assert game.roll.total == 15
        with refused("no_effect", "for good"):
            game.dm.disadvantage()

    def test_with_extra_dice_friends_can_pile_on(self, game):
        game.bob.gets(1)
        game.ana.rolls("check", 2, 3, advantage=True)
        with refused("no_effect", "Extra dice"):
            game.ana.inspire()
        game.set(extra_dice=True, spend_for_others=True)
        game.ana.inspire(dice=[4])
        game.bob.inspire(dice=[18])
        assert (game.roll.d20s, game.roll.total, game.bob.player.inspiration) == ((2, 3, 4, 18), 18, 0)

    def test_ruling_succeed_makes_a_hit_never_a_critical_and_works_on_a_natural_1(self, game):
        game.ana.rolls("attack", 1, dc=15)
        assert game.ana.succeed().text == "Ana spends 3 Inspiration and Robin's attack succeeds."
        assert (game.roll.success, game.roll.critical, game.roll.fumble) == (True, False, False)
        assert game.ana.player.inspiration == 2
        assert game.ana.resolve_roll().text == "Robin's attack stands at 1, a paid success."

    def test_ruling_succeed_does_not_apply_to_initiative(self, game):
        game.ana.rolls("initiative", 2)
        with refused("forbidden", "Initiative"):
            game.ana.succeed()

    def test_ruling_with_no_known_target_the_players_word_is_enough(self, game):
        game.ana.rolls("check", 19)
        game.ana.succeed()
        game.dm.set_target(target=30)
        assert game.roll.success

    def test_ruling_nobody_pays_3_for_a_roll_that_succeeded_even_against_a_hidden_target(self, game):
        game.ana.rolls("check", 15, target=10)
        assert game.ana.quote("succeed").cost == 3
        with refused("no_effect", "succeeded already"):
            game.ana.succeed()

    def test_ruling_the_balance_is_checked_before_the_secret(self, game):
        game.bob.rolls("check", 15, target=10)
        with refused("not_enough", "That costs 3 Inspiration and Bob holds 0."):
            game.bob.succeed()

    def test_a_paid_success_is_final(self, game):
        game.ana.rolls("attack", 9, dc=15)
        game.ana.succeed()
        for spend in (game.dm.disadvantage, game.ana.inspire, game.ana.boost):
            with refused("no_effect", "final"):
                spend()
