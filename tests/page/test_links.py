"""Getting in: the front page, links as people paste them, viewers, and keys that stop working."""

from playwright.sync_api import expect

from tests.page.screen import fill, press, press_twice


def test_the_front_page_makes_a_table_for_the_host_key(start_server, visit):
    server = start_server(environment={"TOKENFLIP_HOST_KEY": "a-long-enough-host-key-for-tests"})
    page = visit(server.url).page
    fill(page, {"Table name": "Friday night", "Host key": "wrong"})
    press(page, "Create the table")
    expect(page.get_by_role("alert")).to_contain_text("not this server's host key")
    fill(page, {"Host key": " a-long-enough-host-key-for-tests "})
    press(page, "Create the table")
    page.get_by_role("link", name="Open the table").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Friday night")
    expect(page.get_by_label("Foundry manifest URL")).to_have_value(f"{server.url}/foundry/module.json")


def test_a_link_without_its_key_asks_for_the_whole_one(dm_link, visit):
    page = visit(dm_link.partition("#")[0]).page
    expect(page.get_by_text("It has lost its key")).to_be_visible()
    fill(page, {"Your link": "my table"})
    press(page, "Open the table")
    expect(page.get_by_role("alert")).to_contain_text("not a whole Tokenflip link")
    fill(page, {"Your link": f" Here you go: “{dm_link}”. "})
    press(page, "Open the table")
    expect(page.get_by_role("heading", level=1)).to_have_text("The Sunless Road")


def test_a_link_is_copied_without_the_clipboard_api(dm, visit):
    screen = visit(dm.link)
    screen.page.evaluate("delete Navigator.prototype.clipboard")  # As over plain HTTP.
    screen.tab("Run the table")
    row = screen.seat_row("ana")
    press(row, "Link")
    press(row, "Copy")
    expect(row.get_by_role("button", name="Copied")).to_be_visible()
    elsewhere = screen.form("award").get_by_label("Story")
    elsewhere.press("ControlOrMeta+v")
    expect(elsewhere).to_have_value(row.get_by_label("Their link").input_value())


def test_a_revoked_link_closes_the_page_and_says_why(dm, visit):
    screen, ana = visit(dm.link), visit(dm.invite("ana"))
    ana.shows_pool(2, 1)
    screen.tab("Run the table")
    press(screen.seat_row("ana"), "Link")
    press_twice(screen.seat_row("ana"), "Revoke all their links")
    expect(ana.status).to_contain_text("opens no seat")
    expect(ana.page.locator(".tokenflip-tray")).to_have_count(0)


def test_replacing_the_dm_link_keeps_this_page_in_its_seat(dm, visit):
    screen, other = visit(dm.link), visit(dm.link)
    screen.tab("Run the table")
    press(screen.page, "Show my DM link")
    with screen.page.expect_event("load"):
        press_twice(screen.page, "Replace my DM link")
    expect(screen.status).to_have_text("Live")
    expect(other.status).to_contain_text("Disconnected")
    assert screen.page.url != dm.link


def test_a_viewer_can_press_nothing(dm, visit):
    dm.do("report_roll", roll="r", kind="check", as_="ana")
    dm.do("claim", as_="ana", reason="bond")
    dm.do("plan", item="Rope", npc="Marrow")
    viewer = visit(dm.invite())
    expect(viewer.rolls).to_have_count(1)
    expect(viewer.entries.first).to_contain_text("Rope")
    expect(viewer.page.locator("main :is(button, input, select):visible")).to_have_count(0)


def test_the_overlay_is_see_through_and_keeps_secrets(dm, visit):
    screen = visit(dm.link)
    screen.tab("Run the table")
    press(screen.page, "Make a read-only link")
    overlay = visit(screen.page.get_by_label("as a stream overlay").input_value())
    mistake = visit(dm.link.replace("#", "?overlay#"))
    dm.do("report_roll", roll="open", kind="check", label="Climbing", as_="ana")
    dm.do("report_roll", roll="secret", kind="check", label="Ambush", visibility="blind")
    dm.do("boost", roll="open", as_="ana")
    for stream in overlay, mistake:
        stream.shows_pool(1, 2)
        expect(stream.page.locator("body")).not_to_contain_text("Ambush")
        expect(stream.page.locator("html")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(overlay.page.locator("main")).to_contain_text("Climbing")
