"""The DM's tab: moving in, keeping secrets and backups, and being asked before a slip."""

import csv
import json

from playwright.sync_api import expect

from tests.page.screen import PHONE, fill, press, submit

SHEET = (
    "Friday's party\n\nPlayer\tCharacter\tLevel\tInspiration\nAna\tVex\t5\t4\nŁucja\tOrrin, the Bold\t3\t\n"
)


def test_a_dm_moves_in_and_is_asked_before_each_slip(dm_link, visit, wire):
    screen, table = visit(dm_link, PHONE), wire(dm_link)
    page = screen.page

    def party():
        players = table.refresh()["players"].values()
        return {one["name"]: (one["character"]["level"], one["inspiration"]) for one in players}

    press(page, "Paste a party")
    paste = screen.form("seat_party")
    fill(paste, {"Rows from a spreadsheet": "Ana, Vex, 5\nBen, Orrin, five"})
    expect(paste.get_by_role("status")).to_contain_text("Row 2")
    fill(paste, {"Rows from a spreadsheet": SHEET})
    expect(paste.get_by_role("status")).to_contain_text("Orrin, the Bold")
    assert party() == {}
    submit(paste)
    expect(paste).to_have_count(0)
    submit(screen.form("seat_player"), {"Player": "DM", "Character": "Pip", "Level": 2, "Inspiration": 1})
    expect(page.get_by_text("Pip, level 2", exact=True)).to_be_visible()
    assert party() == {"Ana": (5, 4), "Łucja": (3, 0), "DM": (2, 1)}

    levels = screen.form("level_party")
    press(page, "Level the party")
    submit(levels)
    expect(page.get_by_text("Vex, level 6", exact=True)).to_be_visible()
    press(page, "Level the party")
    submit(levels, {"Everyone's new level": 3})
    expect(page.get_by_role("alert")).to_contain_text("1 Inspiration")
    assert party()["Ana"] == (6, 4)
    submit(levels)
    expect(page.get_by_text("Vex, level 3", exact=True)).to_be_visible()

    press(screen.seat_row("ana"), "Edit")
    submit(screen.form("set_character"), {"Level": 1})
    expect(page.get_by_role("alert")).to_contain_text("2 Inspiration")
    assert party()["Ana"] == (3, 3)

    start = screen.form("start_session")
    for box in start.get_by_role("checkbox").all():
        box.uncheck()
    submit(start)
    expect(page.get_by_role("alert")).to_contain_text("Nobody is ticked")
    assert not table.refresh()["session"]["open"]
    submit(start, {"Ana": True})
    screen.shows_pool(1, 0)


def test_a_new_tables_dm_is_offered_a_name_and_the_presets(dm_link, visit, wire):
    screen = visit(dm_link, PHONE)
    steps = screen.page.locator(".tokenflip-first-steps")
    press(steps, "Name it")
    submit(steps, {"Table name": "Friday"})
    expect(screen.page.get_by_role("heading", level=1)).to_have_text("Friday")
    press(steps, "Choose its rules")
    submit(steps, {"Heroic Inspiration (2024)": True})
    expect(steps.get_by_text("Spend a token to bend")).to_be_hidden()
    assert wire(dm_link).view["settings"]["cap"] == 1


def test_a_prepared_npc_is_hidden_until_revealed(dm, visit):
    screen, ana = visit(dm.link), visit(dm.invite("ana"))
    press(screen.page, "Add an NPC")
    submit(screen.form("set_npc"), {"Name": "Steward, the traitor"})
    row = screen.page.locator("[data-npc]")
    press(row, "Edit")
    submit(screen.form("set_npc"), {"Reaction to the party": "Hostile"})
    expect(screen.form("set_npc")).to_have_count(0)
    dm.do("adjust_pool", players=1)
    ana.shows_pool(3, 1)
    assert "Steward" not in ana.page.content()

    press(row, "Reveal")
    expect(row.get_by_label("The name that the players will see")).to_have_value("Steward, the traitor")
    submit(row, {"The name that the players will see": "Steward"})
    expect(ana.page.locator("[data-npc]")).to_contain_text("Steward")
    expect(ana.page.locator("[data-npc]")).to_contain_text("Hostile")
    assert "traitor" not in ana.page.content()
    expect(row.get_by_role("button", name="Reveal")).to_have_count(0)

    press(screen.page, "Add an NPC")
    submit(screen.form("set_npc"), {"Name": "steward"})
    expect(screen.page.get_by_role("alert")).to_contain_text("listed already")
    assert [npc["reaction"] for npc in dm.refresh()["npcs"].values()] == ["hostile"]


def test_the_table_is_renamed_and_downloaded(dm, visit):
    screen = visit(dm.link)
    page = screen.page

    def download(name):
        with page.expect_download() as saving:
            press(page, name)
        return saving.value.suggested_filename, saving.value.path().read_text("utf-8-sig").splitlines()

    screen.tab("Run the table")
    screen.unfold("Name, backups and your link")
    submit(screen.form("rename_table"), {"Table name": "Łódź by night"})
    expect(page.get_by_role("heading", level=1)).to_have_text("Łódź by night")
    name, backup = download("Download a backup")
    assert name.startswith("Łódź by night 2")
    assert json.loads(backup[0])["entries"] == len(backup) - 1
    name, ledger = download("Download the ledger as CSV")
    assert name.endswith(".csv")
    assert "Łódź by night" in list(csv.DictReader(ledger))[-1]["text"]

    address = dm.link.partition("#")[0] + "/export"
    page.route(address, lambda route: route.abort("connectionreset"), times=1)
    press(page, "Download a backup")
    expect(page.get_by_role("alert")).to_contain_text("cut short. Try again.")
    page.goto(address)
    assert download("Download a backup")[1] == backup
    stranger = visit(address).page
    expect(stranger.get_by_text("only the DM may take one")).to_be_visible()
    expect(stranger.get_by_role("button", name="Download a backup")).to_have_count(0)


def test_one_system_shows_none_of_the_others_controls(dm, visit):
    screen = visit(dm.link)
    screen.tab("Run the table")
    pane = screen.page.locator("[data-pane=dm]")
    of_the_pool = [pane.get_by_text("Correct the pool"), pane.get_by_role("button", name="End round")]
    inspiration = screen.form("seat_player").get_by_label("Inspiration")

    dm.do("configure", settings={"pool": False})
    for control in of_the_pool:
        expect(control).to_be_hidden()
    expect(inspiration).to_be_visible()

    dm.do("configure", settings={"pool": True, "stacking": False})
    for control in of_the_pool:
        expect(control).to_be_visible()
    expect(inspiration).to_be_hidden()
    press(screen.seat_row("ana"), "Death")
    submit(screen.form("character_died"), {"The heir": "Wren"})
    expect(screen.seat_row("ana")).to_contain_text("Wren")
