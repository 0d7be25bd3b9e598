import pytest

from tests.rules.game import PARTY, Game, refused


@pytest.mark.parametrize(("players", "pool"), [(5, (3, 2)), (4, (2, 2)), (1, (1, 0)), (0, (0, 0))])
def test_a_token_is_dealt_for_each_player_present_and_the_players_get_the_odd_one(players, pool):
    game = Game()
    game.dm.start_session(present=list(PARTY)[:players])
    assert game.pool == pool
    assert sum(player.present for player in game.table.players.values()) == players


def test_the_dm_may_name_another_total():
    game = Game()
    entry = game.dm.start_session(tokens=9)
    assert entry.text == "Session 1 begins with 5 players. The players hold 5 tokens and the DM 4."


def test_each_session_deals_afresh(game):
    game.ana.plan(item="rope", npc="Meepo")
    with refused("no_effect", "End it"):
        game.dm.start_session()
    assert game.dm.end_session().text == "Session 1 ends."
    game.dm.start_session(present=["ana", "bob", "ana"])
    assert (game.pool, game.table.session.number, game.cy.player.present) == ((1, 1), 2, False)


def test_a_late_arrival_adds_a_token_only_if_the_dm_says_so():
    game = Game()
    game.dm.start_session(present=["ana", "bob"])
    assert game.dm.set_present(player="cy", present=True).text == "Cy arrives."
    assert game.pool == (1, 1)
    game.dm.set_present(player="di", present=True, deal=True)
    assert game.pool == (2, 1)
    entry = game.dm.set_present(player="ed", present=True, deal=True)
    assert (game.pool, entry.text) == ((2, 2), "Ed arrives, and a token is dealt to the DM.")


def test_a_player_who_steps_away_takes_no_token_along(game):
    with refused("invalid", "adjust the pool"):
        game.dm.set_present(player="ana", present=False, deal=True)
    game.dm.set_present(player="ana", present=False)
    assert game.pool == (3, 2)
    with refused("no_effect", "Ana is away already"):
        game.dm.set_present(player="ana", present=False)


def test_any_seated_player_may_spend_even_one_who_is_away(game):
    game.dm.set_present(player="ana", present=False)
    game.ana.plan(item="rope", npc="Meepo")
    assert game.pool == (2, 3)


def test_tokens_are_spent_only_while_a_session_is_open_but_inspiration_at_any_time():
    game = Game()
    game.ana.gets(1)
    game.ana.rolls("check", 5)
    with refused("no_session", "The DM can start one"):
        game.ana.boost()
    with refused("no_session", "You can start one"):
        game.dm.disadvantage()
    game.ana.inspire(dice=[12])
    assert game.roll.total == 12


@pytest.mark.parametrize(
    ("held", "advice"), [(0, "hold 0. Wait for"), (1, "hold 1. Choose something cheaper")]
)
def test_a_side_with_no_tokens_is_told_only_to_wait(game, held, advice):
    game.deal(held, 4)
    with refused("not_enough", advice):
        game.ana.boost(by_hand=True, tokens=2)


def test_proposed_alterations_lapse_with_the_session_and_claims_do_not(game):
    game.ana.alter_scene(cause="mundane", effect="random")
    game.bob.claim(reason="flaw")
    assert game.dm.end_session().text == "Session 1 ends, and 1 proposal lapses."
    game.dm.start_session()
    assert [proposal["kind"] for proposal in game.dm.view["proposals"].values()] == ["claim"]


def test_a_table_without_the_pool_deals_no_tokens():
    game = Game()
    game.set(pool=False)
    assert game.dm.start_session().text == "Session 1 begins with 5 players."
    assert game.pool == (0, 0)
    with refused("forbidden", "without the token pool"):
        game.ana.plan(item="rope", npc="Meepo")
