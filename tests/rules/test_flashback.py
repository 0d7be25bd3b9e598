"""Flashback, for one NPC or a group, and Good Planning."""

import pytest

from tests.rules.game import refused
from tokenflip_rules import Item, Regard, quote_proposal


def price(game, start, to, tier=1):
    game.deal(20, 0)
    game.dm.set_npc(npc="nolan", name="Nolan", tier=tier, reaction=start)
    game.ana.flashback(npc="nolan", to=to)
    return game.pool[1]


def test_example_hostile_to_indifferent_at_tier_1_costs_1(game):
    assert price(game, "hostile", "indifferent") == 1


def test_example_friendly_to_intense_positive_at_tier_1_costs_1(game):
    assert price(game, "friendly", "intense_positive") == 1


def test_example_hostile_to_friendly_at_tier_1_costs_2(game):
    assert price(game, "hostile", "friendly") == 2
    assert game.ana.hears.text == (
        "Ana flips 2 tokens for a flashback: Nolan turns from hostile to friendly toward Robin."
    )


def test_example_one_step_at_tier_2_costs_2(game):
    assert price(game, "hostile", "indifferent", tier=2) == 2


@pytest.mark.parametrize(
    "ends", [("intense_negative", "intense_positive"), ("intense_positive", "intense_negative")]
)
def test_ruling_one_intense_reaction_turns_into_the_other_in_one_step(game, ends):
    assert price(game, *ends, tier=3) == 3


def test_ruling_a_table_can_raise_that_step_to_4(game):
    game.set(prices={"intense_swap": 4})
    assert price(game, "intense_negative", "intense_positive", tier=2) == 8


@pytest.mark.parametrize(
    ("start", "to", "steps"),
    [
        ("hostile", "intense_positive", 2),
        ("friendly", "intense_negative", 2),
        ("intense_negative", "indifferent", 2),
    ],
)
def test_ruling_a_flashback_costs_its_cheapest_route(game, start, to, steps):
    assert price(game, start, to) == steps


def test_ruling_the_tier_is_the_targets_and_a_player_cannot_restate_it(game):
    game.dm.set_npc(npc="nolan", name="Nolan", tier=3, reaction="hostile")
    game.di.flashback(npc="nolan", to="indifferent", tier=1, reaction="friendly", name="Nobody")
    assert game.pool == (0, 5)


@pytest.mark.parametrize(
    ("level", "tier"), [(1, 1), (4, 1), (5, 2), (10, 2), (11, 3), (16, 3), (17, 4), (20, 4)]
)
def test_ruling_a_group_takes_the_spenders_tier(game, level, tier):
    game.deal(20, 0)
    game.dm.set_character(player="ana", name="Robin", level=level)
    game.ana.rolls("check", 5, skill="Persuasion")
    assert game.ana.quote("group_flashback").cost == tier


def propose(game, **fields):
    game.ana.flashback(**{"name": "Nolan", "reaction": "hostile", "to": "friendly"} | fields)
    return next(iter(game.table.proposals))


def test_example_the_dockhand_costs_2_at_any_level_once_the_dm_approves(game):
    proposal = propose(game, story="We crewed together.")
    assert (game.pool, game.table.npcs) == ((3, 2), {})
    entry = game.dm.approve(proposal=proposal)
    assert entry.text == (
        "The DM approves, and Ana flips 2 tokens for a flashback: Nolan turns from hostile to friendly "
        "toward Robin."
    )
    assert (game.pool, entry.story, entry.flows[0].by) == ((1, 4), "We crewed together.", "ana")


@pytest.mark.parametrize(("rating", "tier"), [({}, 1), ({"tier": 4}, 4), ({"challenge": 11}, 3)])
def test_ruling_only_the_dm_grades_a_newcomer(game, rating, tier):
    game.deal(20, 0)
    game.dm.approve(proposal=propose(game, npc="villain", tier=2, challenge=5), **rating)
    assert (game.table.npcs["villain"].tier, game.pool[1]) == (tier, 2 * tier)
    game.dm.flashback(npc="guard", name="A guard", reaction="hostile", to="indifferent", **rating)
    assert game.table.npcs["guard"].tier == tier


def test_a_proposed_flashback_must_be_affordable_and_lapses_with_its_session(game):
    proposal = propose(game)
    with refused("invalid", "only its `tier`"):
        game.dm.approve(proposal=proposal, surcharge=1)
    with refused("not_enough"):
        game.dm.approve(proposal=proposal, tier=2)
    assert game.dm.reject(proposal=proposal).text == "The DM turns down Ana's flashback with Nolan."
    propose(game)
    game.deal(1, 4)
    with refused("not_enough"):
        propose(game)
    game.dm.end_session()
    assert not game.table.proposals


def test_someone_new_with_a_known_name_is_that_npc(game):
    game.dm.set_npc(name="Nolan", tier=3, reaction="indifferent")
    game.dm.set_npc(name="NOLAN", tier=3, reaction="indifferent")
    game.ana.flashback(name=" nolan ", reaction="hostile", to="friendly")
    assert (len(game.table.npcs), game.pool) == (1, (0, 5))


def test_an_npc_met_while_the_proposal_waited_is_priced_as_they_are(game):
    proposal = propose(game)
    game.dm.set_npc(name="Nolan", tier=3, reaction="indifferent")
    assert quote_proposal(game.table, "bob", proposal, game.now).cost == 3
    game.dm.approve(proposal=proposal)
    assert (len(game.table.npcs), game.pool) == (1, (0, 5))


def test_a_hidden_npc_comes_out_at_their_own_tier_and_under_the_players_name_for_them(game):
    game.deal(10, 0)
    game.dm.set_npc(
        npc="token-7", name="Steward, the traitor", tier=2, reaction="intense_negative", hidden=True
    )
    proposal = propose(game, npc="token-7", name="Steward")
    for_dm, for_ana = (quote_proposal(game.table, seat, proposal, game.now) for seat in ("dm", "ana"))
    assert (for_ana.cost, for_ana.text) == (2, game.table.proposals[proposal].text)
    assert (for_dm.cost, for_dm.text.endswith("your hidden NPC, Steward, the traitor.")) == (4, True)
    game.dm.approve(proposal=proposal)
    assert game.pool == (6, 4)
    assert game.ana.view["npcs"] == {
        "token-7": {
            "name": "Steward",
            "tier": 2,
            "reaction": "hostile",
            "toward": {"ana": {"reaction": "friendly"}},
        }
    }


@pytest.mark.parametrize(
    ("op", "fields", "settings"),
    [
        ("flashback", {"name": "Nolan", "reaction": "hostile", "to": "friendly"}, {"pool": False}),
        ("alter_scene", {"cause": "mundane", "effect": "random"}, {"pool": False}),
        ("claim", {"reason": "bond"}, {"stacking": False}),
    ],
)
@pytest.mark.parametrize("whole_system", [True, False])
def test_a_proposal_waits_while_its_option_is_off_and_says_so(game, op, fields, settings, whole_system):
    proposal = f"proposal-{getattr(game.ana, op)(**fields).seq}"
    game.set(**settings if whole_system else {"off": [op]})
    with refused("forbidden", "This table plays without"):
        game.dm.approve(proposal=proposal)
    with refused("forbidden", "This table plays without"):
        quote_proposal(game.table, "ana", proposal, game.now)


def test_a_waiting_flashback_says_when_it_can_no_longer_be_paid(game):
    proposal = propose(game)
    game.deal(1, 4)
    with refused("not_enough", "the players hold 1"):
        quote_proposal(game.table, "ana", proposal, game.now)


def test_an_unknown_npc_must_be_introduced(game):
    with refused("not_found", "give a name and reaction"):
        game.ana.flashback(npc="guard", to="friendly")


def test_a_flashback_moves_the_npc_for_the_spenders_character_alone(game):
    game.dm.set_npc(npc="squire", name="Pip", tier=1, reaction="indifferent")
    game.cy.flashback(npc="squire", to="friendly")
    game.cy.flashback(npc="squire", to="intense_positive", bond="devoted squire")
    npc = game.table.npcs["squire"]
    assert (npc.reaction, npc.toward) == ("indifferent", {"cy": Regard("intense_positive", "devoted squire")})
    assert game.pool == (1, 4)
    with refused("no_effect", "Pip is intensely positive (devoted squire) already"):
        game.cy.flashback(npc="squire", to="intense_positive")
    with refused("forbidden", "your own character"):
        game.cy.flashback(npc="squire", to="hostile", toward="ana")


def test_the_dms_flashback_is_toward_a_player_or_else_the_party(game):
    game.dm.set_npc(npc="nolan", name="Nolan", tier=1, reaction="indifferent")
    game.dm.flashback(npc="nolan", to="friendly", toward="ana")
    assert game.dm.flashback(npc="nolan", to="hostile").text.endswith("to hostile toward the party.")
    npc = game.table.npcs["nolan"]
    assert (npc.reaction, npc.toward, game.pool) == ("hostile", {"ana": Regard("friendly")}, (5, 0))


def test_only_an_intense_reaction_carries_a_bond(game):
    with refused("invalid", "Intense"):
        game.dm.set_npc(npc="nolan", name="Nolan", tier=1, reaction="hostile", bond="vendetta")


def test_editing_an_npc_keeps_what_flashbacks_bought_unless_the_dm_drops_it(game):
    nolan = {"npc": "nolan", "name": "Nolan", "tier": 1, "reaction": "hostile"}
    game.dm.set_npc(**nolan)
    game.ana.flashback(npc="nolan", to="indifferent")
    game.bob.flashback(npc="nolan", to="indifferent")
    game.dm.set_npc(**nolan, forget=["bob"])
    assert list(game.table.npcs["nolan"].toward) == ["ana"]
    game.dm.remove_npc(npc="nolan")
    assert not game.table.npcs


@pytest.mark.parametrize("skill", ["Persuasion", "performance"])
def test_a_group_flashback_gives_advantage_and_then_a_third_d20(game, skill):
    game.cy.rolls("check", 5, skill=skill)
    game.cy.group_flashback(dice=[8])
    game.cy.group_flashback(dice=[16])
    assert (game.roll.d20s, game.roll.total, game.pool) == ((5, 8, 16), 16, (1, 4))
    with refused("no_effect", "extra d20 already"):
        game.cy.group_flashback()


@pytest.mark.parametrize(("kind", "skill"), [("check", "Stealth"), ("check", None), ("attack", "Persuasion")])
def test_a_group_flashback_needs_persuasion_or_performance(game, kind, skill):
    game.cy.rolls(kind, 5, skill=skill)
    with refused("forbidden", "Persuasion or Performance"):
        game.cy.group_flashback()


def test_a_third_d20_is_not_sold_while_only_the_first_counts(game):
    game.cy.rolls("check", 5, skill="Persuasion", advantage=True, disadvantage=True)
    with refused("no_effect", "first die"):
        game.cy.group_flashback()


def test_a_group_may_be_given_its_own_tier(game):
    game.cy.rolls("check", 5, skill="Persuasion")
    game.cy.group_flashback(tier=3, dice=[8])
    assert game.pool == (0, 5)


def test_good_planning_costs_1_or_2_for_a_common_magic_item(game):
    game.ana.plan(item="a grail diary", npc="Henry", npc_description="her father")
    assert game.pool == (2, 3)
    assert list(game.table.items.values()) == [Item("a grail diary", "Henry", "her father", player="ana")]
    entry = game.bob.plan(item="a potion", npc="Meepo", magic=True)
    assert entry.text == "Bob flips 2 tokens for Good Planning: a potion (a common magic item), from Meepo."
    assert game.pool == (0, 5)


def test_an_item_is_crossed_off_by_its_owner_or_the_dm(game):
    game.ana.plan(item="rope", npc="Meepo")
    game.ana.plan(item="chalk", npc="Meepo")
    rope, chalk = game.table.items
    with refused("forbidden", "not yours"):
        game.bob.remove_item(item=rope)
    assert game.ana.remove_item(item=rope).text == "Ana crosses off rope."
    game.dm.remove_item(item=chalk)
    assert (game.table.items, game.pool) == ({}, (1, 4))


def test_good_plannings_giver_joins_the_people_met_once(game):
    game.ana.plan(item="rope", npc="Meepo")
    game.bob.plan(item="chalk", npc="meepo")
    assert [(npc.name, npc.reaction) for npc in game.table.npcs.values()] == [("Meepo", "indifferent")]


def test_ruling_naming_a_villain_as_a_giver_does_not_make_them_cheap(game):
    game.deal(20, 0)
    game.ana.plan(item="a ring", npc="The Lich")
    game.ana.flashback(name="The Lich", to="friendly")
    assert game.pool == (19, 1)
    game.dm.approve(proposal=next(iter(game.table.proposals)), tier=4)
    game.ana.flashback(name="The Lich", to="intense_positive")
    assert (game.pool, len(game.table.npcs)) == ((11, 9), 1)
