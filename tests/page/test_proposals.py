"""What waits for the DM, and every preview, reads as the table stands now."""

from playwright.sync_api import expect

from tests.page.screen import press
from tests.support.processes import eventually


def test_previews_follow_the_table(dm, visit):
    dm.do("claim", as_="ana", reason="flaw")
    (claim,) = dm.view["proposals"]
    screen = visit(dm.link)
    screen.tab("Run the table")
    press(screen.seat_row("ana"), "Death")
    preview = screen.form("character_died").locator(".tokenflip-preview")
    expect(preview).to_contain_text("pending")
    dm.do("reject", proposal=claim)
    expect(preview).to_contain_text("dies")

    dm.do("alter_scene", as_="ana", cause="mundane", effect="random", burden=["ben"])
    ben = visit(dm.invite("ben"))
    expect(ben.proposals).to_contain_text("2 tokens")
    expect(ben.proposals).not_to_contain_text("Ben")
    dm.do("adjust_pool", players=-1)
    expect(ben.proposals).to_contain_text("Ben")


def test_the_dm_sets_the_tier_of_someone_whom_a_flashback_introduces(dm, visit):
    dm.do("adjust_pool", players=4)
    dm.do("flashback", as_="ana", name="Dockhand", reaction="indifferent", to="friendly")
    screen = visit(dm.link)
    approve = screen.proposals.get_by_role("button", name="Approve")
    expect(approve).to_contain_text("1 token")
    screen.proposals.get_by_label("Tier of Dockhand").select_option("3")
    expect(approve).to_contain_text("3 tokens")
    approve.click()
    assert [npc["tier"] for npc in eventually(lambda: dm.refresh()["npcs"]).values()] == [3]


def test_a_long_queue_shows_its_head_and_a_players_own(dm, visit):
    for player in ["ana"] * 10 + ["ben"]:
        dm.do("claim", as_=player, reason="flaw")
    ben = visit(dm.invite("ben"))
    expect(ben.proposals).to_have_count(9)
    expect(ben.proposals.last.get_by_role("button", name="Withdraw")).to_be_visible()
    expect(ben.page.locator(".tokenflip-proposals")).to_contain_text("2 more are waiting")
