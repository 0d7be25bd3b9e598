"""Getting in: the front page, QR codes, remembered seats, viewers, and keys that stop working."""

import io
import json
import re
import subprocess

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.page.screen import SMALL_PHONE, fill, press, press_twice
from tests.page.test_access import check
from tests.support.processes import Process, clean_environment, eventually, free_port

COUNT_TAPS = "window.taps = 0; addEventListener('click', () => window.taps++, true)"


def scanned(code):
    """What a camera reads off the screen."""
    (found,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(code.screenshot())))
    return found.text


@pytest.fixture
def bare_proxy(server, tmp_path):
    """The origin of an HTTPS proxy on loopback that tells the server nothing of itself."""
    port = free_port()
    config = tmp_path / "Caddyfile"
    config.write_text(
        f"""{{
            admin off
            skip_install_trust
            auto_https disable_redirects
            storage file_system {tmp_path}
            servers {{
                protocols h1
            }}
        }}
        https://127.0.0.1:{port} {{
            bind 127.0.0.1
            tls internal
            reverse_proxy 127.0.0.1:{server.port} {{
                header_up Host {{upstream_hostport}}
                header_up -X-Forwarded-*
            }}
        }}"""
    )
    home = {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    with Process(["caddy", "run", "--config", config], port, tmp_path / "caddy.log", home) as caddy:
        eventually(lambda: "certificate obtained successfully" in caddy.output())
        yield f"https://127.0.0.1:{port}"


def title(page):
    return page.get_by_role("heading", level=1)


def test_the_front_page_makes_a_table_for_the_host_key(start_server, visit):
    server = start_server(environment={"TOKENFLIP_HOST_KEY": "a-long-enough-host-key-for-tests"})
    page = visit(server.url).page
    fill(page, {"Table name": "Friday night", "Host key": "wrong"})
    press(page, "Create the table")
    expect(page.get_by_role("alert")).to_contain_text("not this server's host key")
    fill(page, {"Host key": " a-long-enough-host-key-for-tests "})
    press(page, "Create the table")
    page.get_by_role("link", name="Open the table").click()
    expect(title(page)).to_have_text("Friday night")
    expect(page.get_by_label("Foundry manifest URL")).to_have_value(f"{server.url}/foundry/module.json")


def test_the_front_pages_commands_work_as_printed(start_server, visit, tmp_path):
    server = start_server("--first-table", "Ours", store=["--data", tmp_path / "the DM's games"])
    page = visit(server.url).page
    labels = {"Replace a lost DM link": "Ours", "Make another table": "Another table"}
    commands = {name: page.get_by_label(label).input_value() for label, name in labels.items()}
    expect(page.get_by_role("button", name="Create the table")).to_have_count(0)
    for name, command in commands.items():
        shell = clean_environment(PATH="/usr/bin:/bin")
        printed = subprocess.check_output(command, shell=True, cwd="/", env=shell, text=True)
        link = re.search(r"DM link: +(\S+)", printed)[1]
        assert link.startswith(f"{server.url}/t/")
        page.goto(link)
        expect(title(page)).to_have_text(name)

    elsewhere = visit(server.url, extra_http_headers={"X-Forwarded-For": "203.0.113.7"}).page
    expect(elsewhere.get_by_text("ask whoever runs this server")).to_be_visible()
    expect(elsewhere.get_by_label("Make another table")).to_have_count(0)


def test_a_mistyped_or_cut_link_asks_for_the_whole_one(dm_link, visit):
    page = visit(dm_link.replace("/t/", "/table/")).page
    expect(title(page)).to_have_text("There is nothing at this address")
    fill(page, {"Your link": "my table"})
    press(page, "Open the table")
    expect(page.get_by_role("alert")).to_contain_text("not a whole Tokenflip link")

    page.goto(dm_link.partition("#")[0])
    expect(page.get_by_text("It has lost its key")).to_be_visible()
    fill(page, {"Your link": f" Here you go: “{dm_link}”. "})
    press(page, "Open the table")
    expect(title(page)).to_have_text("The Sunless Road")
    page.goto(dm_link.replace("#", "/#"))
    expect(title(page)).to_have_text("The Sunless Road")


def test_two_taps_and_a_scan_each_seat_every_phone(dm, visit):
    screen = visit(dm.link, SMALL_PHONE)
    screen.page.evaluate(COUNT_TAPS)
    screen.page.evaluate("navigator.share = async (data) => { window.shared = data.url }; 0")
    screen.tab("Run the table")
    expect(screen.page.get_by_role("button", name="Invite everyone")).to_be_in_viewport(ratio=1)
    press(screen.page, "Invite everyone")
    sheet = screen.page.get_by_role("dialog")
    expect(sheet.get_by_role("img")).to_have_count(3)
    assert screen.page.evaluate("taps") == 2
    expect(sheet.get_by_role("alert")).to_contain_text(re.compile("Phones cannot join.*--host 0.0.0.0"))

    check(screen)
    for name in "Ana", "Ben", "Cleo":
        link = scanned(sheet.get_by_role("img", name=f"QR code for {name}"))
        expect(sheet.get_by_label(f"{name}'s link")).to_have_value(link)
        press(sheet.locator(f"[data-player={name.lower()}]"), "Share")
        assert screen.page.evaluate("shared") == link
        expect(visit(link, SMALL_PHONE).page.locator(".tokenflip-title")).to_contain_text(f"· {name}")
    screen.page.keyboard.press("Escape")
    expect(sheet).to_have_count(0)


def test_links_made_on_localhost_name_the_address_that_others_reach(start_server, visit, wire):
    server = start_server("--public-url", "https://dice.example")
    dm = wire(server.create_table())
    dm.seat("Ana")
    screen = visit(dm.link)
    screen.unfold("Name, backups and your link")
    press(screen.page, "Show my DM link")
    expect(screen.page.get_by_label("Your DM link")).to_have_value(
        dm.link.replace(server.url, "https://dice.example")
    )
    press(screen.page, "Invite everyone")
    assert scanned(screen.page.get_by_role("img", name="QR code")).startswith("https://dice.example/t/")
    expect(screen.page.get_by_text("Phones cannot join")).to_have_count(0)


def test_links_are_right_behind_a_proxy_that_sends_no_headers(dm, server, visit, bare_proxy):
    screen = visit(dm.link.replace(server.url, bare_proxy), ignore_https_errors=True)
    screen.tab("Run the table")
    press(screen.page, "Invite everyone")
    link = screen.page.get_by_label("Ben's link").input_value()
    assert link.startswith(f"{bare_proxy}/t/")
    screen.page.goto(link)
    expect(screen.page.locator(".tokenflip-title")).to_contain_text("· Ben")


def test_no_key_is_made_until_asked_and_revoking_needs_none(dm, visit):
    screen, ana = visit(dm.link), visit(dm.invite("ana"))
    ana.shows_pool(2, 1)
    screen.page.evaluate("delete Navigator.prototype.clipboard")  # As over plain HTTP.
    screen.tab("Run the table")
    row = screen.seat_row("ana")
    press(row, "Link")
    press_twice(row, "Revoke all their links")
    expect(ana.status).to_contain_text("opens no seat")
    expect(ana.page.locator(".tokenflip-pool")).to_have_count(0)
    expect(ana.page.get_by_text("Your seats in this browser")).to_be_hidden()
    assert screen.frames("invite") == []

    press(row, "Make a link")
    press(row, "Copy")
    expect(row.get_by_role("button", name="Copied")).to_be_visible()
    elsewhere = screen.form("seat_player").get_by_label("Player")
    elsewhere.press("ControlOrMeta+v")
    expect(elsewhere).to_have_value(row.get_by_label("Ana's link").input_value())
    expect(row.get_by_role("button", name="Revoke all their links")).to_be_visible()


def test_a_browser_remembers_its_seats_and_forgets_one(dm, server, visit):
    page = visit(dm.link, SMALL_PHONE).page
    expect(title(page)).to_have_text("The Sunless Road")
    for link in dm.invite("ana"), dm.invite("ana"), dm.invite().replace("#", "?overlay#"):
        page.goto("about:blank")
        page.goto(link)
        expect(title(page)).to_have_text("The Sunless Road")
    page.goto(dm.link.replace("/t/", "/t/0"))
    expect(title(page)).to_have_text("This link does not open the table")
    page.goto(server.url)
    seats = page.locator(".seats li")
    expect(seats.locator("small")).to_have_text(["As Ana, playing Ana's hero", "As the DM"])
    press_twice(seats.last, "Forget")
    expect(seats).to_have_count(1)
    assert dm.key not in page.evaluate("JSON.stringify(localStorage)")
    seats.get_by_role("link").click()
    expect(page.locator(".tokenflip-title")).to_contain_text("· Ana")

    # An icon on a home screen opens this very seat.
    parsed = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert (parsed["errors"], parsed["manifest"]["startUrl"]) == ([], page.url)
    for icon in json.loads(parsed["data"])["icons"]:
        image = Image.open(io.BytesIO(page.request.get(server.url + icon["src"]).body()))
        assert icon["sizes"] == f"{image.width}x{image.height}"


def test_the_socket_opens_before_the_interface_has_arrived(dm, visit):
    screen, held = visit("about:blank", SMALL_PHONE), []
    screen.page.route("**/page/table-*.js", lambda route: held.append(route))
    screen.page.goto(dm.link, wait_until="commit")
    expect(screen.page.get_by_role("status")).to_have_text("Opening the table…")
    dm.do("adjust_pool", players=1)
    eventually(lambda: screen.frames("hello") and held)[0].continue_()
    screen.shows_pool(3, 1)

    # The page's policy lets its own inline script run, and no other.
    screen.page.evaluate("""() => {
      document.head.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
    }""")
    assert screen.page.evaluate("window.ran") is None
    assert "Content Security Policy" in screen.faults.pop()


def test_a_new_dm_link_is_shown_until_it_is_saved(dm, visit, wire):
    screen, other, ana = visit(dm.link), visit(dm.link), visit(dm.invite("ana"))
    page, shown = screen.page, screen.page.get_by_role("dialog")

    def replace(everyones):
        screen.tab("Run the table")
        screen.unfold("Name, backups and your link")
        press(page, "Show my DM link")
        page.get_by_label("End everyone else's links too").set_checked(everyones)
        press_twice(page, "Replace my DM link")
        return shown.get_by_label("Your DM link").input_value()

    link = replace(everyones=False)
    expect(other.status).to_contain_text("Disconnected")
    wire(link).do("adjust_pool", dm=1)
    ana.shows_pool(2, 2)
    page.keyboard.press("Escape")
    expect(shown).to_be_visible()
    page.reload()
    expect(shown.get_by_label("Your DM link")).to_have_value(link)
    press(shown, "I have saved it")
    expect(shown).to_have_count(0)
    assert page.url == link != dm.link

    assert replace(everyones=True) != link
    expect(ana.status).to_contain_text("opens no seat")


def test_a_viewer_can_press_nothing(dm, visit):
    dm.do("report_roll", roll="r", kind="check", as_="ana")
    dm.do("claim", as_="ana", reason="bond")
    dm.do("plan", item="Rope", npc="Marrow")
    viewer = visit(dm.invite())
    expect(viewer.rolls).to_have_count(1)
    expect(viewer.entries.first).to_contain_text("Rope")
    table = viewer.page.locator(".tokenflip-held, .tokenflip-panes > :not([data-pane=help])")
    expect(table.locator(":is(button, input, select):visible")).to_have_count(0)
    expect(viewer.entries.get_by_role("button")).to_have_count(0)


def test_the_overlay_keeps_secrets_has_no_buttons_and_goes_blank(dm, visit):
    screen = visit(dm.link)
    screen.tab("Run the table")
    screen.unfold("Viewers and streams")
    press(screen.page, "Make a read-only link")
    overlay = visit(screen.page.get_by_label("as a stream overlay").input_value())
    mistake = visit(dm.link.replace("#", "?overlay#"))
    dm.do("adjust_pool", dm=1)
    dm.do("alter_scene", cause="mundane", effect="random", story="Fog rolls in")
    dm.do("report_roll", roll="open", kind="check", label="Climbing", as_="ana")
    dm.do("report_roll", roll="secret", kind="check", label="Ambush", visibility="blind")
    dm.do("boost", roll="open", as_="ana")
    for stream in overlay, mistake:
        stream.shows_pool(3, 1)
        expect(stream.page.locator("body")).to_contain_text("Fog rolls in")
        expect(stream.page.locator("body")).not_to_contain_text("Ambush")
        expect(stream.page.get_by_role("button")).to_have_count(0)
        expect(stream.page.locator("html")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(overlay.page.locator("main")).to_contain_text("Climbing")

    press_twice(screen.page, "Revoke all read-only links")
    expect(overlay.page.locator("body > *")).to_have_count(0)
