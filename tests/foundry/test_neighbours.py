"""Living with the sheet's own Inspiration box, with other modules, and with a newer server."""

import json
import tomllib

from playwright.sync_api import expect

from tests.foundry.world import MODULE, player

BOX = "system.attributes.inspiration"


def is_ticked(game, actor):
    return game.world.documents[f"Actor.{actor}"]["system"]["attributes"]["inspiration"]


def test_the_sheets_box_follows_the_table_and_a_gms_tick_awards_one(empty_game, relay):
    game = empty_game
    game.world.documents["Actor.thorn"]["system"]["attributes"]["inspiration"] = True
    # Cam shares Ana's sheet, and will hold Inspiration while she has none.
    game.world.documents["User.cam"] = player("Cam", "Robin")["User.cam"]
    game.world.documents["Actor.robin"]["ownership"]["cam"] = 3
    gm, second = game.join_as_gm(), game.join_as_gm("gm2")
    ana, _ = game.join("ana").online(), game.join("cam").online()

    def held():
        return {id: each["inspiration"] for id, each in game.view["players"].items()}

    assert held() == {"ana": 0, "ben": 1, "cam": 0}
    game.dm.do("adjust_inspiration", player="cam", points=1)
    ana.update("Actor.robin", {BOX: True})
    expect(ana.notifications).to_contain_text("keeps this box ticked")

    double_click = "await Promise.all([1, 2].map(() => standin.fromUuid('Actor.robin').update(arg)))"
    gm.run(double_click, {BOX: True})
    gm.wait_for("standin.fromUuid('Actor.robin').system.attributes.inspiration")
    gm.update("Actor.robin", {BOX: True, "system.details.bond": "A sheet sends every field"})
    gm.update("Actor.robin", {BOX: False})
    assert is_ticked(game, "robin")

    # Ben is away, so a GM's browser sees to his sheet.
    game.dm.do("adjust_inspiration", player="ben", points=-1)
    game.eventually(lambda: not is_ticked(game, "thorn"))
    game.outlast_backups()
    assert held() == {"ana": 1, "ben": 0, "cam": 1}
    assert len(game.entries("award")) == 1
    ticks = [write for write in game.world.written("update", "Actor") if "inspiration" in str(write["data"])]
    assert [(write["uuid"], write["by"]) for write in ticks] == [
        ("Actor.robin", "ana"),
        ("Actor.thorn", "gm"),
    ]

    assert not [line for line in game.world.under("ChatMessage") if "cleared" in line["content"]]

    # Two GMs tick it, each before hearing of the other's award.
    game.relay.downstream.clear()
    for user in (gm, second):
        user.update("Actor.thorn", {BOX: True})
    game.eventually(lambda: held()["ben"])
    game.relay.downstream.set()
    game.outlast_backups()
    assert held()["ben"] == 1
    game.dm.do("adjust_inspiration", player="ben", points=-1)
    game.eventually(lambda: not is_ticked(game, "thorn"))

    # A table that plays no stacking Inspiration leaves the box to dnd5e.
    game.dm.do("configure", settings={"stacking": False})
    gm.catch_up().update("Actor.thorn", {BOX: True})
    assert is_ticked(game, "thorn")


def test_a_tick_from_before_the_box_followed_the_table_is_not_cleared_in_silence(empty_game):
    game = empty_game
    game.world.documents["Actor.robin"]["system"]["attributes"]["inspiration"] = True
    game.dm.do("seat_player", player="ana", name="Ana", character={"name": "Robin", "level": 5})
    gm = game.join_as_gm()
    [told] = game.eventually(lambda: game.world.under("ChatMessage"))
    assert "Robin" in told["content"]
    assert told["whisper"] == ["ana", "gm", "gm2"]
    assert not is_ticked(game, "robin")
    gm.update("Actor.robin", {BOX: True})
    game.eventually(lambda: is_ticked(game, "robin"))
    assert game.view["players"]["ana"]["inspiration"] == 1


def test_a_gm_is_told_once_of_each_module_whose_rolls_are_missed(empty_game):
    game = empty_game
    game.world.modules += ["monks-tokenbar", "rsreforged"]
    game.join("ana")
    gm = game.join("gm")
    game.eventually(lambda: game.world.written("update", "User.gm"))
    game.world.modules += ["beyond20", "flash-rolls-5e"]
    gm.reload()
    game.eventually(lambda: len(game.world.written("update", "User.gm")) == 2)
    # The world answers in order, so any third whisper would be there by now.
    gm.reload().update("User.gm", {"name": "Dana"})

    first, second = game.world.under("ChatMessage")
    assert first["whisper"] == second["whisper"] == ["gm"]
    named = [[id for id in game.world.modules if f"{id}:" in told["content"]] for told in (first, second)]
    assert named == [["monks-tokenbar", "rsreforged"], ["beyond20", "flash-rolls-5e"]]
    assert "Spends by hand work" in first["content"]


def test_a_gm_is_told_when_the_server_is_newer_than_the_module(empty_game):
    game = empty_game
    gm = game.join_as_gm()
    expect(gm.tray).not_to_contain_text("Update Tokenflip")

    def as_a_later_version(browser):
        def relay(text):
            frame = json.loads(text)
            browser.send(json.dumps(frame | {"version": "0.10.0"} if "version" in frame else frame))

        browser.connect_to_server().on_message(relay)

    gm.context.route_web_socket("**/ws", as_a_later_version)
    expect(gm.reload().tray).to_contain_text("the table's server is 0.10.0. Update Tokenflip")


def test_the_manifest_has_the_packages_version_and_licence_and_claims_nothing_unproven():
    manifest = json.loads((MODULE / "module.json").read_bytes())
    package = tomllib.loads((MODULE.parent / "pyproject.toml").read_text(encoding="utf-8"))
    assert manifest["version"] == package["project"]["version"]
    assert (MODULE / manifest["license"]).read_bytes() == (MODULE.parent / "LICENSE").read_bytes()
    assert "verified" not in json.dumps(manifest)
