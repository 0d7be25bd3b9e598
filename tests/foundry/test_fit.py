"""The dialog, the card and the tray in a 1366×768 window, and presses in a chat that moves."""

from playwright.sync_api import expect

FOUNDRYS_OWN = ("#sidebar", "#chat-notifications", "#hotbar", "#players", "#controls", "#scenes")


def box(locator):
    found = locator.bounding_box()
    return found["x"], found["y"], found["x"] + found["width"], found["y"] + found["height"]


def height(locator):
    return locator.evaluate("(element) => element.getBoundingClientRect().height")


def covered_by_tray(user):
    left, top, right, bottom = box(user.tray)
    others = {part: box(user.page.locator(part)) for part in FOUNDRYS_OWN}
    return [
        part
        for part, other in others.items()
        if left < other[2] and other[0] < right and top < other[3] and other[1] < bottom
    ]


def in_capitals(area):
    return area.locator("button, legend, p").evaluate_all(
        """(all) => all.filter((each) => each.closest(".tokenflip"))
            .filter((each) => getComputedStyle(each).textTransform !== "none")
            .map((each) => each.outerHTML)"""
    )


def test_a_dialogs_buttons_stay_on_screen_and_a_cards_offers_take_one_line(game):
    ana = game.ana
    ana.begin("roll", "attack", {"dialog": True, "position": {"top": 650}}, dice=[11])
    normal = ana.dialog.get_by_role("button", name="Normal")
    expect(ana.dialog.locator("input[data-op=boost]").first).to_be_attached()
    expect(normal).to_be_in_viewport(ratio=1)
    ana.dialog.get_by_role("button", name="Odds and story").click()
    expect(ana.dialog.get_by_text("Boost +3d6")).to_be_visible()
    expect(normal).to_be_in_viewport(ratio=1)
    assert not in_capitals(ana.dialog)

    card = ana.confirm()
    panel = card.element.locator(".tokenflip-card")
    expect(card.offer("boost")).to_be_visible()
    assert height(panel) <= 40
    assert len({box(button)[1] for button in panel.locator("button:visible").all()}) == 1
    expect(panel.get_by_label("Story", exact=True)).to_be_hidden()
    panel.get_by_role("button", name="Odds and story").click()
    expect(panel.locator(".tokenflip-odds").first).to_be_visible()
    expect(panel.get_by_label("Story", exact=True)).to_be_visible()
    assert not in_capitals(card.element)

    game.dm.do("resolve_roll", roll=card.roll_id)
    for user in (ana, game.gm):
        game.eventually(lambda user=user: not height(card.seen_by(user).element.locator(".tokenflip-card")))

    choose_from_menu = """const entries = [], card = document.querySelector(`[data-message-id="${arg}"]`);
        Hooks.callAll("getChatMessageContextOptions", {}, entries);
        const shown = entries.filter(({condition, visible}) => condition(card) && visible(card));
        for (const {onClick} of shown) await onClick(new Event("click"), card);
        return shown.map(({label}) => label)"""
    assert ana.run(choose_from_menu, card.id) == []
    assert game.gm.run(choose_from_menu, card.id) == ["Tokenflip: Reopen"]
    expect(card.offer("boost")).to_be_visible()


def test_the_tray_starts_small_and_clear_of_foundry_and_stays_where_it_is_put(game):
    gm = game.gm
    for user in (gm, game.ana):
        assert height(user.tray) <= 180
        assert not covered_by_tray(user)
    game.dm.do("end_session")
    gm.tray.get_by_role("button", name="Begin a session").click()
    expect(gm.tray.locator("[data-op=start_session]")).to_be_visible()
    gm.tray.locator("details").evaluate_all("(all) => all.forEach((each) => (each.open = true))")
    assert not covered_by_tray(gm)

    left, top, *_ = box(gm.tray)
    gm.page.mouse.move(left + 30, top + 15)
    gm.page.mouse.down()
    gm.page.mouse.move(left + 130, top + 65, steps=4)
    gm.page.mouse.up()
    gm.page.keyboard.press("ArrowLeft")
    assert box(gm.reload().online().tray)[:2] == (left + 84, top + 50)

    gm.tab("DM")
    gm.page.set_viewport_size({"width": 500, "height": 220})
    expect(gm.tray).to_be_in_viewport(ratio=1)
    gm.page.set_viewport_size({"width": 1366, "height": 768})
    assert box(gm.tray)[:2] == (left + 84, top + 50)


def test_a_press_in_the_chat_buys_only_what_it_was_aimed_at(game, server_dice):
    ana = game.ana
    ana.context.add_init_script("delete globalThis.tokenflipSeenMs")
    ana.clock.install()
    ana.reload().online()
    clock = ana.clock

    def boost_at(spot):
        under = "document.elementFromPoint(...arg)?.closest('[data-op=boost]')?.closest('.chat-message')"
        return ana.run(f"return {under}?.dataset.messageId", spot)

    # Enough cards to fill the log, so that each new one pushes the last away.
    *_, aimed = [ana.roll("attack", 11) for _ in range(7)]
    expect(aimed.offer("boost")).to_be_in_viewport()
    expect(aimed.offer("boost")).to_be_enabled()
    left, top, right, bottom = box(aimed.offer("boost"))
    spot = [(left + right) / 2, (top + bottom) / 2]
    clock.pause_at(ana.run("return Date.now()") / 1000 + 5)

    arrived = ana.roll("attack", 12)
    game.eventually(lambda: clock.run_for(20) or boost_at(spot) == arrived.id)
    ana.page.mouse.click(*spot)
    ana.send("claim", reason="flaw")
    assert not game.entries("boost")

    # A slow double click: the card is drawn afresh between its halves.
    server_dice(4)
    expect(ana.tray).to_contain_text("claims")
    clock.run_for(1500)
    left, top, right, bottom = box(arrived.offer("boost"))
    spot = [(left + right) / 2, (top + bottom) / 2]
    ana.page.mouse.click(*spot)
    game.eventually(lambda: game.entries("boost"))
    for _ in range(3):
        clock.run_for(200)
        ana.page.mouse.click(*spot)
    clock.resume()
    expect(arrived.total).to_have_text("19")
    ana.send("withdraw", proposal=next(iter(game.view["proposals"])))
    assert len(game.entries("boost")) == 1
