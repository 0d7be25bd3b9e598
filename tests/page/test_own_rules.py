"""What a player's screen makes of the rules that their table has chosen."""

import pytest
from playwright.sync_api import expect

from tests.page.screen import SMALL_PHONE, fill, press, submit


def house_spend(dm, name, effect, **fields):
    dm.do(
        "set_spend",
        spend=name.lower(),
        name=name,
        effect=effect,
        **{"currency": "tokens", "price": 1} | fields,
    )


def test_house_spends_are_bought_on_a_phone_and_their_dice_drawn(dm, visit):
    dm.do("adjust_pool", players=6)
    house_spend(dm, "Second chance", "reroll")
    house_spend(dm, "Grit", "add", amount="1d10")
    house_spend(dm, "Nudge", "add", amount="2")
    house_spend(dm, "Jinx", "subtract", amount="1d4")
    house_spend(dm, "Omen", "story", text="The DM tells you one true thing.")
    ana = visit(dm.invite("ana"), SMALL_PHONE)

    ana.roller()
    ana.unfold("Spend before the roll")
    for name in "Grit", "Nudge":
        ana.roller().get_by_label(name).check()
    roll = ana.roll({"Real die": "2"})
    press(roll, "Second chance")
    expect(roll.locator(".tokenflip-record strong")).to_have_text(["Grit", "Nudge", "Second chance"])
    (stored,) = dm.refresh()["rolls"].values()
    dice = roll.locator(".tokenflip-dice .tokenflip-die")
    expect(dice).to_have_text(["2", str(stored["d20s"][0]), str(stored["boosts"][0]), "+2"])
    expect(dice.first).to_have_accessible_name("d20: 2, not kept")
    expect(dice.nth(2)).to_have_accessible_name(f"d10: {stored['boosts'][0]}")

    dm.do("report_roll", roll="ogre", kind="attack", d20s=[15])
    ana.panel("ogre").scroll_into_view_if_needed()
    press(ana.panel("ogre"), "Jinx")
    taken = ana.panel("ogre").locator(".tokenflip-dice [data-against]")
    expect(taken).to_be_visible()
    expect(taken).to_have_accessible_name(f"d4: \N{MINUS SIGN}{-dm.refresh()['rolls']['ogre']['boosts'][0]}")

    ana.opener("tokens").click()
    press(ana.sheet, "Grit")
    expect(ana.sheet.locator(".tokenflip-todo")).to_contain_text("1d10")
    ana.tab("Story")
    submit(ana.spend("Omen"), {"Story": "A crow follows us"})
    ana.shows_pool(2, 7)


def test_a_phone_explains_offers_whose_buttons_have_no_room_to(dm, visit):
    house_spend(dm, "Grit", "add", amount="1d10", text="Dig deep.")
    dm.do("report_roll", roll="own", kind="check", d20s=[8], as_="ana")
    ana = visit(dm.invite("ana"), SMALL_PHONE)

    def explains_grit(offers):
        offers.get_by_text("What do these do?").tap()
        expect(offers.locator("dt:has-text('Grit') + dd")).to_be_visible()
        expect(offers.locator("dt:has-text('Grit') + dd")).to_contain_text("Dig deep.")

    explains_grit(ana.panel("own"))
    ana.tap(ana.opener("tokens"))
    explains_grit(ana.sheet)
    assert ana.frames("command") == []


def test_menus_and_help_tell_this_tables_rules_before_any_form(dm, visit):
    ana = visit(dm.invite("ana"), SMALL_PHONE)
    ana.tab("Story")
    menu = ana.page.locator(".tokenflip-spends")
    expect(menu.get_by_role("button", name="Flashback")).to_be_visible()
    dm.do("configure", settings={"off": ["flashback"], "prices": {"plan": 3, "lasting": 7}})
    expect(menu.get_by_role("button", name="Good Planning")).to_contain_text("3 tokens")
    expect(menu.get_by_role("button", name="Flashback")).to_have_count(0)

    guide = dm.ask("guide", **{"as": "ana"})
    lasting = next(effect for effect in guide["choices"]["effect"] if effect["value"] == "lasting")
    form = ana.spend("Alter the Scene")
    fill(form, {"Lasting": True})
    expect(form).to_contain_text(f"7 tokens: {lasting['help']}")

    # A change of rules waits for an open form.
    form.get_by_label("Story").press_sequentially("Fog")
    dm.do("configure", settings={"prices": {"plan": 4, "lasting": 1}})
    expect(form.locator("[type=submit]")).to_contain_text("2 tokens")
    ana.page.keyboard.type(" rolls in")
    expect(form.get_by_label("Story")).to_have_value("Fog rolls in")
    ana.page.keyboard.press("Escape")
    expect(menu.get_by_role("button", name="Good Planning")).to_contain_text("4 tokens")

    guide = dm.ask("guide", **{"as": "ana"})
    ana.tab("Help")
    rules = ana.page.locator("[data-pane=help]")
    for words in [topic["text"] for topic in guide["topics"]] + [each["help"] for each in guide["options"]]:
        expect(rules).to_contain_text(words)
    expect(rules.get_by_text("Flashback", exact=True)).to_have_count(0)


@pytest.mark.parametrize(("preset", "unplayed"), [("pool", "Inspiration"), ("stacking", "token")])
def test_one_system_play_has_no_loose_ends(dm, visit, preset, unplayed):
    dm.do("use_preset", preset=preset)
    for link in dm.link, dm.invite("ana"):
        screen = visit(link, SMALL_PHONE)
        for tab in "Help", "Story", "Play":
            button = screen.page.get_by_role("navigation").get_by_role("button", name=tab)
            if link == dm.link and (preset, tab) == ("stacking", "Story"):
                expect(button).to_have_count(0)
                continue
            button.click()
            boxes = screen.page.locator(".tokenflip-box:visible")
            expect(boxes.first).to_be_visible()
            assert all(len(text.splitlines()) > 1 or text == "Roll a d20" for text in boxes.all_inner_texts())
            assert unplayed not in screen.page.locator("main, [role=main]").inner_text()


def test_claims_offer_what_a_player_has_noted_and_awards_the_tables_own_reasons(dm, visit):
    dm.do("configure", settings={"reasons": [{"name": "Wrote the recap", "points": 2}]})
    screen, ana = visit(dm.link, SMALL_PHONE), visit(dm.invite("ana"), SMALL_PHONE)
    ana.tab("Story")
    ana.unfold("Traits, ideal, bond and flaw")
    submit(ana.form("set_personality"), {"Trait": "I hum\n I count doors", "Flaw": "Shiny things"})
    claim = ana.spend("Claim Inspiration")
    expect(claim.locator("button.tokenflip-chip")).to_have_text(["I hum", "I count doors"])
    fill(claim, {"Flaw": True})
    press(claim, "Shiny things")
    submit(claim)
    expect(screen.proposals).to_contain_text("Shiny things")

    screen.opener("award").click()
    screen.unfold("With a reason")
    submit(screen.form("award"), {"Ana": True, "Wrote the recap": True})
    expect(ana.opener("inspiration")).to_have_text("2 Inspiration")


def test_a_spare_is_passed_on_in_two_taps(dm, visit):
    dm.do("use_preset", preset="2024")
    for _ in range(2):
        dm.do("award", player="ana")
    ana = visit(dm.invite("ana"), SMALL_PHONE)
    ana.tap(ana.opener("spare"))
    ana.tap(ana.sheet.get_by_role("button", name="Cleo"))
    expect(ana.opener("spare")).to_be_hidden()
    assert [player["inspiration"] for player in dm.refresh()["players"].values()] == [1, 0, 1]


def test_an_overlay_has_nothing_to_press_on_any_link(dm, visit):
    dm.do("adjust_pool", dm=1)
    dm.do("alter_scene", cause="mundane", effect="random")
    dm.seat("Dev")
    dm.do("report_roll", roll="r", kind="check", as_="ana")
    for link in dm.link, dm.invite("ana"), dm.invite():
        overlay = visit(link.replace("#", "?overlay#"))
        overlay.shows_pool(4, 0)
        expect(overlay.page.locator(".tokenflip-alteration")).to_be_visible()
        expect(overlay.page.locator("button, input, select, summary, a")).to_have_count(0)
