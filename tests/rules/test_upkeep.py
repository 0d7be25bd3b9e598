"""Seats, sheets, corrections, settings and limits."""

import pytest
from msgspec.structs import replace

from tests.rules.game import refused
from tokenflip_rules import Character, Settings, limits, new_table

NEWCOMER = {"name": "Flo", "character": {"name": "Ash", "level": 1}}


def test_each_seat_gives_only_its_own_commands(game):
    with refused("forbidden", "Only the DM can do that"):
        game.ana.award(player="ana", reason="bond")
    with refused("forbidden", "Play “as” one of them"):
        game.dm.claim(reason="bond")
    with refused("forbidden", "only watches"):
        game.viewer.plan(item="rope", npc="Meepo")


def test_the_dm_alone_may_act_as_a_player(game):
    entry = game.dm.plan(item="rope", npc="Meepo", as_="ana")
    assert (entry.by, entry.player, game.pool) == ("dm", "ana", (2, 3))
    with refused("forbidden", "Only the DM plays “as” someone else"):
        game.bob.plan(item="rope", npc="Meepo", as_="ana")
    with refused("not_found", "Choose 'ana', 'bob', 'cy', 'di' or 'ed'."):
        game.dm.plan(item="rope", npc="Meepo", as_="flo")


@pytest.mark.parametrize(("key", "code"), [("dm", "invalid"), ("viewer", "invalid"), ("ana", "no_effect")])
def test_a_new_player_needs_an_id_of_their_own(game, key, code):
    with refused(code):
        game.dm.seat_player(player=key, **NEWCOMER)


def test_a_player_who_leaves_takes_their_rolls_and_proposals_along(game):
    game.ana.rolls("check", 5)
    game.ana.claim(reason="bond")
    game.dm.rename_player(player="ana", name="Anna")
    assert game.dm.remove_player(player="ana").text == "Anna leaves the table."
    assert (game.table.rolls, game.table.proposals) == ({}, {})
    with refused("not_found", "No such proposal is waiting"):
        game.dm.reject(proposal="proposal-9")


def test_a_sheet_is_followed_only_where_that_is_safe(game):
    sheet = {"player": "ana", "sheet": "robin", "name": "Robin"}
    game.ana.gets(5)
    game.dm.follow_sheet(**sheet, level=8)
    with refused("no_effect", "matches"):
        game.dm.follow_sheet(**sheet, level=8)
    with refused("no_effect", "would cost Ana Inspiration"):
        game.dm.follow_sheet(**sheet, level=4)
    game.dm.character_died(player="ana")
    with refused("no_effect", "has died"):
        game.dm.follow_sheet(**sheet, level=8)
    with refused("no_effect", "died already"):
        game.dm.character_died(player="ana", sheet="robin")


def test_a_sheet_still_being_built_never_lowers_an_heir(game):
    game.ana.gets(5)
    game.dm.character_died(player="ana")
    game.dm.set_character(player="ana", name="Wren", level=6)
    game.dm.follow_sheet(player="ana", sheet="wren", name="Wren", level=1)
    assert game.ana.player.character.level == 6
    game.dm.follow_sheet(player="ana", sheet="wren", name="Wren", level=6)
    assert game.ana.player.character == Character("Wren", 6, "wren")


def test_corrections_are_differences(game):
    assert (
        game.dm.adjust_pool(players=-1, dm=3).text
        == "The DM corrects the pool: the players hold 2 and the DM 5."
    )
    game.ana.gets(3)
    assert game.ana.gets(-1).text == "The DM corrects Ana's Inspiration by -1."
    assert game.ana.player.inspiration == 2


@pytest.mark.parametrize(
    ("op", "fields", "code"),
    [
        ("adjust_pool", {}, "no_effect"),
        ("adjust_pool", {"dm": -3}, "not_enough"),
        ("adjust_pool", {"dm": 96}, "invalid"),
        ("adjust_inspiration", {"player": "ana", "points": 0}, "no_effect"),
        ("adjust_inspiration", {"player": "ana", "points": -1}, "not_enough"),
        ("configure", {"settings": {"pool": True}}, "no_effect"),
        ("configure", {"settings": {"roll_window": 0}}, "invalid"),
        ("configure", {"settings": {"prices": {"boost": -1}}}, "invalid"),
        ("configure", {"settings": {"prices": 3}}, "invalid"),
    ],
)
def test_a_correction_must_change_something_and_keep_within_bounds(game, op, fields, code):
    with refused(code):
        getattr(game.dm, op)(**fields)


def test_a_new_table_plays_both_systems_with_no_variant():
    assert replace(new_table("Mine").settings, prices={}) == Settings(
        pool=True,
        stacking=True,
        level_cap=True,
        spend_for_others=False,
        extra_dice=False,
        inspire_after_roll=True,
        tokens_on_saves=False,
        require_story=False,
        roll_window=300,
    )


def test_prices_are_data_and_change_one_at_a_time(game):
    game.set(prices={"played": 3})
    entry = game.set(prices={"boost": 2}, roll_window=60)
    assert entry.text == "The DM sets “Boost, a die” to 2 and sets “Seconds a roll stays open” to 60."
    game.dm.award(player="ana", reason="bond")
    game.ana.rolls("check", 5, declared=["boost", "advantage"], dice=[1, 1])
    assert (game.pool, game.ana.player.inspiration, game.roll.closes_at) == ((0, 5), 3, game.now + 60)


def test_a_table_older_than_a_price_plays_its_default(game):
    game.table = replace(game.table, settings=Settings(prices={}))
    assert game.ana.quote("plan", item="rope", npc="Meepo").cost == 1


@pytest.mark.parametrize(
    ("limit", "add"),
    [
        ("PLAYERS", lambda game, n: game.dm.seat_player(player=f"p{n}", **NEWCOMER)),
        ("NPCS", lambda game, n: game.dm.set_npc(npc=f"n{n}", name="Pip", tier=1, reaction="hostile")),
        ("ITEMS", lambda game, n: game.ana.plan(item="rope", npc="Meepo")),
        ("ALTERATIONS", lambda game, n: game.dm.alter_scene(cause="mundane", effect="random")),
        ("PROPOSALS_A_PLAYER", lambda game, n: game.ana.claim(reason="bond")),
        ("OPEN_ROLLS_A_SEAT", lambda game, n: game.ana.rolls("check", 5)),
        ("SPENDS_A_ROLL", lambda game, n: game.bob.boost(dice=[1])),
        ("D20S_A_ROLL", lambda game, n: game.bob.inspire(dice=[2])),
    ],
)
def test_what_a_table_holds_is_limited(game, limit, add):
    free = dict.fromkeys(["plan", "mundane", "random", "alter_minimum", "boost", "inspire"], 0)
    game.set(prices=free, extra_dice=True)
    game.bob.rolls("check", 5)
    most = getattr(limits, limit)
    for n in range(most - {"PLAYERS": 5, "D20S_A_ROLL": 1}.get(limit, 0)):
        add(game, n)
    with refused("invalid", f"The limit is {most} "):
        add(game, most)
