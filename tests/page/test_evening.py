"""Play, from an empty table to next week's session, with nothing but the page."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.screen import PHONE, fill, press, press_twice, submit
from tests.support.loaded_dice import LoadedServer


@pytest.fixture
def loaded(tmp_path):
    with LoadedServer(tmp_path, ["--data", tmp_path / "data"]) as server:
        yield server


def link_for(dm, player):
    press(dm.seat_row(player), "Link")
    press(dm.seat_row(player), "Make a link")
    return dm.seat_row(player).locator("input[readonly]").input_value()


def test_a_whole_evening(loaded, visit):
    dm = visit(loaded.create_table())
    expect(dm.page.locator("[aria-current=step]")).to_contain_text("Seat your players")
    for name, character in [("Ana", "Wren"), ("Ben", "Osk"), ("Cleo", "Ysolde")]:
        submit(dm.form("seat_player"), {"Player": name, "Character": character, "Level": 4})
        expect(dm.player(name.lower())).to_contain_text(character)
    ana, ben = visit(link_for(dm, "ana"), PHONE), visit(link_for(dm, "ben"), PHONE)
    expect(ana.page.get_by_text("No session is open")).to_be_visible()
    submit(dm.form("start_session"), {"Tokens to deal": 5})
    ana.shows_pool(3, 2)

    # A real die, Boosted after it is seen.
    roll = ana.roll({"Skill": "Stealth", "Modifier": 4, "Real die": "8"})
    expect(roll.get_by_role("button", name="Boost +1d6")).to_contain_text("vs 1567%")
    loaded.load(5)
    roll.get_by_label("Story").fill("I hold my breath")
    press(roll, "Boost +1d6")
    expect(ben.rolls.first.locator(".tokenflip-total")).to_have_text("Total 17")
    expect(ben.rolls.first.locator(".tokenflip-record")).to_have_text(
        "Boost5Ana paid 1 tokenI hold my breath"
    )
    expect(ben.page.locator(".tokenflip-pool").get_by_role("status")).to_have_text(
        "A token flips to the DM. Players 2, DM 3."
    )
    press(dm.rolls.first, "Set target")
    submit(dm.form("set_target"), {"DC or AC": 15, "Players may see it": True})
    expect(roll).to_contain_text("Success")
    press(roll, "Let it stand")
    expect(roll.get_by_role("button")).to_have_count(0)

    # The server's dice: the DM declares advantage, and a player takes the critical away.
    loaded.load(6, 20)
    dm.unfold("Spend before the roll")
    dm.page.locator("input[data-op=advantage]").check()
    ogre = dm.roll({"Attack": True, "Who": "Ogre", "Modifier": 6})
    expect(ogre).to_contain_text("Critical")
    ben.shows_pool(3, 2)
    press(ben.rolls.first, "Disadvantage")
    expect(ogre.locator(".tokenflip-total")).to_have_text("Total 12")
    expect(ogre).not_to_contain_text("Critical")

    # A plan that the DM undoes, then a flashback.
    ana.tab("Story")
    plan = ana.spend("Good Planning")
    fill(
        plan,
        {"Item": "Potion of climbing", "Who it came from": "Old Marrow", "It is a common magic item": True},
    )
    expect(plan.locator("[type=submit]")).to_contain_text("2 tokens")
    submit(plan)
    expect(dm.page.get_by_text("Ana, from Old Marrow")).to_be_visible()
    dm.shows_pool(0, 5)
    press_twice(dm.entries.first, "Undo")
    ana.shows_pool(2, 3)
    expect(dm.entries.nth(1)).to_contain_text("Undone")
    expect(ana.page.get_by_text("Ana, from Old Marrow")).to_have_count(0)
    flashback = ana.spend("Flashback")
    fill(
        flashback,
        {"Their name": "Captain Hale", "Their reaction now": "Friendly", "Intense (positive)": True},
    )
    expect(flashback.get_by_label("Tier")).to_be_hidden()
    press(flashback, "admirer")
    submit(flashback)
    expect(dm.proposals).to_contain_text("Captain Hale")
    dm.shows_pool(2, 3)
    press(dm.proposals, "Approve")
    expect(dm.page.get_by_text("To Wren: Intense (positive): admirer")).to_be_visible()
    dm.shows_pool(1, 4)

    # An alteration that the players cannot afford, regraded by the DM.
    alter = ana.spend("Alter the Scene")
    fill(alter, {"Story": "The chain snaps", "Unusual": True})
    expect(alter.get_by_role("status")).to_contain_text("Steal 2")
    press(alter, "+ Ben")
    press(alter, "+ Cleo")
    expect(alter.locator("[type=submit]")).to_contain_text("3 tokens")
    submit(alter)
    dm.unfold("Regrade")
    submit(dm.proposals, {"Narration": "The gate crashes down", "Mundane": True})
    expect(ben.player("ben")).to_contain_text("1 burden")
    expect(ben.player("cleo")).not_to_contain_text("burden")
    expect(ben.page.locator(".tokenflip-alterations")).to_contain_text("The gate crashes down")
    ben.shows_pool(0, 5)
    loaded.load(18, 3)
    swing = ben.roll({"Attack": True})
    expect(swing).to_contain_text("A stolen token brings disadvantage")
    expect(swing.locator(".tokenflip-total")).to_have_text("Total 3")
    loaded.load(2)
    press(dm.page, "End round")
    expect(ben.page.locator(".tokenflip-alterations")).to_be_hidden()

    # Inspiration: claimed, awarded, and passed to an heir.
    submit(ana.spend("Claim Inspiration"), {"Flaw": True, "To their detriment": True})
    press(dm.proposals, "Approve")
    ana.shows_inspiration("ana", "2 of 4 Inspiration")
    dm.opener("award").click()
    dm.unfold("With a reason")
    submit(dm.form("award"), {"Ben": True, "Good for the table": True})
    ana.shows_inspiration("ben", "1 of 4 Inspiration")
    dm.tab("Run the table")
    press(dm.seat_row("ana"), "Death")
    fill(dm.form("character_died"), {"The heir": "Lark"})
    expect(dm.form("character_died").get_by_role("status")).to_contain_text(re.compile("Lark.*level 3"))
    submit(dm.form("character_died"))
    ana.shows_inspiration("ana", "0 of 3 Inspiration")

    # Next week, after a restart, with Cleo late.
    press_twice(dm.page, "End session")
    expect(ana.page.get_by_text("Between sessions · Ana")).to_be_visible()
    loaded.kill()
    expect(dm.status).to_contain_text("cannot be reached")
    loaded.start()
    expect(dm.status).to_have_text("Live")
    dm.form("start_session").get_by_label("Cleo").uncheck()
    submit(dm.form("start_session"))
    ben.shows_pool(1, 1)
    expect(ben.page.get_by_text("1 away")).to_be_visible()
    dm.tab("Run the table")
    press(dm.page, "Arrives with a token")
    ben.shows_pool(2, 1)
    ben.shows_inspiration("ben", "1 of 4 Inspiration")


def test_the_dm_plays_for_someone_without_a_screen(dm, visit):
    dm.do("award", player="ben", reason="bond")
    screen = visit(dm.link)
    fill(screen.page, {"Playing as": "Ben"})
    screen.unfold("Spend before the roll")
    screen.page.locator("input[data-op=inspire]").check()
    roll = screen.roll({"Real die": "3"})
    expect(roll).to_contain_text("Ben paid 1 Inspiration")
    press(roll, "Boost +2d6")
    screen.shows_pool(0, 3)

    dm.do("remove_player", player="ben")
    expect(screen.page.get_by_label("Playing as")).to_have_value("")
    expect(screen.roll({})).to_contain_text("The DM")


def test_corrections_and_house_rules(dm, visit):
    dm.do("alter_scene", as_="ben", cause="unusual", effect="random", burden=["ana"])
    dm.do("approve", proposal=next(iter(dm.view["proposals"])))
    screen, ana = visit(dm.link), visit(dm.invite("ana"))
    screen.tab("Run the table")
    row = screen.seat_row("ana")
    press(row, "Edit")
    submit(screen.form("set_character"), {"Level": 9})
    submit(screen.form("adjust_inspiration"), {"Inspiration": 7})
    submit(screen.form("rename_player"), {"Player": "Anna"})
    press(row, "Clear a burden")
    expect(ana.player("ana")).to_have_text("Ana's heroAnna · level 97/9")
    screen.unfold("Correct the pool")
    submit(screen.form("adjust_pool"), {"Players' tokens": 4, "DM's tokens": -1})
    ana.shows_pool(4, 2)
    press(screen.page, "Revert")
    expect(ana.page.locator(".tokenflip-alterations")).to_be_hidden()

    dm.do("configure", settings={"spend_for_others": True, "prices": {"boost": 2}})
    submit(ana.spend("Give Inspiration"), {"Cleo": True, "Points": 3})
    screen.shows_inspiration("cleo", "3 of 5 Inspiration")
    roll = ana.roll({"Real die": "2"})
    roll.scroll_into_view_if_needed()
    expect(roll.get_by_role("button", name="Boost +1d6")).to_contain_text("2 tokens")


def test_proposals_are_withdrawn_or_rejected(dm, visit):
    dm.do("claim", as_="ana", reason="ideal")
    dm.do("claim", as_="ben", reason="flaw")
    screen, ana = visit(dm.link), visit(dm.invite("ana"))
    expect(ana.proposals.get_by_role("button")).to_have_text(["Withdraw"])
    press(ana.proposals, "Withdraw")
    expect(screen.proposals).to_have_count(1)
    press(screen.proposals, "Reject")
    expect(ana.proposals).to_have_count(0)
    assert [player["inspiration"] for player in dm.refresh()["players"].values()] == [0, 0, 0]


def test_npcs_are_kept_by_the_dm_and_found_by_name(dm, visit):
    for number in range(20):
        dm.do("set_npc", npc=f"n{number}", name=f"Guard {number}", tier=1, reaction="hostile")
    screen, ana = visit(dm.link), visit(dm.invite("ana"))
    press(screen.page, "Add an NPC")
    submit(screen.form("set_npc"), {"Name": "Lady Vex", "Tier": "Tier 2"})
    vex = screen.page.locator("[data-npc]").first
    expect(vex).to_contain_text("Lady Vex Hidden")
    ana.shows_pool(2, 1)
    expect(ana.page.get_by_text("Lady Vex")).to_have_count(0)
    press(vex, "Reveal")
    submit(vex)
    expect(ana.page.locator("[data-npc]").first).to_have_text("Lady VexTier 2 · Indifferent")
    screen.page.get_by_label("Find an NPC").fill(" guard 3")
    press(screen.page.locator("[data-npc]"), "Edit")
    submit(screen.form("set_npc"), {"Reaction to the party": "Friendly"})
    expect(screen.page.locator("[data-npc] > p")).to_have_text("Guard 3Tier 1 · Friendly")

    # Typed as someone new, she is still the tier 2 NPC whom the DM made.
    submit(ana.spend("Flashback"), {"Their name": "LADY VEX", "Friendly": True})
    ana.shows_pool(0, 3)
    assert len(dm.refresh()["npcs"]) == 21


def test_long_lists_show_their_latest_and_keep_the_rest_within_reach(dm, visit):
    dm.do("configure", settings={"prices": {"plan": 0, "mundane": 0, "random": 0, "alter_minimum": 0}})
    for number in range(14):
        dm.do("plan", item=f"Rope {number}", npc="Marrow")
    for number in range(6):
        dm.do("alter_scene", cause="mundane", effect="random", story=f"Fog {number}")
    ana = visit(dm.invite("ana"))
    items = ana.page.locator("section", has=ana.page.get_by_label("Find an item")).get_by_role("listitem")
    expect(items).to_have_count(12)
    ana.page.get_by_label("Find an item").fill("rope 0")
    expect(items.locator("strong")).to_have_text(["Rope 0"])
    scenes = ana.page.locator(".tokenflip-alteration q")
    expect(scenes).to_have_text([f"Fog {number}" for number in range(2, 6)])
    press(ana.page, "Show earlier alterations")
    expect(scenes).to_have_count(6)
