"""Play away from the cards: the tray's forms, the sheet, combat rounds and macros."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.foundry.game import API
from tests.foundry.world import sheet

HOSTILE = "<img src=x onerror=alert(1)> [[/r 1d20]]"
BOSS = "standin.fromUuid('Token.boss')"
OWNER_HOVER, ALWAYS, SECRET = 20, 50, -2


def open_form(user, title, op):
    user.tab("Story").get_by_role("button", name=title).click()
    return user.tray.locator(f".tokenflip-form[data-op={op}]")


def submit(form):
    form.locator("button[type=submit]").click()


def test_a_planned_item_reaches_the_sheet_once_and_leaves_it_on_undo(game):
    form = open_form(game.ana, "Good Planning", "plan")
    item, giver, description = (form.locator("input[type=text]").nth(index) for index in range(3))
    item.fill("Potion of Climbing")
    giver.fill("Old Marta")
    description.fill("A one-eyed tinker")
    form.get_by_role("checkbox").check()
    submit(form)
    [potion] = game.eventually(lambda: game.world.under("Actor.robin.Item"))
    assert (potion["name"], potion["type"], potion["system"]["rarity"]) == (
        "Potion of Climbing",
        "loot",
        "common",
    )
    assert "Old Marta.</p><p>A one-eyed tinker" in potion["system"]["description"]["value"]

    # Ana drinks it. Meanwhile Ben, who is away from Foundry, plans on his phone.
    game.eventually(lambda: game.world.written("update", "User.ana"))
    game.ana.run("await game.user.character.items.contents[0].delete()")
    game.ben.page.close()
    game.dm.do("plan", item="Rope", npc="A sailor", as_="ben")
    game.eventually(lambda: game.world.written("update", "User.ben"))
    assert [item["name"] for item in game.world.under("Actor.thorn.Item")] == ["Rope"]

    game.ana.reload().online()
    rope = game.gm.tab("Ledger").get_by_role("listitem").filter(has_text="Rope")
    undo = rope.get_by_role("button", name="Undo")
    undo.click()
    undo.press("Enter")
    game.eventually(lambda: not game.world.under("Actor.thorn.Item"))
    expect(game.ana.page.locator("#chat")).to_contain_text("The DM undoes")
    assert not game.world.under("Actor.robin.Item")


def target(user, token):
    user.run("game.user.targets.clear(); game.user.targets.add({document: standin.fromUuid(arg)})", token)


def test_a_flashback_starts_from_the_targeted_token_and_the_gm_supplies_its_challenge_rating(game):
    target(game.ana, "Token.boss")
    form = open_form(game.ana, "Flashback", "flashback")
    form.get_by_role("radio", name="Indifferent").check()
    expect(form).not_to_contain_text("hallenge")
    submit(form)
    expect(game.gm.tray).to_contain_text("challenge rating 7")
    game.gm.tray.get_by_role("button", name="Approve").click()
    npcs = game.eventually(lambda: game.view["npcs"])
    assert list(npcs) == ["Token.boss.Actor.goblin"]
    expected = {"name": "Goblin Queen", "tier": 2, "reaction": "hostile"}
    assert (expected | {"toward": {"ana": {"reaction": "indifferent"}}}).items() <= npcs.popitem()[1].items()
    assert game.view["pool"] == {"players": 1, "dm": 5}


def test_a_flashback_shows_a_player_only_what_foundry_does(game):
    def starts_from(user, **token):
        game.gm.update("Token.boss", token)
        user.wait_for(f"Object.entries(arg).every(([key, is]) => {BOSS}[key] === is)", token)
        target(user, "Token.boss")
        form = open_form(user, "Flashback", "flashback")
        shown = form.locator("input[type=text], select").evaluate_all("(all) => all.map(({value}) => value)")
        found = {"Goblin Queen", "hostile"} & set(shown)
        found |= {"challenge"} if "hallenge" in form.text_content() else set()
        user.tray.get_by_role("button", name="Flashback").first.click()
        return found

    assert starts_from(game.ana, displayName=ALWAYS) == {"Goblin Queen", "hostile"}
    assert starts_from(game.ana, displayName=OWNER_HOVER) == {"hostile"}
    assert starts_from(game.gm, displayName=0) == {"Goblin Queen", "hostile", "challenge"}
    assert starts_from(game.ana, displayName=ALWAYS, disposition=SECRET) == set()

    # The queen is the steward in disguise, and the party has met the steward.
    steward = game.gm.run("return (await standin.create('Actor', arg)).id", sheet("Steward", type="npc"))
    game.dm.do("set_npc", npc=f"Actor.{steward}", name="Steward", tier=1, reaction="friendly")
    starts_from(game.ana.catch_up(), actorLink=True, actorId=steward, disposition=0)
    expect(open_form(game.ana, "Flashback", "flashback").locator("select").first).to_have_value("")


def test_a_spend_by_hand_and_an_award_take_two_taps(game):
    game.ana.tray.locator("[data-opens=tokens]").click()
    game.ana.tray.locator("button[data-op=boost]").first.click()
    expect(game.ana.tray.locator(".tokenflip-todo")).to_contain_text("1d6")
    assert game.view["pool"] == {"players": 2, "dm": 4}
    # With no card to show it, the others learn of it in the chat.
    expect(game.ben.page.locator("#chat")).to_contain_text("1d6")

    game.gm.tray.locator("[data-opens=award]").click()
    game.gm.tray.locator(".tokenflip-sheet").get_by_role("button", name="Ben").click()
    game.eventually(lambda: game.view["players"]["ben"]["inspiration"] == 5)


def test_the_chat_tells_of_spends_that_have_no_card_but_never_of_a_secret(game):
    game.dm.do("set_npc", npc="traitor", name="The traitor", tier=1, reaction="hostile", hidden=True)
    game.dm.do("flashback", npc="traitor", to="indifferent", story="He was paid off")
    game.dm.do("add_story", entry=game.dm.seq, story="By the duke")
    game.dm.do("set_spend", spend="omen", name="Omen", currency="tokens", price=1, effect="story")
    game.ana.send("spend", spend="omen", story="A raven lands")
    expect(game.ben.page.locator("#chat")).to_contain_text("A raven lands")
    assert not re.search("traitor|paid off|duke", str(game.world.writes))


def test_a_claim_offers_the_sheets_own_words_and_the_gm_approves_it(game):
    game.ana.update("Actor.robin", {"system.details.bond": "My sister's locket\r\n\r\n I owe the guild "})
    form = open_form(game.ana, "Claim", "claim")
    form.get_by_role("radio", name="Bond").check()
    expect(form.locator(".tokenflip-chips button")).to_have_text(["My sister's locket", "I owe the guild"])
    submit(form)
    game.gm.tray.get_by_role("button", name="Approve").click()
    game.eventually(lambda: game.view["players"]["ana"]["inspiration"] == 5)


def test_a_combat_rounds_end_rolls_for_random_alterations_once(game, server_dice):
    game.dm.do("alter_scene", cause="mundane", effect="random", story="Fog rolls in")
    expect(game.ana.tray).to_contain_text("Fog rolls in")
    server_dice(6, 1)
    for round in (2, 1, 2):  # The GM steps back, then forward again.
        game.gm.update("Combat.ambush", {"round": round})
    game.gm.send("rename_player", player="ben", name="Benedict")
    assert game.view["alterations"]

    game.gm.update("Combat.ambush", {"round": 3})
    expect(game.ana.page.locator("#chat")).to_contain_text("reverts")
    assert len(game.entries("end_round")) == 2
    assert not game.view["alterations"]


def test_names_and_stories_stay_text(empty_game):
    game = empty_game
    game.world.documents["User.ana"]["name"] = game.world.documents["Actor.robin"]["name"] = HOSTILE
    game.begin()
    card = game.ana.roll("attack", 11)
    game.reported(card)
    game.ana.send("boost", roll=card.roll_id, story=HOSTILE)
    game.ana.send("plan", item=HOSTILE, npc=HOSTILE, npc_description=HOSTILE, story=HOSTILE)
    game.ana.send("claim", reason="flaw", story=HOSTILE)
    game.ana.roll_declaring("inspire", "skill", 11, message={"rollMode": "blindroll"})
    expect(game.ana.notifications).to_contain_text("<img src=x")

    for user in game.users:
        user.tab("Ledger")
        expect(user.tray).to_contain_text(HOSTILE)
        expect(card.seen_by(user).element.locator("q")).to_have_text(HOSTILE)
        expect(user.page.locator("#chat blockquote")).to_have_count(2)
        expect(user.page.locator("img")).to_have_count(0)
    [item] = game.eventually(lambda: game.world.under("Actor.robin.Item"))
    lines = [line.get("content", "") for line in game.world.under("ChatMessage")]
    for html in (item["system"]["description"]["value"], *lines):
        assert "<img" not in html
        assert "[[" not in html


def test_the_manuals_macros_work(game, server_dice):
    manual = (Path(__file__).parents[2] / "docs" / "macros.md").read_text(encoding="utf-8")
    boost_my_last_roll, greet_flashbacks = re.findall(r"```js\n(.*?)```", manual, re.DOTALL)
    card = game.ana.roll("attack", 11)
    game.reported(card)
    server_dice(4)
    game.ana.run(boost_my_last_roll)
    expect(card.total).to_have_text("18")

    game.ben.run(greet_flashbacks)
    game.dm.do("set_npc", npc="marta", name="Marta", reaction="hostile", tier=1)
    game.ana.send("flashback", npc="marta", to="indifferent")
    expect(game.ben.notifications).to_contain_text("memory")

    assert game.ana.run(f"return (await {API}.quote(arg)).cost", {"op": "boost", "roll": card.roll_id}) == 1
    assert game.ana.run(f"return (await {API}.offers(arg)).length", {"roll": card.roll_id})
    assert game.ana.run(f"return {API}.view.pool") == {"players": 1, "dm": 5}
    assert (
        game.ana.run(f"return {API}.send({{op: 'end_session'}}).catch((error) => error.code)") == "forbidden"
    )
