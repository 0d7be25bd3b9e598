"""Alter the Scene, stealing and burdens."""

import pytest

from tests.rules.game import refused
from tokenflip_rules import quote_proposal


def propose(game, cause, effect, **more):
    game.ana.alter_scene(cause=cause, effect=effect, **more)
    return list(game.table.proposals)[-1]


def burdens(game):
    return {key: player.burdens for key, player in game.table.players.items() if player.burdens}


def paid(game, cause, effect):
    game.deal(10, 0)
    game.dm.approve(proposal=propose(game, cause, effect))
    return game.pool[1]


def test_example_mundane_and_random_costs_2(game):
    assert paid(game, "mundane", "random") == 2


def test_example_mundane_and_tenuous_costs_3(game):
    assert paid(game, "mundane", "tenuous") == 3


def test_example_supernatural_and_tenuous_costs_5(game):
    assert paid(game, "supernatural", "tenuous") == 5


def test_example_supernatural_and_lasting_costs_6(game):
    assert paid(game, "supernatural", "lasting") == 6


def test_ruling_the_minimum_of_2_is_a_floor_and_is_not_added(game):
    assert paid(game, "unusual", "random") == 3
    game.set(prices={"mundane": 0, "random": 0})
    assert paid(game, "mundane", "random") == 2


def test_no_token_moves_until_approval_which_checks_the_pool_again(game):
    proposal = propose(game, "mundane", "tenuous")
    assert (game.pool, game.table.alterations) == ((3, 2), {})
    game.bob.plan(item="rope", npc="Meepo")
    with refused("not_enough", "That costs 3 and the players hold 2."):
        game.dm.approve(proposal=proposal)


def test_the_dm_may_regrade_add_a_surcharge_and_narrate(game):
    game.deal(10, 0)
    proposal = propose(game, "mundane", "random", story="A breeze.")
    entry = game.dm.approve(
        proposal=proposal, cause="unusual", effect="lasting", surcharge=1, narration="It clears."
    )
    assert (
        entry.text == "The DM approves, and Ana alters the scene for 6 tokens: unusual cause, lasting effect."
    )
    assert (entry.story, game.pool, game.table.proposals) == ("A breeze.\nIt clears.", (4, 6), {})


def test_an_alteration_has_no_degree_to_regrade(game):
    with refused("invalid", "`cause` or `effect`"):
        game.dm.approve(proposal=propose(game, "mundane", "random"), degree="played")


def test_a_rejected_or_withdrawn_proposal_costs_nothing(game):
    entry = game.dm.reject(proposal=propose(game, "mundane", "random"))
    assert entry.text == "The DM turns down Ana's proposal to alter the scene."
    proposal = propose(game, "mundane", "random")
    with refused("forbidden", "not yours"):
        game.bob.withdraw(proposal=proposal)
    assert game.ana.withdraw(proposal=proposal).text == "Ana's proposal to alter the scene is withdrawn."
    assert (game.pool, game.table.proposals) == ((3, 2), {})


def test_the_dms_own_alteration_needs_no_approval_and_cannot_steal(game):
    with refused("forbidden", "Only players steal"):
        game.dm.alter_scene(cause="mundane", effect="tenuous", burden=["ana"])
    game.dm.alter_scene(cause="mundane", effect="random")
    assert (game.pool, len(game.table.alterations)) == ((5, 0), 1)


def test_a_price_above_the_tables_total_can_never_be_paid(game):
    with refused("not_enough", "never be paid. Choose something cheaper, or the DM can add tokens"):
        propose(game, "supernatural", "lasting", burden=["bob"] * 3)


@pytest.mark.parametrize(("die", "in_force"), [(1, 0), (3, 0), (4, 1), (6, 1)])
def test_a_random_alteration_reverts_on_1_to_3(game, die, in_force):
    game.dm.alter_scene(cause="mundane", effect="random", story="The mist thins")
    entry = game.dm.end_round(round="Round 1", dice=[die])
    assert len(game.table.alterations) == in_force
    assert entry.text.endswith(
        f"The d6 shows {die}, so “The mist thins” {'holds' if in_force else 'reverts'}."
    )


def test_each_named_round_ends_once(game):
    game.dm.alter_scene(cause="mundane", effect="random")
    game.dm.end_round(round="Round 1", dice=[5])
    with refused("no_effect", "ended already"):
        game.dm.end_round(round=" round 1")
    game.dm.end_round(round="Round 2", dice=[5])


@pytest.mark.parametrize("effect", ["tenuous", "lasting"])
def test_other_alterations_hold_across_sessions_until_the_dm_ends_them(game, effect):
    paid(game, "mundane", effect)
    game.dm.end_round(round="Round 1")
    game.dm.end_session()
    game.dm.start_session()
    (key,) = game.table.alterations
    assert game.dm.end_alteration(alteration=key).text == f"The DM ends a {effect} change to the scene."
    assert not game.table.alterations


def test_a_shortfall_says_how_much_to_steal_and_what_is_affordable(game):
    with refused("not_enough", "That costs 5 and the players hold 3. Steal 2, naming"):
        propose(game, "unusual", "lasting")
    with refused("not_enough", "or choose a tenuous effect."):
        propose(game, "mundane", "lasting")
    with refused("not_enough", "or wait for the DM to spend."):
        propose(game, "supernatural", "random")


def test_the_cheaper_effect_on_offer_allows_for_the_surcharge(game):
    with refused("not_enough", "or choose a random effect."):
        game.dm.approve(proposal=propose(game, "mundane", "tenuous"), surcharge=1)


def test_stolen_tokens_each_bring_a_burden_and_end_in_the_dms_pool(game):
    entry = game.dm.approve(proposal=propose(game, "supernatural", "tenuous", burden=["bob", "bob"]))
    assert (game.pool, burdens(game)) == ((0, 5), {"bob": 2})
    assert entry.text.endswith("The players steal 2 tokens: Bob takes 2 burdens.")


def test_a_proposal_tells_the_table_who_would_be_burdened(game):
    proposal = propose(game, "supernatural", "tenuous", burden=["cy", "bob", "di"])
    assert game.table.proposals[proposal].text.endswith(
        "The players would steal 2 tokens: Cy takes 1 burden and Bob takes 1 burden."
    )


def test_approval_steals_only_the_shortfall_as_it_then_stands(game):
    proposal = propose(game, "supernatural", "tenuous", burden=["cy", "bob", "di"])
    game.dm.plan(item="a net", npc="Yusdrayl")
    game.dm.approve(proposal=proposal)
    assert (game.pool, burdens(game)) == ((0, 5), {"cy": 1})


def test_a_burden_falls_on_a_fellow_player_who_is_present_and_the_dm_may_amend_the_list(game):
    with refused("invalid", "never falls on the proposer"):
        propose(game, "mundane", "lasting", burden=["ana"])
    proposal = propose(game, "mundane", "lasting", burden=["bob"])
    game.dm.set_present(player="bob", present=False)
    with refused("invalid", "Bob is away"):
        game.dm.approve(proposal=proposal)
    game.dm.approve(proposal=proposal, burden=["ed"])
    assert burdens(game) == {"ed": 1}


@pytest.fixture
def burdened(game):
    game.dm.approve(proposal=propose(game, "supernatural", "tenuous", burden=["bob", "bob"]))


@pytest.mark.usefixtures("burdened")
class TestBurdens:
    @pytest.mark.parametrize("kind", ["attack", "save", "death_save"])
    def test_one_falls_on_each_attack_or_saving_throw(self, game, kind):
        game.bob.rolls(kind, 15, dice=[4])
        assert (game.roll.total, game.roll.burdened, burdens(game)) == (4, True, {"bob": 1})

    @pytest.mark.parametrize(
        ("kind", "more"),
        [
            ("check", {}),
            ("initiative", {}),
            ("attack", {"disadvantage": True}),
            ("attack", {"companion": True}),
        ],
    )
    def test_it_waits_out_checks_companions_and_rolls_with_disadvantage(self, game, kind, more):
        game.bob.rolls(kind, 15, 16, **more)
        assert (game.roll.burdened, burdens(game)) == (False, {"bob": 2})

    def test_it_cancels_advantage(self, game):
        game.bob.rolls("attack", 9, 18, advantage=True)
        assert game.roll.total == 9

    def test_it_comes_before_declared_spends(self, game):
        game.bob.gets(1)
        game.bob.rolls("attack", 15, declared=["inspire"], dice=[4])
        assert (game.roll.total, game.roll.advantage, game.roll.steadied) == (15, False, True)

    def test_it_outlasts_the_session_until_the_dm_lifts_it(self, game):
        game.dm.end_session()
        game.dm.start_session()
        game.dm.clear_burden(player="bob")
        assert burdens(game) == {"bob": 1}
        with refused("no_effect", "no burden"):
            game.dm.clear_burden(player="ana")

    def test_a_late_report_takes_none_and_pays_nothing(self, game):
        game.bob.gets(1)
        game.bob.rolls("attack", 15, declared=["inspire"], rolled_at=game.now - 31)
        assert (game.roll.open, burdens(game), game.bob.player.inspiration) == (False, {"bob": 2}, 1)
        assert "too late" in game.roll.unpaid[0]


@pytest.mark.parametrize(
    ("story", "opening"),
    [
        ("霧" * 69, "霧" * 59),
        ("The mist thins " * 9, "The mist thins " * 3 + "The mist thins"),
        ("a " + "霧" * 69, "a " + "霧" * 57),
    ],
)
def test_a_long_story_goes_by_its_opening_words_in_any_language(game, story, opening):
    game.dm.alter_scene(cause="mundane", effect="random", story=story)
    assert (
        game.dm.end_round(dice=[1]).text == f"A round ends: Round 1. The d6 shows 1, so “{opening}…” reverts."
    )


def test_a_round_with_no_name_is_the_next_one(game):
    game.dm.end_round(round="round 4")
    game.dm.end_round(round="The chase")
    assert game.dm.end_round().text == "A round ends: Round 5."


def test_a_waiting_proposals_price_and_theft_follow_the_table(game):
    game.ana.alter_scene(cause="mundane", effect="tenuous", burden=["bob"])
    game.bob.claim(reason="bond")
    alteration, claim = game.table.proposals
    game.set(prices={"tenuous": 3, "played": 2})
    quoted = quote_proposal(game.table, "viewer", alteration, game.now)
    assert (quoted.cost, quoted.text.endswith("would steal 1 token: Bob takes 1 burden.")) == (4, True)
    assert "claims 2" in quote_proposal(game.table, "viewer", claim, game.now).text
    game.deal(1, 4)
    with refused("not_enough", "Steal 3"):
        quote_proposal(game.table, "ana", alteration, game.now)


def test_a_theft_waits_for_another_bearer_when_its_own_has_left(game):
    proposal = f"proposal-{game.ana.alter_scene(cause='mundane', effect='lasting', burden=['bob']).seq}"
    game.dm.remove_player(player="bob")
    with refused("not_found", "has left the table"):
        game.dm.approve(proposal=proposal)
    game.dm.approve(proposal=proposal, burden=["cy"])
    assert game.cy.player.burdens == 1
