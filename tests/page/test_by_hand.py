"""Quicker than a coin. A `Screen.tap` neither scrolls nor reaches what is covered."""

from playwright.sync_api import expect

from tests.page.screen import PHONE, SMALL_PHONE, fill, press, submit


def option(screen, name):
    return screen.sheet.get_by_role("button", name=name).first


def test_a_spend_takes_two_taps_from_any_tab(dm, visit):
    dm.do("adjust_pool", players=6)
    dm.do("adjust_inspiration", player="ana", points=4)
    ana, ben = visit(dm.invite("ana"), SMALL_PHONE, press_delay=True), visit(dm.invite("ben"), SMALL_PHONE)

    ana.tap(ana.opener("tokens"))
    expect(ana.sheet).to_contain_text("goes to the DM")
    expect(option(ana, "Group flashback")).to_be_visible()
    for each in ana.sheet.locator(".tokenflip-offer").all():
        expect(each).to_be_in_viewport(ratio=0.99)

    for tab, purse, name, todo in (
        ("Play", "tokens", "Boost +2d6", "Add 2d6"),
        ("Story", "tokens", "Disadvantage", "keep the lower"),
        ("Ledger", "inspiration", "Inspire", "advantage"),
        ("Help", "inspiration", "Succeed", "succe"),
    ):
        ana.tab(tab)
        ana.tap(ana.opener(purse))
        ana.tap(option(ana, name))
        expect(ana.sheet.locator(".tokenflip-todo")).to_contain_text(todo)
        expect(ben.page.locator(".tokenflip-ticker")).to_contain_text(todo)

    # The last receipt is still up, and is not in the way.
    ana.tap(ana.opener("tokens"))
    ana.tap(option(ana, "Boost +1d6"))
    ana.shows_pool(4, 5)
    expect(ana.opener("inspiration")).to_have_text("0 Inspiration")
    assert len(ana.frames("command")) == 5
    assert dm.refresh()["rolls"] == {}

    submit(ana.sheet, {"Story": "I remember my training"})
    expect(ana.sheet).to_be_hidden()
    expect(ben.page.locator(".tokenflip-ticker")).to_have_text("Ana: I remember my training")
    ben.tab("Ledger")
    expect(ben.entries.filter(has_text="Add 1d6")).to_contain_text("I remember my training")


def test_tokens_ask_for_a_tap_only_during_a_session(dm, visit):
    ana = visit(dm.invite("ana"), SMALL_PHONE)
    expect(ana.opener("tokens")).to_be_visible()
    dm.do("end_session")
    expect(ana.opener("tokens")).to_be_hidden()
    expect(ana.opener("inspiration")).to_be_visible()


def test_the_ticker_covers_no_control_and_back_moves_between_tabs(dm, visit):
    screen = visit(dm.link, SMALL_PHONE)
    current = screen.page.locator("nav [aria-current=true]")
    for tab in "Story", "Run the table":
        screen.tab(tab)
    screen.page.go_back()
    expect(current).to_have_text("Story")
    screen.page.go_back()
    expect(current).to_have_text("Play")
    screen.page.go_forward()
    screen.page.reload()
    expect(current).to_have_text("Story")
    assert screen.page.url == dm.link

    dm.do("plan", item="A very long rope " * 5, npc="Marrow")
    ticker = screen.page.locator(".tokenflip-ticker")
    expect(ticker).to_contain_text("long rope")
    covered = """(ticker) => {
        const a = ticker.firstChild.getBoundingClientRect();
        return [...document.querySelectorAll("button, input, select, summary, a")].filter((control) => {
            const b = control.getBoundingClientRect();
            return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        }).length;
    }"""
    assert ticker.evaluate(covered) == 0


def test_the_dm_awards_and_a_player_bears_a_burden_in_two_taps(dm, visit):
    dm.do("alter_scene", as_="ben", cause="unusual", effect="random", burden=["ana"])
    dm.do("approve", proposal=next(iter(dm.view["proposals"])))
    screen, ana = visit(dm.link, SMALL_PHONE), visit(dm.invite("ana"), SMALL_PHONE)
    for whom in "Ana", "Everyone":
        screen.tap(screen.opener("award"))
        screen.tap(option(screen, whom))
        expect(screen.sheet).to_be_hidden()
    assert [player["inspiration"] for player in dm.refresh()["players"].values()] == [2, 1, 1]

    screen.tap(screen.opener("tokens"))
    screen.tap(option(screen, "Boost +1d6"))
    ana.shows_pool(1, 2)

    ana.tap(ana.opener("burdens"))
    expect(ana.sheet).to_contain_text("disadvantage")
    ana.tap(option(ana, "Mark it borne"))
    expect(ana.opener("burdens")).to_be_hidden()
    expect(ana.sheet).to_be_hidden()


def test_a_refusal_and_a_required_story_are_in_sight(dm, visit):
    dm.do("configure", settings={"require_story": True})
    ana = visit(dm.invite("ana"), SMALL_PHONE)
    ana.tap(ana.opener("tokens"))
    ana.tap(option(ana, "Boost +1d6"))
    expect(ana.page.get_by_role("alert")).to_be_in_viewport(ratio=0.99)
    expect(ana.sheet.get_by_label("Story")).to_be_in_viewport(ratio=0.99)
    fill(ana.sheet, {"Story": "A deep breath"})
    for _ in "close", "open":
        ana.tap(ana.opener("tokens"))
    press(ana.sheet, "Boost +1d6")
    expect(ana.sheet.locator("q")).to_have_text("A deep breath")


def test_a_tap_that_puts_the_sheet_away_buys_nothing_under_it(dm, visit):
    dm.do("adjust_inspiration", player="ana", points=3)
    dm.do("report_roll", roll="own", kind="check", d20s=[8], as_="ana")
    ana = visit(dm.invite("ana"), PHONE)
    under = ana.panel("own").get_by_role("button", name="Boost +2d6")
    expect(under).to_be_in_viewport(ratio=0.99)
    box = under.bounding_box()
    ana.tap(ana.opener("inspiration"))
    expect(ana.sheet).to_contain_text("Your open roll has buttons of its own")
    expect(option(ana, "Succeed")).to_be_visible()
    sheet = ana.sheet.bounding_box()
    assert sheet["y"] + sheet["height"] < box["y"]
    ana.page.touchscreen.tap(box["x"] + 20, box["y"] + box["height"] / 2)
    expect(ana.sheet).to_be_hidden()
    assert ana.frames("command") == []
