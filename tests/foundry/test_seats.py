"""Setting up: the DM link, pairing, and levels that follow the sheet."""

import json

from playwright.sync_api import expect

from tests.foundry.game import API
from tests.foundry.world import sheet


def test_players_are_paired_with_nothing_to_type_and_no_secret_enters_foundry(empty_game):
    game = empty_game
    ana = game.join("ana")
    expect(ana.tray).to_contain_text("has not connected this world")
    gm = game.join_as_gm(link=f"  <{game.link}>  ")
    ana.online()

    gm.page.close()
    ben = game.join("ben")
    expect(ben.tray).to_contain_text("as soon as a GM is connected")
    gm.open().online()
    ben.online()
    anas_laptop = game.join("ana").online()
    game.reported(ana.reload().online().roll("attack", 11))
    assert game.view["players"]["ana"]["character"] == {"name": "Robin", "level": 5, "sheet": "robin"}

    stored = [user.run("return Object.values(localStorage)") for user in (gm, ana, ben, anas_laptop)]
    keys = {json.loads(value)["key"] for values in stored for value in values}
    assert len(keys) == 4
    assert game.dm.key in keys
    all_that_foundry_heard = json.dumps(game.world.writes)
    assert not [key for key in keys if key in all_that_foundry_heard]


def test_a_wrong_link_is_explained_and_changes_nothing(empty_game):
    game = empty_game
    gm, address = game.join("gm"), game.link.partition("#")[0]
    for link, why in (
        (address, "not a table's link"),
        (game.dm.invite(), "Paste the DM link."),
        (f"{address}#{'x' * 22}", "key"),
    ):
        gm.paste(link)
        expect(gm.tray.locator("form > :last-child")).to_contain_text(why)
    assert not game.world.writes
    assert gm.run("return localStorage.length") == 0


def test_a_seat_that_the_dm_ended_is_not_given_back_unasked(game):
    game.dm.do("remove_player", player="ben")
    expect(game.ben.reload().tray).to_contain_text("has ended this browser's seat")
    game.gm.reload().online().catch_up()
    assert "ben" not in game.view["players"]
    game.ben.tray.get_by_role("button", name="Ask for a seat").click()
    game.ben.online()

    link = game.dm.ask("rotate")["link"]
    game.gm.wait_for(f"!{API}.online").paste(link)
    game.gm.online()


def test_a_user_with_no_character_is_seated_once_they_own_one(empty_game):
    game = empty_game
    game.world.documents |= {"User.cam": {"name": "Cam"}, "Actor.wren": sheet("Wren", level=0)}
    gm, cam = game.join_as_gm(), game.join("cam")
    expect(cam.tray).to_contain_text("choose your character")
    gm.update("Actor.wren", {"ownership.cam": 3})
    cam.online()
    assert game.view["players"]["cam"]["character"] == {"name": "Wren", "level": 1}


def test_levels_follow_the_sheet_but_never_at_a_cost(game):
    def after(uuid, changes):
        """Ana's character and Inspiration, once the GM's browser has dealt with a change."""
        game.gm.update(uuid, changes)
        # Its commands are answered in order, so this one's answer comes after any `follow_sheet`.
        game.gm.send("rename_player", player="ben", name=f"Ben {game.dm.seq}")
        ana = game.view["players"]["ana"]
        return ana["character"]["name"], ana["character"]["level"], ana["inspiration"]

    def create(data):
        return game.gm.run("return (await standin.create('Actor', arg)).id", data)

    assert after("Actor.robin", {"system.details.level": 8}) == ("Robin", 8, 4)
    # A class is taken off the sheet, on the way to a level-up.
    assert after("Actor.robin", {"system.details.level": 0}) == ("Robin", 8, 4)
    assert after("Actor.robin", {"system.details.level": 2}) == ("Robin", 8, 4)
    assert after("Actor.robin", {"system.details.level": 9}) == ("Robin", 9, 4)

    polymorphed = {"flags": {"dnd5e": {"isPolymorphed": True, "originalActor": "robin"}}}
    bear = create(sheet("Robin (Bear)", "ana", level=6) | polymorphed)
    assert after("User.ana", {"characterId": bear}) == ("Robin", 9, 4)

    # The heir's sheet is handed over before the death is confirmed.
    heir = create(sheet("Wren Ashby", "ana", level=4))
    assert after("User.ana", {"characterId": heir}) == ("Robin", 9, 4)
    expect(game.gm.notifications).to_contain_text("If Robin has died, confirm it")
    assert after("User.ana", {"characterId": "robin"}) == ("Robin", 9, 4)

    ana = game.gm.unfold("DM", "Players").locator("[data-player=ana]")
    ana.get_by_role("button", name="Death").click()
    ana.get_by_label("Heir").fill("Wren")
    ana.locator("button[type=submit]").click()
    game.eventually(lambda: game.view["players"]["ana"].get("fallen"))
    assert after("Actor.robin", {"system.details.level": 10}) == ("Wren", 5, 0)

    assert after("User.ana", {"characterId": heir}) == ("Wren Ashby", 5, 0)
    assert after(f"Actor.{heir}", {"system.details.level": 6}) == ("Wren Ashby", 6, 0)

    third = create(sheet("Moss", "ana", level=1))
    assert after("User.ana", {"characterId": third}) == ("Wren Ashby", 6, 0)
    game.dm.do("character_died", player="ana")
    game.eventually(lambda: game.view["players"]["ana"]["character"]["name"] == "Moss")
    assert game.view["players"]["ana"]["fallen"] == ["robin", heir]
