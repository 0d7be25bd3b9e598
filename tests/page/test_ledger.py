from playwright.sync_api import expect

from tests.page.screen import SMALL_PHONE, fill, press, press_twice, submit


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


def test_the_ledger_is_searched_filtered_and_opened_at_a_session(dm, visit):
    rope = dm.do("plan", item="A rope", npc="Éowyn", as_="ana")["seq"]
    dm.do("end_session")
    dm.do("start_session")
    dm.do("award", player="ben", reason="flaw", story="Bet the mule.")
    for number in range(30):
        dm.do("report_roll", roll=f"r{number}", kind="check", visibility="blind", label="Treachery")
    screen = visit(dm.invite("ana"), SMALL_PHONE)
    screen.tab("Ledger")
    filters = screen.page.get_by_role("search")
    expect(screen.entries.first).to_contain_text("Bet the mule.")

    fill(filters, {"When": "Session 1"})
    expect(screen.entries).to_contain_text(["Session 1 ends", "A rope", "Session 1 begins"])
    expect(screen.entries).to_have_count(3)
    fill(filters, {"When": "Any time", "Search the ledger": "treachery"})
    expect(screen.page.get_by_text("No entry matches")).to_be_visible()
    fill(filters, {"Search the ledger": "eowyn", "Show": "Spends", "Whose": "Ana"})
    expect(screen.entries).to_have_count(1)

    # What arrives is filtered too, and a story that is told later joins its spend.
    dm.do("plan", item="A lamp", npc="Éowyn", as_="ben")
    dm.do("plan", item="A map", npc="Éowyn", as_="ana")
    dm.do("add_story", entry=rope, story="Woven in Rohan.")
    expect(screen.entries).to_contain_text(["A map", "Woven in Rohan."])
    expect(screen.entries).to_have_count(2)
    press(screen.entries.first, "Add story")
    screen.entries.first.get_by_role("textbox").fill("Drawn from memory.")
    submit(screen.entries.first)
    expect(screen.entries.first.locator("q")).to_have_text("Drawn from memory.")
    expect(screen.entries.first.get_by_role("button")).to_have_count(0)
    dm.do("undo", entry=dm.ask("history", limit=1)["entries"][0]["seq"])
    expect(screen.entries.first.locator("q")).to_have_count(0)


def test_every_seat_reads_a_recap_and_copies_it(dm, visit):
    dm.do("adjust_pool", players=5)
    for story, visibility in (("A gust.", "public"), ("Her own.", "private"), ("Unseen.", "blind")):
        declared = [{"op": "advantage", "story": story}]
        dm.do(
            "report_roll",
            roll=story,
            kind="check",
            d20s=[5],
            visibility=visibility,
            declared=declared,
            as_="ana",
        )
    screen = visit(dm.invite("ana"), permissions=["clipboard-read"])
    press(screen.page, "Recap")
    stories = screen.page.locator(".tokenflip-recap q")
    expect(stories).to_have_text(["A gust."])
    dm.do("plan", item="A rope", npc="Tam", story="<b>*Ours*</b>", as_="ben")
    fill(screen.page, {"Include my private rolls": True})
    expect(stories).to_have_text(["<b>*Ours*</b>", "A gust.", "Her own."])
    press(screen.page, "Copy as Markdown")
    assert screen.page.evaluate("navigator.clipboard.readText()") == dm.ask("recap", private=True)["markdown"]

    viewer = visit(dm.invite())
    press(viewer.page, "Recap")
    fill(viewer.page, {"Recap of": "The campaign"})
    expect(viewer.page.locator(".tokenflip-recap")).to_contain_text("Ben flipped 1 token.")
    expect(viewer.page.locator(".tokenflip-recap q")).to_have_text(["<b>*Ours*</b>", "A gust."])
