"""A DM changes the rules with no Python."""

from playwright.sync_api import expect

from tests.page.screen import PHONE, fill, press, submit


def house_rules(screen, panel):
    rules = screen.page.locator(".tokenflip-house-rules")
    if not rules.is_visible():
        screen.tab("Run the table")
        screen.unfold("House rules")
    press(rules, panel)
    return rules


def test_a_dm_makes_a_reroll_in_under_ten_actions_and_a_player_buys_it_on_a_phone(dm, visit):
    screen = visit(dm.link, PHONE)
    screen.page.evaluate("""() => {
        window.actions = 0;
        for (const type of ["click", "change"]) addEventListener(type, () => actions++, true);
    }""")
    rules = house_rules(screen, "Add a spend")
    submit(rules.locator("form"), {"Name": "Second chance"})
    expect(rules.locator("[data-spend]")).to_contain_text("Second chance1 tokenReroll")
    assert screen.page.evaluate("actions") < 10

    dm.do("report_roll", as_="ana", roll="r", kind="save", d20s=[2])
    phone = visit(dm.invite("ana"), PHONE)
    press(phone.panel("r"), "Second chance")
    phone.shows_pool(1, 2)
    dm.ask("ping")
    assert dm.view["rolls"]["r"]["discarded"] == [2]

    press(rules, "Edit")
    submit(rules.locator("form"), {"What it does": "Add to the roll", "How much": "1D10", "Price": 2})
    expect(rules.locator("[data-spend]")).to_contain_text("2 tokensAdd to the roll: 1d10")


def test_settings_reasons_and_a_preset_that_first_says_what_it_takes(dm, visit):
    dm.do("adjust_inspiration", player="ana", points=3)
    screen = visit(dm.link, PHONE)
    form = house_rules(screen, "Settings and prices").locator("form")
    form.get_by_role("checkbox", name="Good Planning").uncheck()
    submit(form, {"Boost die": "8"})
    expect(form).to_contain_text("Those are the settings already")
    submit(house_rules(screen, "Award reasons").locator("form"), {"Reason": "Brought snacks"})
    expect(screen.page.locator("li.tokenflip-house-spend")).to_contain_text("Brought snacks")
    dm.ask("ping")
    assert [dm.view["settings"][name] for name in ("boost_die", "off", "reasons")] == [
        8,
        ["plan"],
        [{"name": "Brought snacks", "points": 1}],
    ]

    form = house_rules(screen, "Presets").locator("form")
    expect(form.get_by_text("Hold one at most")).to_be_in_viewport()
    fill(form, {"Heroic Inspiration (2024)": True})
    expect(form).to_contain_text("Ana loses 2 Inspiration to the cap of 1.")
    expect(form.locator(".tokenflip-preview")).to_be_in_viewport()
    submit(form)
    expect(screen.page.get_by_role("alert")).to_contain_text("This takes 2 Inspiration from the party.")
    submit(form)
    expect(screen.page.locator("[data-spend]")).to_contain_text("Heroic Inspiration")


def test_rules_go_from_one_table_to_another_as_a_file(dm, visit, server, wire, tmp_path):
    dm.do("use_preset", preset="hero_points")
    screen = visit(dm.link, PHONE)
    with screen.page.expect_download() as saving:
        press(house_rules(screen, "Save or load"), "Save these rules")
    text = saving.value.path().read_text(encoding="utf-8")

    other = wire(server.create_table("Tuesday"))
    screen = visit(other.link, PHONE)
    rules, file = house_rules(screen, "Save or load"), tmp_path / "ours.ini"
    file.write_text(text.replace("cap = 3", "cap = three"), encoding="utf-8")
    rules.locator("[type=file]").set_input_files(file)
    expect(rules).to_contain_text("“Fixed cap” needs a whole number.")
    file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    rules.locator("[type=file]").set_input_files(file)
    submit(rules.locator("form"))
    expect(rules).to_contain_text("now plays by that file")
    other.ask("ping")
    assert (other.view["settings"], other.view["spends"]) == (dm.view["settings"], dm.view["spends"])
