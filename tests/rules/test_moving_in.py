"""Bringing a group to a new table."""

import pytest

from tests.rules.game import Game, refused

PARTY = [("Ana", "Robin, the Bold", 7, 2), ("Łukasz", "鈴木", 3, 0)]
TABS = "Ana\tRobin, the Bold\t7\t2\nŁukasz\t鈴木\t3\t"
COMMAS = 'Ana,"Robin, the Bold",7,2\nŁukasz,鈴木,3'


def seated(game):
    return [(p.name, p.character.name, p.character.level, p.inspiration) for p in game.table.players.values()]


@pytest.mark.parametrize(
    "text",
    [
        TABS,
        COMMAS,
        TABS.replace("\t", ";"),
        TABS.replace("\n", "\r"),
        "\ufeffPlayer,Character,Level,Inspiration\r\n" + COMMAS.replace("\n", "\r\n,,,\r\n\r\n"),
        "Our party\t\t\t\n\n" + TABS,
        "Tuesdays, at eight, upstairs\n PLAYER \tPC\tLvl.\tInsp\n" + TABS,
        "Level;Class;Character;Name;Inspiration\n7.0;Bard;Robin, the Bold;Ana;+2\n\uff13;Monk;鈴木;Łukasz;",
        "\t" + TABS.replace("\n", "\n\t"),
        'Ana , "Robin, the Bold", 7 , 2\n Łukasz, 鈴木, 3 ',
    ],
)
def test_a_party_reads_the_same_however_it_is_pasted_and_is_one_step(text):
    game = Game({})
    preview = game.dm.quote("seat_party", text=text).text
    entry = game.dm.seat_party(text=text)
    assert (seated(game), entry.text) == (PARTY, preview)
    game.dm.undo(entry=entry.seq)
    assert seated(game) == []


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        (" \n", "invalid", "There is nobody in that."),
        ("Flo,Wren,3\n\nGus,Ash", "invalid", "Row 3: There is no level."),
        ("Flo,Wren\nGus,Ash,3", "invalid", "Row 1: There is no level."),
        ("Flo,Wren,three", "invalid", "Row 1: The level is “three”."),
        ("Flo,Wren,31", "invalid", "Row 1: “level” must be at most 30."),
        ("Flo,Wren,3,1,Rogue", "invalid", "Row 1 has too many cells."),
        ("Player,Level\nFlo,3", "invalid", "Row 1, the header, has no “character” column."),
        ("Player,PC,Level,Lvl\nFlo,Wren,3,4", "invalid", "two “level” columns"),
        ("Flo,Wren,3\nflo,Ash,3", "no_effect", "Row 2: flo is seated already."),
    ],
)
def test_a_wrong_paste_names_its_row(game, text, code, message):
    with refused(code, message):
        game.dm.seat_party(text=text)


def test_a_seat_needs_no_id_and_never_takes_one_that_was_used(game):
    game.dm.remove_player(player="ana")
    for name, key in {"Ana": "ana-2", "DM": "dm-2", "Jean Luc": "jean-luc"}.items():
        entry = game.dm.seat_player(name=name, character={"name": "Wren", "level": 2}, inspiration=3)
        assert (entry.player, game.table.players[key].inspiration) == (key, 2)


def test_the_whole_party_levels_at_once_and_a_loss_shows_first(game):
    game.dm.level_party()
    assert [level for _, _, level, _ in seated(game)] == [8, 9, 4, 2, 13]
    game.ed.gets(9)
    assert game.dm.quote("level_party", level=4).lost == 5
    game.dm.level_party(level=4)
    with refused("no_effect"):
        game.dm.level_party(level=4)


def test_a_table_can_be_renamed(game):
    game.dm.rename_table(name=" Tuesday ")
    assert game.ana.view["name"] == "Tuesday"
    with refused("no_effect"):
        game.dm.rename_table(name="Tuesday")
