"""Real JupyterLab in a real browser, against the real server."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.screen import fill, press, press_twice, submit
from tests.support.processes import eventually
from tests.widget.evening import play_evening
from tests.widget.lab import PANEL, PATIENCE, Lab, run

expect.set_options(timeout=PATIENCE)

BUSY_FROM_THE_START = """import ipywidgets, os, time
from tokenflip_widget import connect
dm.close()
display(ipywidgets.VBox([ipywidgets.Label("Our own label"), connect(link).panel().table]))
while os.path.exists("busy"): time.sleep(0.02)"""


@pytest.fixture
def lab(tmp_path):
    with Lab(tmp_path, save_widgets=True) as process:
        yield process


def tab(panel, name):
    panel.get_by_role("navigation").get_by_role("button", name=name).click()


def test_a_dm_plays_from_jupyterlab(lab, browser, start_server, client, wire):
    server = start_server()
    dm = client(server.create_table())
    play_evening(dm)
    chidi = wire(dm.invite("Chidi").url)
    page = lab.open(browser, f' "{dm.link.url}" ')
    faults = []
    page.on("pageerror", lambda error: faults.append(error.stack))
    panel, cells = page.locator(PANEL), page.locator(".jp-CodeCell")
    status, code_cells = panel.locator(".tokenflip-status"), cells.count()

    notebook = lab.folder / "campaign.ipynb"

    def shows_pool(players, the_dms):
        expect(panel.locator(".tokenflip-side b")).to_have_text([str(players), str(the_dms)])

    # A press reaches a player's socket.
    shows_pool(3, 3)
    chidi.do("claim", reason="bond")
    press(panel.locator(".tokenflip-proposal"), "Approve")
    chidi.until(lambda frame: frame.get("entry", {}).get("op") == "approve")
    assert chidi.view["players"]["chidi"]["inspiration"] == 1

    # A spend by hand takes two presses.
    panel.locator("[data-opens=tokens]").click()
    press(panel.locator(".tokenflip-sheet"), "Boost +1d6")
    expect(panel.locator(".tokenflip-todo")).to_contain_text("Add 1d6")
    shows_pool(4, 2)
    dm.undo(dm.history(limit=1)[-1])
    shows_pool(3, 3)
    press(panel.locator(".tokenflip-sheet"), "Close")

    # Letters typed at a list or a button are no commands of Jupyter's.
    for control in (panel.get_by_label("Playing as"), panel.locator("nav button").first):
        control.focus()
        page.keyboard.type("mx")
    expect(cells).to_have_count(code_cells)

    # While a cell runs, the table is followed, typing is whole, and a press waits and says so.
    roller = panel.locator(".tokenflip-form[data-op=report_roll]")
    with lab.busy(page):
        chidi.do("plan", item="A ladder", npc="Old Tam")
        shows_pool(2, 4)
        roller.get_by_label("Who", exact=True).press_sequentially("Ogre")
        roller.get_by_label("Real die").press_sequentially("17")
        before = dm.table.rolls.keys()
        submit(roller)
        expect(status).to_contain_text("A cell is running")
        assert dm.table.rolls.keys() == before
    assert dm.wait_for(lambda table: table.rolls.keys() - before, 60)
    (roll,) = (dm.table.rolls[key] for key in dm.table.rolls.keys() - before)
    assert (roll.label, roll.d20s) == ("Ogre", (17,))
    expect(status).to_have_text("Live")

    # It outlives the server, running its cell again asks for nothing, and it follows the theme.
    server.kill()
    expect(status).to_contain_text("Reconnecting")
    server.start()
    dm.adjust_pool(players=1)
    shows_pool(3, 4)
    run(page, cells.first)
    expect(cells.first.locator(".jp-InputPrompt")).to_have_text("[3]:")
    shows_pool(3, 4)
    expect(panel).to_have_css("color-scheme", "light")
    page.emulate_media(color_scheme="dark")
    expect(panel).to_have_css("color-scheme", "dark")

    # A reloaded page finds the same panel.
    page.keyboard.press("ControlOrMeta+s")
    eventually(lambda: "AnyModel" in notebook.read_text("utf-8"))
    page.reload()
    shows_pool(3, 4)

    # The notebook's own tabs.
    page.get_by_role("tab", name="Playtest").click()
    page.get_by_label("Boost", exact=False).first.fill("2")
    page.get_by_label("The DM is").focus()
    page.keyboard.type("mx")
    press(page, "Compare")
    expect(page.locator(".tokenflip-report")).to_contain_text("1 token → 2 tokens")
    press(page, "Apply to the table")
    assert dm.wait_for(lambda table: table.settings.prices["boost"] == 2, 60)
    page.get_by_role("tab", name="Plots").click()
    expect(page.locator(".tokenflip-tabs img:visible")).to_have_count(3)
    page.get_by_role("tab", name="Table", exact=True).click()

    # Links are made and replaced, and none is saved, though the widgets' state is.
    tab(panel, "Run the table")
    panel.locator("summary", has_text="Viewers").click()
    press(panel, "Make a read-only link")
    viewing = panel.get_by_label("Read-only link", exact=True).input_value()
    assert client(viewing).seat == "viewer"
    press_twice(panel, "Revoke all read-only links")
    expect(panel).to_contain_text("Those links no longer work.")
    panel.locator("summary", has_text="backups").click()
    press(panel, "Download a backup")
    expect(panel).to_contain_text(f"Saved as {lab.folder}")
    press(panel, "Show my DM link")
    press_twice(panel, "Replace my DM link")
    expect(panel).to_contain_text("The new DM link is in")
    (saved,) = lab.folder.parent.rglob("dm-link-*.txt")
    new = client(saved.read_text())
    run(page, cells.nth(1), "link = dm.link; dm.award('Ana', 'courage')")
    expect(cells.nth(1).locator(".jp-OutputArea-output")).to_have_text(
        re.compile(r"^Refused: .*'courage'.*\.\s*$")
    )
    panel.locator("nav button").first.focus()
    page.keyboard.press("ControlOrMeta+s")
    eventually(lambda: "Refused" in notebook.read_text("utf-8"))
    everything = notebook.read_text("utf-8")
    assert "AnyModel" in everything
    assert "Old Tam" not in everything
    assert not [key for key in (dm.link.key, new.link.key, viewing.partition("#")[2]) if key in everything]
    assert new.link.key not in page.content()

    # In a layout of the DM's own, a new table is drawn though its kernel is never free to hear from it.
    (lab.folder / "busy").touch()
    run(page, cells.nth(1), BUSY_FROM_THE_START)
    panel = cells.nth(1).locator(PANEL)
    expect(cells.nth(1).locator(".widget-label")).to_have_text("Our own label")
    shows_pool(3, 4)
    (lab.folder / "busy").unlink()
    expect(panel.locator(".tokenflip-status")).to_have_text("Live")
    tab(panel, "Ledger")
    fill(panel, {"Search the ledger": "ladder"})
    expect(panel.locator(".tokenflip-entry")).to_have_count(1)

    # A dead kernel is not called live.
    run(page, cells.nth(2), "os._exit(1)")
    expect(panel.locator(".tokenflip-status")).to_contain_text("The kernel is not answering")
    assert faults == []
    assert "yarn" not in lab.output()
    page.context.close()
