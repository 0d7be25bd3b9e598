"""Whatever people type stays text, and whatever id they choose is only a key."""

from playwright.sync_api import expect

from tests.page.screen import submit


def trap(where):
    return f"<img src=x onerror=alert(1)>{where}{{name}}$&"


def test_markup_shows_as_text_everywhere(server, wire, visit):
    dm = wire(server.create_table(trap("table")))
    dm.seat("Ben")
    dm.do("seat_player", player="ana", name=trap("player"), character={"name": trap("character"), "level": 3})
    dm.do("start_session", tokens=20)
    dm.do("plan", as_="ana", item=trap("item"), npc=trap("giver"), npc_description=trap("looks"))
    npc = {"npc": "n", "name": trap("npc"), "reaction": "friendly", "bond": trap("bond")}
    dm.do("flashback", as_="ana", to="intense_positive", **npc)
    dm.do("approve", proposal=next(iter(dm.view["proposals"])))
    dm.do("alter_scene", cause="mundane", effect="lasting", story=trap("scene"))
    dm.do("claim", as_="ana", reason="flaw", story=trap("claim"))
    dm.do("report_roll", as_="ana", roll="r", kind="check", d20s=[2], label=trap("label"))
    dm.do("boost", as_="ana", roll="r", story=trap("story"))
    places = {
        "header": ["table"],
        "[data-pane=party]": ["player", "character", "scene"],
        ".tokenflip-proposals": ["player", "claim"],
        "[data-pane=rolls]": ["character", "label", "player", "story"],
        "[data-pane=story]": ["item", "giver", "looks", "npc", "bond"],
        ".tokenflip-ledger": ["item", "npc", "scene", "story"],
    }
    for link in dm.link, dm.invite("ben"), dm.invite():
        page = visit(link).page
        for place, texts in places.items():
            for text in texts:
                expect(page.locator(place)).to_contain_text(trap(text))
        expect(page.locator("img[src=x]")).to_have_count(0)


def test_ids_that_javascript_objects_already_have_are_ordinary(dm, visit):
    screen = visit(dm.link)
    screen.shows_pool(2, 1)
    dm.do("seat_player", player="__proto__", name="Proto", character={"name": "Hex", "level": 2})
    dm.do("award", player="__proto__", reason="bond")
    dm.do("report_roll", as_="__proto__", roll="constructor", kind="check", d20s=[2])
    for _ in "by patch", "by welcome":
        screen.shows_inspiration("__proto__", "1 of 2 Inspiration")
        expect(screen.panel("constructor")).to_contain_text("Hex")
        assert screen.page.evaluate("({}).inspiration") is None
        screen.page.reload()


def test_any_name_can_be_seated_and_a_namesake_is_queried(dm, visit):
    screen = visit(dm.link)
    screen.tab("Run the table")
    form = screen.form("seat_player")
    for name in ["DM", "Zoë 李", "???"]:
        submit(form, {"Player": f" {name} ", "Character": f"{name}'s hero"})
        expect(screen.page.locator(".tokenflip-player", has_text=f"{name}'s hero")).to_have_count(1)
    assert [player["name"] for player in dm.refresh()["players"].values()][3:] == ["DM", "Zoë 李", "???"]
    submit(form, {"Player": "ana", "Character": "Someone"})
    expect(form.get_by_role("alert")).to_contain_text("seated already")
