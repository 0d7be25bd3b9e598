"""Who sees what. `test_any_evening` checks that no frame depends on a secret."""

import pytest
from msgspec.structs import replace

from tests.rules.game import refused, wire
from tokenflip_rules import seen_entry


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
    assert (game.bob.hears.text, game.bob.hears.story) == ("Ana spends on a secret roll.", None)
    game.dm.undo(entry=spend.seq)
    assert game.bob.hears.text == f"The DM undoes entry {spend.seq}."
    assert "adds 4" in game.ana.hears.text
    game.ana.inspire(dice=[9])
    assert game.bob.hears.text == "Ana spends on a secret roll."


def test_a_free_spend_on_a_secret_roll_is_no_payment_to_tell_of(game):
    game.set(prices={"boost": 0})
    game.ana.rolls("check", 5, visibility="private", declared=["boost"], dice=[4])
    assert game.bob.hears.op == "hidden"


def test_the_roller_of_a_blind_roll_hears_why_a_declared_spend_was_not_paid(game):
    game.ana.rolls("check", 17, visibility="blind", declared=["inspire"])
    assert game.ana.hears.text.startswith("Inspire was not paid")
    assert "17" not in game.ana.hears.text
    assert game.bob.hears.op == "hidden"


@pytest.mark.parametrize("paid", [[], ["boost"]])
def test_nobody_else_hears_what_was_declared_on_a_blind_roll_even_from_format_1(game, paid):
    entry = game.ana.rolls("check", 17, visibility="blind", declared=[*paid, "succeed"], dice=[2] * len(paid))
    assert game.bob.hears.text == ("Ana spends on a secret roll." if paid else entry.stub().text)
    told = "Ana spends 1 token on a secret roll. " * len(paid) + game.roll.unpaid[0]
    stored = replace(game.ledger[-1], cover=replace(entry, text=told, roll=None))
    for seat in ("ana", "bob"):
        assert seen_entry(stored, seat, game.table) == getattr(game, seat).hears


def test_those_who_hear_a_secret_entry_are_told_that_it_is_one(game):
    game.ana.rolls("check", 5)
    assert not game.dm.hears.secret
    game.ana.rolls("check", 5, visibility="private", declared=["boost"], dice=[2])
    assert [seat.hears.secret for seat in (game.dm, game.ana, game.bob)] == [True, True, False]


@pytest.mark.parametrize("undone", ["the hiding", "a change of name"])
def test_no_undo_shows_what_an_npc_was_called_while_hidden(game, undone):
    def call(name, hidden):
        return game.dm.set_npc(npc="steward", name=name, tier=1, reaction="friendly", hidden=hidden)

    call("Steward", False)
    entry = call("Steward", True)
    call("Steward, the traitor", True)
    if undone == "a change of name":
        entry = call("Steward", True)
        call("Steward", False)
    with refused("conflict", f"Undo entry {game.table.seq} first"):
        game.dm.undo(entry=entry.seq)


@pytest.mark.parametrize("first", [None, 25])
def test_no_undo_shows_a_target_that_was_hidden_or_never_set(game, first):
    game.ana.rolls("check", 5, target=first)
    hidden = game.dm.set_target(target=15)
    shown = game.dm.set_target(target=15, target_visible=True)
    with refused("conflict", f"Undo entry {shown.seq} first"):
        game.dm.undo(entry=hidden.seq)


@pytest.mark.parametrize("spender", ["ana", "dm"])
def test_others_hear_nothing_of_what_was_bought_on_a_secret_roll(game, spender):
    game.ana.gets(3)
    game.ana.rolls("check", 5, visibility="private" if spender == "ana" else "blind")
    game.ana.succeed() if spender == "ana" else game.dm.disadvantage(dice=[2])
    heard = wire(game.viewer.hears)
    assert heard["op"] == "secret"
    assert heard.keys() <= {"seq", "op", "by", "at", "text", "session", "pool"}
    assert heard["text"] == f"{'Ana' if spender == 'ana' else 'The DM'} spends on a secret roll."


def test_a_cover_stored_in_format_1_is_told_as_sparingly(game):
    game.ana.gets(3)
    game.ana.rolls("check", 5, visibility="private")
    entry = game.ana.succeed()
    stored = replace(entry, text="Ana spends 3 Inspiration on a secret roll.", roll=None)
    assert seen_entry(replace(game.ledger[-1], cover=stored), "bob", game.table) == game.bob.hears


def test_whoever_is_seated_under_a_removed_players_id_inherits_no_secret(game):
    game.ana.rolls("check", 17, visibility="private")
    spend = game.ana.boost(dice=[4])
    secret = game.ledger[-1]
    game.dm.undo(entry=game.dm.remove_player(player="ana").seq)
    assert seen_entry(secret, "ana", game.table) == replace(spend, secret=True)

    game.dm.remove_player(player="ana")
    game.dm.seat_player(player="ana", name="Another Ana", character={"name": "Wren", "level": 1})
    assert seen_entry(secret, "ana", game.table).op == "secret"
    with refused("conflict", "Someone new"):
        game.dm.undo(entry=spend.seq)
    game.dm.add_story(entry=spend.seq, story="She palmed the key.")
    assert game.ana.hears.op == "hidden"


def test_visibility_can_change_and_spends_follow_it(game):
    game.dm.rolls("attack", 20, visibility="private")
    game.dm.set_visibility(visibility="public")
    assert game.ana.offers()["Disadvantage"].why_not is None
    with refused("forbidden", "not yours"):
        game.ana.set_visibility(visibility="blind")
    with refused("no_effect"):
        game.dm.set_visibility(visibility="public")

    game.ana.rolls("check", 5)
    game.ana.set_visibility(visibility="blind")
    assert game.last_roll not in game.ana.view["rolls"]
    with refused("not_found"):
        game.ana.set_visibility(visibility="public")


def test_nothing_of_a_hidden_npc_reaches_a_player_until_it_is_revealed(game):
    steward = {"npc": "steward", "name": "Steward, secretly the traitor", "tier": 2, "reaction": "hostile"}
    first = game.dm.set_npc(**steward, hidden=True)
    game.dm.set_npc(**steward | {"tier": 1})
    game.dm.flashback(npc="steward", to="indifferent", story="The traitor smiles.")
    game.dm.undo(entry=game.dm.remove_npc(npc="steward").seq)
    heard = [seen_entry(outcome, "ana", game.table) for outcome in game.ledger[first.seq - 1 :]]
    assert "traitor" not in str(wire([heard, game.ana.view]))
    for ask in (game.ana.flashback, lambda **fields: game.ana.quote("flashback", **fields)):
        with refused("not_found", "Nobody like that"):
            ask(npc="steward", to="friendly")

    game.dm.set_npc(**steward, hidden=False)
    assert list(game.ana.view["npcs"]) == ["steward"]


def test_a_personality_is_seen_by_its_player_and_the_dm_and_ends_with_the_character(game):
    game.ana.set_personality(flaw="I serve the cult.")
    assert (
        game.ana.view["personalities"]
        == game.dm.view["personalities"]
        == {"ana": {"flaw": "I serve the cult."}}
    )
    assert "cult" not in str(wire([game.bob.view, game.bob.hears]))
    with refused("no_effect"):
        game.ana.set_personality(flaw="I serve the cult.")
    game.dm.character_died(player="ana")
    assert game.table.personalities == {}
