import pytest
from playwright.sync_api import expect

from tests.page.screen import DESKTOP, PHONE, fill, press, submit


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


@pytest.mark.parametrize(
    "twice",
    [
        lambda button: button.dblclick(delay=150),
        lambda button: button.evaluate("button => { button.click(); button.click() }"),
    ],
    ids=["double click", "two taps"],
)
def test_pressing_twice_rolls_once_and_pays_once(dm, visit, twice):
    ana = visit(dm.invite("ana"))
    twice(ana.form("report_roll").get_by_role("button", name="Roll"))
    twice(ana.rolls.first.get_by_role("button", name="Boost +1d6"))
    press(ana.rolls.first, "Let it stand")
    expect(ana.entries.first).to_contain_text("stand")
    assert [frame["command"]["op"] for frame in ana.frames("command")] == [
        "report_roll",
        "boost",
        "resolve_roll",
    ]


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
    dm.do("report_roll", roll="own", kind="check", as_="ana")
    for goblin in range(30):
        dm.do("report_roll", roll=f"goblin-{goblin}", kind="attack", d20s=[15])
    ana = visit(dm.invite("ana"), PHONE)
    expect(ana.rolls).to_have_count(7)  # The latest six, and her own.
    for _ in range(4):
        ana.page.get_by_role("button", name="Show earlier rolls").dispatch_event("click")
    expect(ana.rolls).to_have_count(31)
    expect(ana.panel("goblin-29").get_by_role("button", name="Disadvantage")).to_be_enabled()

    def asked(roll):
        return sum(frame.get("roll") == roll for frame in ana.frames("offers"))

    dm.do("set_npc", npc="n", name="Nobody", tier=1, reaction="hostile")
    dm.do("set_target", roll="goblin-29", target=12, target_visible=True)
    expect(ana.panel("goblin-29").get_by_role("button", name="Disadvantage")).to_contain_text("vs 12")
    assert (asked("goblin-29"), asked("own"), asked("goblin-0")) == (2, 0, 0)
    ana.panel("own").scroll_into_view_if_needed()
    expect(ana.panel("own").get_by_role("button", name="Boost +1d6")).to_be_visible()


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_blind_roll_is_acknowledged_but_not_shown(dm, visit, device):
    ana = visit(dm.invite("ana"), device)
    ana.unfold("More")
    form = ana.form("report_roll")
    fill(form, {"Who sees it": "Blind"})
    roll = ana.roll({"Skill": "Stealth"})
    receipt = ana.page.get_by_text("Stealth: rolled blind")
    expect(receipt).to_be_in_viewport()
    expect(roll).to_have_count(0)
    expect(form.locator("[type=submit]")).to_have_text("Roll blind")
    fill(form, {"Who sees it": "Public"})
    expect(receipt).to_have_count(0)


@pytest.mark.parametrize(
    "arrival",
    [
        {"op": "report_roll", "roll": "second", "kind": "attack", "d20s": [15]},
        {"op": "claim", "as_": "ben", "reason": "flaw"},
    ],
    ids=["a roll", "a proposal"],
)
def test_a_tap_buys_nothing_just_after_the_rolls_have_moved(dm, visit, arrival):
    dm.do("report_roll", roll="first", kind="attack", d20s=[15])
    ana = visit(dm.invite("ana"))
    page = ana.page
    page.clock.install(time=0)
    page.reload()
    expect(ana.panel("first").get_by_role("button", name="Disadvantage")).to_be_visible()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 2)
    dm.do(**arrival)
    expect(page.locator("[data-moved] [data-roll=first]")).to_be_visible()

    page.clock.run_for(300)
    top = ana.rolls.first.get_by_role("button", name="Disadvantage")
    top.click(force=True)
    assert ana.frames("command") == []
    page.clock.resume()
    top.click()
    ana.shows_pool(1, 2)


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


def test_a_burden_is_explained_before_it_lands(dm, visit):
    ana = visit(dm.invite("ana"), PHONE)
    dm.do("alter_scene", as_="ben", cause="unusual", effect="random", burden=["ana"])
    dm.do("approve", proposal=next(iter(dm.view["proposals"])))
    warning = ana.page.get_by_text("You carry a burden")
    expect(warning).to_be_visible()
    expect(ana.roll({"Attack": True})).to_contain_text("A stolen token brings disadvantage")
    expect(warning).to_be_hidden()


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
