"""The GM's self-check passes on a sound module, fails on a broken one, and leaves nothing behind."""

from playwright.sync_api import expect

from tests.foundry.game import both_versions, version_6


def gm_in_a_session(game):
    gm = game.join_as_gm()
    game.join("ana").online()
    game.dm.do("start_session", tokens=6)
    game.eventually(lambda: game.world.under("ChatMessage"))
    gm.catch_up().tray.get_by_role("button", name="Set-up").click()
    return gm


def report_of(gm):
    gm.tray.get_by_role("button", name="Run the self-check").click()
    gm.tray.get_by_role("button", name="Copy the report").click()
    return gm.run("return standin.copied.at(-1)").splitlines()


def marked(report, mark):
    return [line.removeprefix(mark) for line in report if line.startswith(mark)]


def outermost(world):
    """Foundry deletes what is embedded in a document along with it."""
    return {uuid for uuid in list(world.documents) if uuid.count(".") == 1}


@both_versions
def test_it_passes_and_changes_neither_the_table_nor_the_world(empty_game, dnd5e):
    game = empty_game
    game.world.modules.append("beyond20")
    game.world.documents["Actor.leftover"] = {"name": "Cut short", "type": "npc", "ownership": {}}
    game.world.documents["Actor.leftover"]["flags"] = {"tokenflip": {"selfCheck": True}}
    gm = gm_in_a_session(game)
    game.eventually(lambda: len(game.world.under("ChatMessage")) == 2)
    view, documents = game.view, outermost(game.world)
    seq = game.dm.seq
    game.world.writes.clear()
    # Dice that the amendment could not better are rolled again.
    gm.run("standin.loadedDice.push(20, 1, 19, 18)")

    report = report_of(gm)
    assert report[0] == "The self-check passed.", "\n".join(report)
    assert len(marked(report, "✓ ")) == {"5.3": 14, "6.0": 16}[dnd5e]
    assert ("✓ Half damage on a bought save" in report) == (dnd5e == "6.0")
    assert marked(report, "beyond20: ")
    assert game.link.partition("#")[0] not in "\n".join(report)

    assert (game.view, game.dm.seq) == (view, seq)
    assert outermost(game.world) == documents - {"Actor.leftover"}
    rolled = [write["data"] for write in game.world.written("create", "ChatMessage")]
    assert {tuple(card["whisper"]) for card in rolled if card.get("speaker")} == {("gm",)}


@version_6
def test_it_names_each_thing_that_is_broken(empty_game):
    game = empty_game
    gm = gm_in_a_session(game)
    documents = outermost(game.world)

    gm.run("game.user.targets.add({})")
    assert marked(report_of(gm), "✗ FAILED ") == [
        "Temporary character: Clear your targets, and run it again."
    ]

    # dnd5e is never told to look at an amended save again, and the tray lies over the dialog.
    gm.run("""game.user.targets.clear();
        Hooks.on("createChatMessage", ({system}) => (system.onDescendentRefresh &&= () => {}));
        Object.assign(document.querySelector(".tokenflip-frame").style,
            {inset: 0, width: "auto", maxHeight: "none", zIndex: 200})""")
    assert marked(report_of(gm), "✗ FAILED ") == [
        "Half damage on a bought save: The damage tray still deals full damage.",
        "The roll dialog's buttons: Advantage is hidden or covered.",
    ]

    # No amendment reaches its card.
    gm.run("""document.querySelector(".tokenflip-frame").style.zIndex = 0;
        Hooks.on("preUpdateChatMessage", (_, changes) => void delete changes.rolls)""")
    report = report_of(gm)
    assert marked(report, "✓ ") == [
        "Server and versions",
        "Temporary character",
        "The roll dialog's buttons",
        "Cleaning up",
    ]
    expect(gm.tray).to_contain_text("12 checks failed.")
    assert outermost(game.world) == documents
