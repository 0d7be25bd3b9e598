"""Nothing that a person has typed or chosen is dropped, cut or misread."""

from playwright.sync_api import expect

from tests.page.screen import SMALL_PHONE, fill, press, submit
from tests.support.processes import eventually
from tests.support.web_source import serve_web_source

NUMBERS = {
    "\N{MINUS SIGN}2": -2,
    "\N{EN DASH}2": -2,
    "\N{EM DASH} 2": -2,
    "\N{FULLWIDTH HYPHEN-MINUS}\uff11\uff12": -12,
    "\N{KATAKANA-HIRAGANA PROLONGED SOUND MARK}\uff13": -3,
    "\N{FULLWIDTH PLUS SIGN}\uff17": 7,
    "\N{RIGHT-TO-LEFT MARK}-\u0661\u0669": -19,
    "\u096a": 4,
    "\N{NO-BREAK SPACE}+05 ": 5,
    " ": "nothing",
    **dict.fromkeys(["-", "2.5", "1e3", "1 2", "2-", "--2", "0x10", "2d6", "9" * 20], "NaN"),
}


def test_numbers_are_read_from_any_keyboard_or_not_at_all(server, visit):
    page = serve_web_source(visit(server.url).page)
    script = """async (texts) => {
        const { wholeNumber } = await import("/web/components/kit/numbers.js");
        return texts.map((text) => `${wholeNumber(text) ?? "nothing"}`);
    }"""
    assert page.evaluate(script, list(NUMBERS)) == [str(number) for number in NUMBERS.values()]


def test_a_minus_can_be_pasted_or_given_without_a_minus_key(dm, visit):
    ana = visit(dm.invite("ana"), SMALL_PHONE)
    expect(ana.roll({"Modifier": "\N{MINUS SIGN}2", "Real die": "\uff11\uff17"})).to_contain_text("15")
    fill(form := ana.roller(), {"Modifier": "+4"})
    press(form, "Plus or minus")
    expect(ana.roll({"Real die": "17"})).to_contain_text("13")
    submit(form, {"Modifier": "1.5"})
    assert "whole number" in form.get_by_label("Modifier").evaluate("field => field.validationMessage")
    assert [frame["command"]["modifier"] for frame in ana.frames("command")] == [-2, -4]


def test_a_composition_outlasts_updates_and_its_enter_sends_nothing(dm, visit):
    ana = visit(dm.invite("ana"))
    plan = ana.spend("Good Planning")
    fill(plan, {"Who it came from": "Marrow"})
    plan.get_by_label("Item", exact=True).focus()
    ime = ana.page.context.new_cdp_session(ana.page)
    for tokens, text in enumerate(["な", "なわ"], start=2):
        ime.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})
        dm.do("adjust_pool", dm=1)
        ana.shows_pool(2, tokens)
    ime.send("Input.insertText", {"text": "縄"})
    # As Safari reports it: after the composition has ended.
    enter = {"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 229, "text": "\r"}
    ime.send("Input.dispatchKeyEvent", enter)
    assert ana.frames("command") == []
    ana.page.keyboard.press("Enter")
    assert [item["name"] for item in eventually(lambda: dm.refresh()["items"]).values()] == ["縄"]


def test_a_draft_and_a_secret_outlast_a_change_of_seat_and_a_reload(dm, visit):
    screen = visit(dm.link)
    screen.roller().get_by_text("More", exact=True).click()
    fill(screen.roller(), {"Who sees it": "Blind"})
    fill(screen.spend("Good Planning"), {"Item": " half a wor", "It is a common magic item": True})
    playing_as = screen.page.get_by_label("Playing as")
    playing_as.select_option(label="Ana")
    expect(screen.spend("Good Planning").get_by_label("Item", exact=True)).to_have_value("")
    screen.page.reload()
    expect(playing_as).to_have_value("ana")
    playing_as.select_option(index=0)

    plan = screen.spend("Good Planning")
    expect(plan.get_by_label("Item", exact=True)).to_have_value(" half a wor")
    expect(plan.get_by_label("It is a common magic item")).to_be_checked()
    screen.roll({})
    assert [roll["visibility"] for roll in eventually(lambda: dm.refresh()["rolls"]).values()] == ["blind"]

    dm.do("adjust_pool", dm=5)
    submit(plan, {"Who it came from": "Marrow"})
    expect(plan).to_be_hidden()
    screen.page.reload()
    expect(screen.spend("Good Planning").get_by_label("Item", exact=True)).to_have_value("")


def test_a_choice_that_has_gone_is_not_replaced_by_another(dm, visit):
    dm.do("set_npc", npc="marrow", name="Marrow", tier=1, reaction="hostile")
    ana = visit(dm.invite("ana"))
    form = ana.spend("Flashback")
    who = form.locator("select:has([value=marrow])").element_handle()
    who.select_option("marrow")
    removal = dm.do("remove_npc", npc="marrow")
    eventually(lambda: "no longer there" in who.evaluate("field => field.validationMessage"))
    dm.do("undo", entry=removal["seq"])
    eventually(lambda: who.input_value() == "marrow")
