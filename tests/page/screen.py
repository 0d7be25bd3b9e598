"""One person's browser on the table page, driven by what they would see and press."""

import json

from playwright.sync_api import expect

from tests.support.processes import eventually

DESKTOP = {"viewport": {"width": 1360, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 640}}


def press(within, name):
    within.get_by_role("button", name=name).first.click()


def press_twice(within, name):
    """For what asks to be confirmed."""
    press(within, name)
    press(within, f"{name}? Press again")


def fill(form, fields):
    """By label. `True` ticks a box or a choice."""
    for label, value in fields.items():
        field = form.get_by_label(label, exact=True)
        if value is True:
            field.check()
        elif field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(label=value)
        else:
            field.fill(str(value))


def submit(form, fields=None):
    fill(form, fields or {})
    form.locator("[type=submit]").click()


class Screen:
    def __init__(self, context, link):
        self.page = page = context.new_page()
        self.faults, self.sent = [], []
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._note)
        page.on("websocket", lambda ws: ws.on("framesent", lambda text: self.sent.append(json.loads(text))))
        page.goto(link)
        self.status = page.locator(".tokenflip-status")
        self.rolls = page.locator("[data-roll]")
        self.entries = page.locator(".tokenflip-entry")
        self.sheet = page.locator(".tokenflip-sheet")
        self.proposals = page.locator(".tokenflip-proposal")

    def _note(self, message):
        # The browser itself logs a refused request, which some tests are about.
        if message.type == "error" and not message.text.startswith(("WebSocket", "Failed to load resource")):
            self.faults.append(message.text)

    def frames(self, type):
        self.page.evaluate("0")  # Playwright delivers events only during a call.
        return [frame for frame in self.sent if frame["type"] == type]

    def tab(self, name):
        self.page.get_by_role("navigation").get_by_role("button", name=name).click()

    def unfold(self, title):
        self.page.locator("summary", has_text=title).click()

    def form(self, op):
        return self.page.locator(f".tokenflip-form[data-op={op}]")

    def spend(self, title):
        """Open one of the story's forms."""
        menu = self.page.locator(".tokenflip-spends")
        press(menu, title)
        return menu.locator("form")

    def roller(self):
        """The roller's form, unfolded."""
        fold = self.page.locator(".tokenflip-roller")
        expect(fold).to_be_visible()
        if fold.get_attribute("open") is None:
            self.unfold("Roll a d20")
        return self.form("report_roll")

    def tap(self, target):
        """Press where `target` is now, as a thumb does: it must be whole on screen, and uncovered."""
        expect(target).to_be_in_viewport(ratio=0.99)
        expect(target).not_to_have_attribute("aria-disabled", "true")
        box = target.bounding_box()
        spot = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
        assert target.evaluate("(target, spot) => target.contains(document.elementFromPoint(...spot))", spot)
        self.page.touchscreen.tap(*spot)

    def opener(self, name):
        """What opens the sheet for `tokens`, `inspiration`, `burdens` or `award`."""
        return self.page.locator(f"[data-opens={name}]")

    def roll(self, fields):
        """Roll, and return the new roll's panel."""
        before = len(self.frames("command"))
        submit(self.roller(), fields)
        (sent,) = eventually(lambda: self.frames("command")[before:])
        return self.panel(sent["command"]["roll"])

    def panel(self, roll):
        return self.page.locator(f"[data-roll='{roll}']")

    def player(self, id):
        return self.page.locator(f".tokenflip-player[data-player='{id}']")

    def seat_row(self, id):
        return self.page.locator(f"li[data-player='{id}']:has(.tokenflip-menu)")

    def shows_pool(self, players, dm):
        expect(self.page.locator(".tokenflip-side b")).to_have_text([str(players), str(dm)])
        expect(self.page.locator(".tokenflip-pool .tokenflip-token[data-side=players]")).to_have_count(
            players
        )
        expect(self.page.locator(".tokenflip-pool .tokenflip-token[data-side=dm]")).to_have_count(dm)

    def shows_inspiration(self, id, words):
        expect(self.player(id).locator(".tokenflip-inspiration")).to_have_attribute("aria-label", words)
