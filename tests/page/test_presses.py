"""A press does what was meant, once, or says why it did nothing. Time moves only when a test moves it."""

import pytest
from playwright.sync_api import expect

from tests.page.screen import SMALL_PHONE, fill, press
from tests.support.presses import HeldClock
from tests.support.processes import eventually
from tests.support.relay import Relay
from tests.support.web_source import serve_web_source


@pytest.fixture
def hurried(visit):
    """Opens a link on a small phone, with the real pause after each press."""

    def open_screen(link):
        screen = visit(link, SMALL_PHONE, press_delay=True)
        expect(screen.status).to_have_text("Live")
        screen.clock = HeldClock(screen.page)
        return screen

    return open_screen


def aim(screen, control):
    """Where a control is, once it has been there long enough."""
    control.scroll_into_view_if_needed()

    def is_ready():
        screen.clock.advance(2000)
        return control.get_attribute("aria-disabled") is None

    eventually(is_ready)
    return middle(control)


def middle(control):
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def ops(screen):
    return [frame["command"]["op"] for frame in screen.frames("command")]


def test_a_sheet_takes_a_second_tap_at_once_but_not_on_the_same_spot(dm, hurried):
    screen = hurried(dm.link)
    tap = screen.page.touchscreen.tap
    tap(*aim(screen, screen.opener("award")))
    ben = screen.sheet.get_by_role("button", name="Ben")
    expect(ben).to_be_enabled()
    tap(*middle(ben))  # No time at all has passed.
    eventually(lambda: dm.refresh()["players"]["ben"]["inspiration"] == 1)

    tap(*aim(screen, screen.opener("tokens")))
    boost = screen.sheet.get_by_role("button", name="Boost +1d6")
    expect(boost).to_be_visible()
    screen.clock.advance(250)
    tap(*middle(boost))
    screen.shows_pool(3, 0)
    assert ops(screen) == ["award", "boost"]


def test_a_claim_that_slides_under_the_finger_is_not_approved(dm, hurried):
    for player in ("ana", "ben"):
        dm.do("claim", as_=player, reason="flaw")
    screen = hurried(dm.link)
    expect(screen.proposals.first.locator(".tokenflip-preview")).to_contain_text("Ana")
    spot = aim(screen, screen.proposals.first.get_by_role("button", name="Approve"))
    dm.do("withdraw", as_="ana", proposal=next(iter(dm.view["proposals"])))
    expect(screen.proposals).to_have_count(1)
    for wait in (300, 600):
        screen.clock.advance(wait)
        screen.page.touchscreen.tap(*spot)
    expect(screen.page.get_by_role("alert")).to_contain_text("had just moved")
    assert ops(screen) == []

    screen.page.touchscreen.tap(*aim(screen, screen.proposals.get_by_role("button", name="Approve")))
    expect(screen.proposals).to_have_count(0)
    expect(screen.page.get_by_role("alert")).to_have_count(0)


def test_a_price_that_changes_under_the_finger_is_not_paid(dm, hurried):
    screen = hurried(dm.invite("ana"))
    screen.page.touchscreen.tap(*aim(screen, screen.opener("tokens")))
    offer = screen.sheet.locator("button[data-op=advantage]")
    spot = aim(screen, offer)
    dm.do("configure", settings={"prices": {"advantage": 2}})
    expect(offer).to_contain_text("2 tokens")
    screen.clock.advance(300)
    screen.page.touchscreen.tap(*spot)
    expect(screen.page.get_by_role("alert")).to_contain_text("had just moved or changed")
    assert ops(screen) == []


def test_a_key_pressed_twice_or_held_down_is_one_press(dm, hurried):
    dm.do("adjust_pool", players=8)
    dm.do("report_roll", as_="ana", roll="r", kind="check", d20s=[3])
    screen = hurried(dm.invite("ana"))
    boost, keyboard = screen.panel("r").get_by_role("button", name="Boost +1d6"), screen.page.keyboard
    aim(screen, boost)
    boost.focus()
    keyboard.press("Enter")
    screen.shows_pool(9, 2)
    screen.clock.advance(600)
    keyboard.press("Space")
    aim(screen, boost)
    for _ in range(3):
        keyboard.down("Enter")
        screen.shows_pool(8, 3)
        aim(screen, boost)
    assert ops(screen) == ["boost", "boost"]


def test_real_dice_can_be_entered_as_fast_as_they_are_typed(dm, hurried):
    screen = hurried(dm.link)
    die = screen.roller().get_by_label("Real die")
    aim(screen, screen.roller().locator("[type=submit]"))
    for face in ("17", "4", "9"):
        die.press_sequentially(face)
        die.press("Enter")
        expect(die).to_have_value("")
    assert [roll["d20s"] for roll in dm.refresh()["rolls"].values()] == [[17], [4], [9]]


def test_on_a_stalled_link_a_press_looks_busy_and_holds_the_others(server, dm, hurried):
    dm.do("report_roll", as_="ana", roll="r", kind="check", d20s=[3])
    with Relay(server.port) as relay:
        screen = hurried(dm.invite("ana").replace(f":{server.port}/", f":{relay.port}/"))
        one, two = (screen.panel("r").get_by_role("button", name=f"Boost +{dice}d6") for dice in (1, 2))
        spot = aim(screen, one)
        relay.upstream.clear()
        screen.page.touchscreen.tap(*spot)
        expect(one).to_have_attribute("aria-busy", "true")
        expect(screen.status).to_contain_text("Waiting for an answer")
        screen.clock.advance(5000)
        screen.page.touchscreen.tap(*middle(two))
        expect(screen.page.get_by_role("alert")).to_contain_text("still waiting")
        relay.upstream.set()
        screen.shows_pool(1, 2)
        expect(screen.status).to_have_text("Live")
        expect(screen.page.get_by_role("alert")).to_have_count(0)
    assert len({frame["id"] for frame in screen.frames("command")}) == 1


def test_a_refusal_stays_in_sight_until_the_next_action_though_its_control_has_gone(server, dm, visit):
    dm.do("claim", as_="ana", reason="flaw")
    with Relay(server.port) as relay:
        screen = visit(dm.link.replace(f":{server.port}/", f":{relay.port}/"), SMALL_PHONE)
        screen.page.clock.install()
        screen.page.reload()
        expect(screen.proposals).to_have_count(1)
        relay.upstream.clear()
        press(screen.proposals, "Reject")
        dm.do("withdraw", as_="ana", proposal=next(iter(dm.view["proposals"])))
        relay.upstream.set()
        refusal = screen.page.get_by_role("alert")
        expect(refusal).to_contain_text("proposal")
        screen.page.clock.fast_forward(60_000)
        expect(refusal).to_be_in_viewport(ratio=1)
        screen.tab("Story")
        expect(refusal).to_have_count(0)


def test_an_ordinary_click_waits_for_the_control(dm, visit):
    screen = visit(dm.invite("ana"), SMALL_PHONE, press_delay=True)
    form = screen.roller()
    fill(form, {"Modifier": 3})
    press(form, "Roll")
    press(screen.rolls, "Boost +1d6")
    screen.shows_pool(1, 2)


def test_a_new_control_is_marked_as_not_ready_before_it_is_first_drawn(server, visit):
    page = serve_web_source(visit(server.url, press_delay=True).page)
    script = """async () => {
        const { button } = await import("/web/components/kit/buttons.js");
        return document.body.appendChild(button("Spend", () => {})).ariaDisabled;
    }"""
    assert page.evaluate(script) == "true"
    expect(page.get_by_role("button", name="Spend")).to_be_enabled()
