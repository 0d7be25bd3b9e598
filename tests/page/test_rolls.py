import pytest
from playwright.sync_api import expect

from tests.page.screen import DESKTOP, PHONE, SMALL_PHONE, fill, press, press_twice, submit


def test_dice_are_read_as_people_type_them(dm, visit):
    ana = visit(dm.invite("ana"))
    form = ana.form("report_roll")
    submit(form, {"Real die": "21"})
    expect(form.locator("input:invalid")).to_have_value("21")
    assert ana.frames("command") == []
    form.get_by_label("Modifier").press_sequentially("+5")
    roll = ana.roll({"Real die": " 4, 18 ", "Advantage": True})
    expect(roll.locator(".tokenflip-total")).to_have_text("Total 23")
    expect(roll.get_by_role("img", name="d20: 4, not kept")).to_be_visible()
    expect(form.get_by_label("Real die")).to_have_value("")
    for kind, remembered in ("Attack", ""), ("Check", "5"):
        fill(form, {kind: True})
        expect(form.get_by_label("Modifier")).to_have_value(remembered)


def test_typed_dice_obey_lucky_and_are_queried_if_they_do_not_fit(dm, visit):
    ana = visit(dm.invite("ana"))
    ana.unfold("More")
    roll = ana.roll({"Halfling Lucky": True, "Real die": "1 14"})
    expect(roll.locator(".tokenflip-total")).to_have_text("Total 14")
    roll = ana.roll({"Real die": "3.9.19", "Advantage": True})
    expect(ana.page.get_by_role("alert")).to_be_in_viewport()
    expect(roll).to_have_count(0)
    expect(ana.roller().get_by_label("Real die")).to_have_value("3.9.19")


def test_a_characters_modifiers_and_traits_outlast_a_reload_but_not_the_character(dm, visit):
    ana = visit(dm.invite("ana"))
    ana.unfold("More")
    form = ana.roller()
    reliable = form.get_by_label("Reliable Talent")
    fill(form, {"Skill": "Stealth"})
    reliable.check()
    roll = ana.roll({"Modifier": 7, "Real die": "3"})
    expect(roll.locator(".tokenflip-dice")).to_have_text("3counts as 10+7")
    expect(roll.locator(".tokenflip-total")).to_have_text("Total 17")
    for fields in (
        {"Save": True, "Ability": "Wisdom", "Modifier": "\N{MINUS SIGN}1", "Halfling Lucky": True},
        {"Attack": True, "With what": "Bow", "Modifier": 6, "Critical on": "19 or 20 (Improved Critical)"},
        {"With what": "Dagger", "Modifier": 4},
    ):
        expect(ana.roll(fields)).to_be_visible()

    ana.page.reload()
    modifier = form.get_by_label("Modifier")
    for fields, remembered in (
        ({"With what": " bow"}, "6"),
        ({"Save": True}, "-1"),
        ({"Ability": "Strength"}, ""),
        ({"Check": True, "Skill": "Arcana"}, ""),
    ):
        fill(form, fields)
        expect(modifier).to_have_value(remembered)
    expect(reliable).not_to_be_checked()
    fill(form, {"Skill": "Stealth"})
    expect(reliable).to_be_checked()
    expect(form.get_by_label("Halfling Lucky")).to_be_checked()
    expect(ana.roll({"Attack": True, "Real die": "19"})).to_contain_text("Critical")

    dm.do("character_died", player="ana")
    expect(modifier).to_have_value("")
    expect(form.get_by_label("Halfling Lucky")).not_to_be_checked()


def test_a_monster_is_named_on_any_roll_and_its_traits_go_with_it(dm, visit):
    screen = visit(dm.link)
    screen.unfold("More")
    keen = {"Attack": True, "Who": "Assassin 1", "Critical on": "18 to 20 (Superior Critical)"}
    expect(screen.roll(keen | {"Real die": "18"})).to_contain_text("Critical")
    for monster, critical in ("Goblin", False), ("Assassin 2", True), ("", False):
        roll = screen.roll({"Who": monster, "Real die": "18"})
        expect(roll.locator(".tokenflip-total")).to_have_text("Total 18")
        expect(roll.get_by_text("Critical", exact=True)).to_have_count(int(critical))
    expect(screen.roll({"Check": True, "Who": "Goblin", "Skill": "Stealth"})).to_contain_text(
        "Stealth · Goblin"
    )


def test_secrecy_never_resets_by_itself(dm, visit):
    screen, ana = visit(dm.link), visit(dm.invite("ana"))
    for each, choice in (screen, "Blind"), (ana, "Private"):
        each.unfold("More")
        fill(each.roller(), {"Who sees it": choice})
    fill(screen.roller(), {"Who": "Lurker"})
    fill(screen.page, {"Playing as": "Ben"})
    fill(screen.page, {"Playing as": "The DM"})
    expect(screen.roll({})).to_contain_text("Lurker")
    for each in screen, ana:
        each.page.reload()
        expect(each.roll({})).to_be_visible()
    assert [roll["visibility"] for roll in dm.refresh()["rolls"].values()] == ["blind", "blind", "private"]

    press_twice(screen.rolls.first, "Show everyone")
    expect(ana.rolls).to_have_count(2)


def test_nothing_moves_under_a_finger_after_roll(dm, visit):
    dm.do("alter_scene", as_="ben", cause="unusual", effect="random", burden=["ana"])
    dm.do("approve", proposal=next(iter(dm.view["proposals"])))
    dm.do("adjust_pool", players=3)
    ana = visit(dm.invite("ana"), SMALL_PHONE, press_delay=True)
    form = ana.roller()
    fill(form, {"Attack": True, "With what": "Bow", "Real die": "8 9", "Disadvantage": True})
    button = form.locator("[type=submit]")
    place = button.bounding_box()
    ana.tap(button)
    expect(ana.rolls.locator(".tokenflip-total")).to_be_in_viewport()
    expect(ana.rolls.get_by_role("button", name="Boost +3d6")).to_be_attached()
    assert button.bounding_box() == place


def test_offers_follow_the_pool_and_say_why_not(dm, visit):
    ana = visit(dm.invite("ana"))
    boost = ana.roll({"Real die": "8"}).get_by_role("button", name="Boost +1d6")
    expect(boost).to_be_enabled()
    dm.do("adjust_pool", players=-2)
    expect(boost).to_be_disabled()
    boost.click(force=True)
    expect(ana.rolls.get_by_role("alert")).to_contain_text("the players hold 0")
    dm.do("adjust_pool", players=1)
    expect(boost).to_be_enabled()


def test_a_declared_spend_that_cannot_be_paid_is_explained(dm, visit):
    ana = visit(dm.invite("ana"))
    ana.unfold("Spend before the roll")
    ana.form("report_roll").get_by_label("Boost +1d6").check()
    ana.form("report_roll").get_by_label("Boost +2d6").check()
    expect(ana.page.locator(".tokenflip-declare :checked")).to_have_count(1)
    dm.do("adjust_pool", players=-1)
    ana.shows_pool(1, 1)
    expect(ana.roll({"Real die": "8"})).to_contain_text("Boost +2d6 was not paid")
    ana.shows_pool(1, 1)


def test_a_declared_spend_outlasts_a_reload_until_it_is_paid(dm, visit):
    ana = visit(dm.invite("ana"))
    form, ticked = ana.roller(), ana.page.locator(".tokenflip-declare label:has(:checked)")
    ana.unfold("Spend before the roll")
    fill(form, {"Skill": "Persuasion"})
    form.get_by_label("Group flashback").check()
    fill(form, {"Story": "They know my mother"})
    ana.page.reload()
    expect(ticked).to_be_visible()
    expect(form.get_by_label("Boost +1d6")).to_be_visible()
    record = ana.roll({"Real die": "8"}).locator(".tokenflip-record")
    expect(record).to_contain_text("Group flashback")
    expect(record).to_contain_text("They know my mother")

    ana.page.reload()
    ana.unfold("Spend before the roll")
    expect(form.get_by_label("Boost +1d6")).to_be_visible()
    expect(ticked).to_have_count(0)


def test_a_roll_closes_when_its_time_runs_out_on_the_servers_clock(dm, visit):
    dm.do("report_roll", roll="r", kind="check", d20s=[8], as_="ana")
    ana = visit(dm.invite("ana"))
    ana.page.clock.install(time="2001-01-01")
    ana.page.reload()
    expect(ana.panel("r").get_by_role("button", name="Boost +1d6")).to_be_visible()
    dm.do("configure", settings={"roll_window": 1})
    dm.do("report_roll", roll="brief", kind="check", d20s=[8], as_="ana")
    expect(ana.panel("brief")).to_be_visible()
    expect(ana.panel("brief").get_by_role("button")).to_have_count(0)
    expect(ana.panel("r")).to_have_attribute("data-open", "")


def test_offers_are_asked_for_only_on_screen_and_only_after_a_change_that_matters(dm, visit):
    for goblin in range(30):
        dm.do("report_roll", roll=f"goblin-{goblin}", kind="attack", d20s=[15])
    ana = visit(dm.invite("ana"), PHONE)
    expect(ana.rolls).to_have_count(6)
    for _ in range(4):
        ana.page.get_by_role("button", name="Show earlier rolls").dispatch_event("click")
    expect(ana.rolls).to_have_count(30)
    expect(ana.panel("goblin-29").get_by_role("button", name="Disadvantage")).to_be_enabled()

    def asked(roll):
        return sum(frame.get("roll") == roll for frame in ana.frames("offers"))

    dm.do("set_npc", npc="n", name="Nobody", tier=1, reaction="hostile")
    dm.do("set_target", roll="goblin-29", target=12, target_visible=True)
    expect(ana.panel("goblin-29").get_by_role("button", name="Disadvantage")).to_contain_text("vs 12")
    assert (asked("goblin-29"), asked("goblin-0")) == (2, 0)
    ana.panel("goblin-0").scroll_into_view_if_needed()
    expect(ana.panel("goblin-0").get_by_role("button", name="Disadvantage")).to_be_visible()


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_blind_roll_is_acknowledged_but_not_shown(dm, visit, device):
    ana = visit(dm.invite("ana"), device)
    form = ana.roller()
    ana.unfold("More")
    fill(form, {"Who sees it": "Blind"})
    roll = ana.roll({"Skill": "Stealth"})
    receipt = ana.page.get_by_text("Stealth: rolled blind")
    expect(receipt).to_be_in_viewport()
    expect(roll).to_have_count(0)
    expect(form.locator("[type=submit]")).to_have_text("Roll blind")
    fill(form, {"Who sees it": "Public"})
    expect(receipt).to_have_count(0)


def test_a_phone_opens_on_what_is_mine_and_nothing_that_arrives_moves_it(dm, visit):
    dm.seat(*(f"Guest{number}" for number in range(27)))
    dm.do("award", player="ana", reason="bond")
    dm.do("report_roll", roll="own", kind="check", d20s=[9], modifier=9, as_="ana")
    ana = visit(dm.invite("ana"), SMALL_PHONE)
    boost = ana.panel("own").get_by_role("button", name="Boost +1d6")
    for mine in ana.opener("tokens"), ana.opener("inspiration"), ana.page.get_by_text("Roll a d20"), boost:
        expect(mine).to_be_in_viewport(ratio=0.99)
    expect(ana.opener("inspiration")).to_have_text("1 Inspiration")
    expect(ana.form("report_roll")).to_be_hidden()
    expect(ana.page.locator(".tokenflip-player:visible")).to_have_count(3)
    expect(ana.page.get_by_text("27 away")).to_be_visible()
    overprinted = "(all) => all.filter((each) => each.scrollWidth > each.clientWidth).length"
    assert ana.page.locator(".tokenflip-offer, .tokenflip-odds > *").evaluate_all(overprinted) == 0

    place = boost.bounding_box()
    for goblin in range(10):
        dm.do("report_roll", roll=f"goblin-{goblin}", kind="attack")
    dm.do("claim", as_="ben", reason="flaw")
    expect(ana.proposals).to_have_count(1)
    assert boost.bounding_box() == place

    ana.tap(ana.page.get_by_text("Roll a d20"))
    expect(ana.form("report_roll").locator("[type=submit]")).to_be_in_viewport(ratio=0.99)
    ana.page.reload()
    expect(ana.form("report_roll")).to_be_visible()


def test_a_group_flashback_is_priced_and_paid_at_the_chosen_tier(dm, visit):
    dm.do("configure", settings={"require_story": True})
    dm.do("adjust_pool", players=1)
    ana = visit(dm.invite("ana"))
    other = ana.roll({"Skill": "Stealth", "Real die": "8"})
    expect(other.get_by_role("button", name="Advantage")).to_be_visible()
    expect(other.get_by_label("The group's tier")).to_be_hidden()
    roll = ana.roll({"Skill": "Persuasion", "Real die": "8"})
    offer = roll.get_by_role("button", name="Group flashback")
    fill(roll, {"The group's tier": "Tier 4"})
    expect(offer).to_contain_text("That costs 4 and the players hold 3")
    fill(roll, {"The group's tier": "Tier 3", "Story": "I sang at their wedding"})
    expect(offer).to_contain_text("3 tokens")
    offer.click()
    ana.shows_pool(0, 4)
    expect(roll.locator(".tokenflip-record")).to_contain_text("Group flashback")


def test_the_dm_types_a_target_at_once_and_only_where_one_can_be_set(dm, visit):
    dm.do("report_roll", roll="first", kind="initiative", as_="ana")
    dm.do("report_roll", roll="swing", kind="attack", d20s=[15], as_="ana")
    screen = visit(dm.link)
    press(screen.panel("swing"), "Set target")
    screen.page.keyboard.type("16\n")
    expect(screen.panel("swing")).to_contain_text("vs 16 (secret)")
    expect(screen.panel("first").get_by_role("button", name="Set target")).to_have_count(0)


def test_a_burden_is_explained_and_suffered_once(dm, visit):
    ana = visit(dm.invite("ana"), PHONE)
    dm.do("adjust_pool", players=-2, dm=2)
    dm.do("alter_scene", as_="ben", cause="unusual", effect="random", burden=["ana"] * 3)
    dm.do("approve", proposal=next(iter(dm.view["proposals"])))
    ana.roller()
    expect(ana.page.get_by_text("You carry 3 burdens")).to_be_visible()
    expect(ana.roll({"Attack": True})).to_contain_text("A stolen token brings disadvantage")

    # She has rolled both dice herself.
    roll = ana.roll({"Real die": "17 6", "Disadvantage": True})
    expect(roll.locator(".tokenflip-total")).to_have_text("Total 6")
    expect(ana.opener("burdens")).to_have_text("1 burden")

    # This disadvantage is the darkness's, so the burden waits.
    fill(ana.roller(), {"Disadvantage": True})
    ana.page.get_by_label("That disadvantage is my burden").uncheck()
    expect(ana.roll({})).to_be_visible()
    assert dm.refresh()["players"]["ana"]["burdens"] == 1


def test_updates_leave_typing_and_focus_alone(dm, visit):
    ana = visit(dm.invite("ana"))
    story = ana.roll({"Real die": "8"}).get_by_label("Story")
    flashback = ana.spend("Flashback")
    fill(flashback, {"Their name": "Captain H", "Friendly": True})
    story.press_sequentially("I duck")
    dm.do("set_npc", npc="n", name="Abbot", tier=1, reaction="hostile")
    dm.seat("Dev")
    for goblin in range(8):
        dm.do("report_roll", roll=f"goblin-{goblin}", kind="attack")
    dm.do("adjust_pool", players=3)
    ana.shows_pool(5, 1)
    ana.page.keyboard.type(" low")
    expect(story).to_have_value("I duck low")
    expect(flashback.get_by_label("Their name")).to_have_value("Captain H")
    expect(flashback.get_by_label("Friendly", exact=True)).to_be_checked()


def test_a_form_follows_the_table_except_where_it_was_edited(dm, visit):
    screen = visit(dm.link)
    screen.tab("Run the table")
    press(screen.seat_row("ana"), "Edit")
    form = screen.form("set_character")
    fill(form, {"Character": "Wre"})
    dm.do("set_character", player="ana", name="Other", level=6)
    expect(form.get_by_label("Level")).to_have_value("6")
    expect(form.get_by_label("Character")).to_have_value("Wre")
