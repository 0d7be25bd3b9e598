"""Who sees what. `test_any_evening` checks that no frame depends on a secret."""

import pytest

from tests.rules.game import refused


@pytest.mark.parametrize(
    ("visibility", "seen_by"),
    [("public", ["dm", "ana", "bob", "viewer"]), ("private", ["dm", "ana"]), ("blind", ["dm"])],
)
def test_a_roll_and_its_entry_reach_only_those_who_may_see_them(game, visibility, seen_by):
    entry = game.ana.rolls("check", 17, visibility=visibility)
    for key in ("dm", "ana", "bob", "viewer"):
        seat = getattr(game, key)
        assert bool(seat.view["rolls"]) == ("17" in seat.hears.text) == (key in seen_by)
        assert (seat.hears.seq, seat.hears.op) == (entry.seq, "report_roll" if key in seen_by else "hidden")


def test_a_target_and_success_against_it_are_the_dms_secret_unless_visible(game):
    assert (
        game.ana.rolls("check", 17, target=13).text == "Robin's check: the d20 shows 17, for a total of 17."
    )
    assert not {"target", "success"} & game.ana.view["rolls"][game.last_roll].keys()
    assert {"target": 13, "success": True}.items() <= game.dm.view["rolls"][game.last_roll].items()
    game.dm.set_target(target=14)
    assert game.ana.hears.op == "hidden"
    game.dm.set_target(target=19, target_visible=True)
    assert {"target": 19, "success": False}.items() <= game.ana.view["rolls"][game.last_roll].items()


@pytest.mark.parametrize("target", [5, 25])
def test_a_spend_that_the_dm_declares_does_not_give_away_a_hidden_target(game, target):
    entry = game.dm.rolls("attack", 10, target=target, declared=["boost"], dice=[2])
    assert entry.text.endswith("1d6 adds 2, for a total of 12.")


def test_a_roll_out_of_sight_is_no_different_from_one_never_made(game):
    game.dm.rolls("attack", 17, visibility="private")
    with refused("not_found"):
        game.ana.disadvantage()
    game.ana.rolls("check", 5, visibility="blind")
    for ask in (game.ana.boost, game.ana.offers, game.bob.resolve_roll, lambda: game.dm.boost(as_="ana")):
        with refused("not_found"):
            ask()


def test_its_roller_may_resolve_a_blind_roll_and_learns_nothing(game):
    game.ana.rolls("check", 5, visibility="blind")
    game.ana.resolve_roll()
    assert (game.roll.open, game.ana.hears.op) == (False, "hidden")


def test_a_payment_is_public_even_when_its_roll_is_not(game):
    game.ana.gets(1)
    game.ana.rolls("check", 5, visibility="private")
    spend = game.ana.boost(dice=[4], story="I palm the key.")
    assert (game.bob.hears.text, game.bob.hears.story) == ("Ana spends 1 token on a secret roll.", None)
    game.dm.undo(entry=spend.seq)
    assert game.bob.hears.text == f"The DM undoes entry {spend.seq}."
    assert "adds 4" in game.ana.hears.text
    game.ana.inspire(dice=[9])
    assert game.bob.hears.text == "Ana spends 1 Inspiration on a secret roll."


def test_a_free_spend_on_a_secret_roll_is_no_payment_to_tell_of(game):
    game.set(prices={"boost": 0})
    game.ana.rolls("check", 5, visibility="private", declared=["boost"], dice=[4])
    assert game.bob.hears.op == "hidden"


def test_the_roller_of_a_blind_roll_hears_why_a_declared_spend_was_not_paid(game):
    game.ana.rolls("check", 17, visibility="blind", declared=["inspire"])
    assert game.ana.hears.text.startswith("Inspire was not paid")
    assert "17" not in game.ana.hears.text
