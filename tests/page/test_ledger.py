from playwright.sync_api import expect

from tests.page.screen import press, press_twice


def test_a_long_ledger_holds_one_page_and_remembers_what_was_undone(dm, visit):
    screen = visit(dm.link)
    mistake = dm.do("award", player="ana", reason="bond", story="The mistake")["seq"]
    dm.do("award", player="ben", reason="bond", story="The other mistake")
    for number in range(1, 60):
        dm.do("end_round", round=f"round {number}")
    dm.do("undo", entry=mistake)
    expect(screen.entries.first).to_contain_text("undoes")
    expect(screen.entries).to_have_count(25)

    press(screen.page, "Older")
    expect(screen.entries.first).to_contain_text("round 35")
    press(screen.page, "Older")
    expect(screen.entries.last).to_contain_text("The table is set")
    expect(screen.page.get_by_role("button", name="Older")).to_be_hidden()
    expect(screen.page.locator("[data-undone]")).to_contain_text("The mistake")
    press_twice(screen.entries.filter(has_text="The other mistake"), "Undo")
    expect(screen.page.locator("[data-undone]")).to_have_count(2)
    expect(screen.entries.first).to_contain_text("round 10")

    press(screen.page, "Newer")
    expect(screen.entries.first).to_contain_text("round 35")
    press(screen.page, "Newer")
    expect(screen.entries.first).to_contain_text("undoes entry")


def test_an_undo_that_is_refused_says_what_is_in_the_way(dm, visit):
    dm.do("award", player="ana", reason="bond")
    dm.do("report_roll", roll="r", kind="check", d20s=[2], declared=[{"op": "inspire"}], as_="ana")
    award = visit(dm.link).entries.nth(1)
    press_twice(award, "Undo")
    expect(award.get_by_role("alert")).to_contain_text(f"entry {dm.seq}")
