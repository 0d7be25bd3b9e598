from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.page.screen import DESKTOP, PHONE, press

ROOT = Path(__file__).parents[2]


def check(screen):
    page = screen.page
    page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
    violations = page.evaluate("axe.run({resultTypes: ['violations']}).then((found) => found.violations)")
    serious = [fault for fault in violations if fault["impact"] in ("serious", "critical")]
    assert {fault["id"]: [node["html"] for node in fault["nodes"]] for fault in serious} == {}
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_and_nothing_overflows(server, dm, visit, scheme, device):
    def look(link, ready):
        screen = visit(link, device, color_scheme=scheme)
        expect(screen.page.get_by_text(ready).first).to_be_visible()
        return screen

    check(look(server.url, "Your link"))
    check(look(dm.link + "wrong", "does not open"))
    check(look(server.create_table(), "Welcome"))

    dm.do("set_character", player="cleo", name="Ysolde" * 30, level=20)
    dm.do("adjust_pool", players=2, dm=2)
    dm.do("plan", item="Rope" * 40, npc="Marrow", magic=True)
    dm.do("undo", entry=dm.do("award", player="ana", reason="bond")["seq"])
    dm.do("alter_scene", as_="ben", cause="unusual", effect="tenuous", story="The chain snaps")
    dm.do("report_roll", roll="ogre", kind="attack", d20s=[20, 3], advantage=True, target=12)
    dm.do("report_roll", roll="own", kind="check", d20s=[2], as_="ana", declared=[{"op": "succeed"}])
    dm.do("boost", roll="own", as_="ana", story="A deep breath")

    ana = look(dm.invite("ana"), "Roll a d20")
    ana.roller()
    ana.unfold("More")
    ana.unfold("Spend before the roll")
    ana.panel("own").scroll_into_view_if_needed()
    expect(ana.panel("own").get_by_role("button", name="Advantage")).to_be_visible()
    check(ana)
    ana.opener("tokens").click()
    expect(ana.sheet.get_by_role("button", name="Advantage", exact=False).first).to_be_visible()
    check(ana)
    ana.tab("Help")
    expect(ana.page.get_by_role("heading", name="On a roll")).to_be_visible()
    check(ana)
    ana.tab("Story" if device is PHONE else "Play")
    for title in "Flashback", "Alter the Scene":
        ana.spend(title)
        check(ana)

    screen = look(dm.link, "Your call")
    screen.unfold("Regrade")
    check(screen)
    screen.tab("Run the table")
    screen.unfold("House rules")
    press(screen.seat_row("ana"), "Link")
    press(screen.seat_row("ben"), "Edit")
    check(screen)


def test_a_spend_by_keyboard_alone(dm, visit):
    ana = visit(dm.invite("ana"))
    ana.shows_pool(2, 1)
    keyboard = ana.page.keyboard

    def tab_to(target):
        expect(target).to_be_visible()
        for _ in range(40):
            keyboard.press("Tab")
            if target.evaluate("target => target === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {target}")

    tab_to(ana.page.get_by_label("Real die"))
    keyboard.type("8\n")
    boost = ana.rolls.get_by_role("button", name="Boost +1d6")
    tab_to(boost)
    keyboard.press("Space")
    ana.shows_pool(1, 2)
    expect(ana.rolls.get_by_role("button", name="Boost +2d6")).to_have_count(0)
    expect(boost).to_be_focused()

    planning = ana.page.get_by_role("button", name="Good Planning")
    tab_to(planning)
    keyboard.press("Enter")
    tab_to(ana.page.get_by_label("Item", exact=True))
    keyboard.press("Escape")
    expect(planning).to_be_focused()
    expect(planning).to_have_attribute("aria-expanded", "false")


@pytest.mark.parametrize(("motion", "turning"), [("no-preference", 1), ("reduce", 0)])
def test_one_token_turns_over_unless_motion_is_reduced(dm, visit, motion, turning):
    screen = visit(dm.invite(), reduced_motion=motion)
    screen.shows_pool(2, 1)
    screen.page.evaluate("""() => {
        window.turned = new Set();
        const tokenOf = (part) => part.closest(".tokenflip-token") ?? part;
        addEventListener("transitionrun", ({ target }) => turned.add(tokenOf(target)));
        return new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
    }""")
    dm.do("plan", item="Rope", npc="Marrow")
    screen.shows_pool(3, 0)
    screen.page.wait_for_function(
        "() => document.querySelector('.tokenflip-pool').getAnimations({subtree: true}).length === 0"
    )
    screen.page.evaluate(
        "new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)))"
    )
    assert screen.page.evaluate("turned.size") == turning


def test_escape_closes_a_form_from_the_button_that_opened_it(dm, visit):
    screen = visit(dm.link, PHONE)
    screen.tab("Story")
    form = screen.spend("Flashback")
    expect(form.locator("[type=submit]")).to_be_in_viewport()
    screen.page.keyboard.press("Escape")
    expect(form).to_have_count(0)


def test_between_sessions_the_dm_is_led_to_the_next_one(dm, visit):
    dm.do("adjust_pool", dm=1)
    dm.do("alter_scene", cause="mundane", effect="random")
    dm.do("end_session")
    screen = visit(dm.link)
    press(screen.page, "Start the next session")
    expect(screen.page.get_by_role("button", name="Start session")).to_be_in_viewport()
    expect(screen.page.get_by_role("button", name="End round")).to_have_count(0)
