"""Browsers in a stand-in world, at a real table. Each user has a browser context to themselves."""

import json
import time
import zlib
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.support.presses import without_press_delay
from tests.support.wire import Wire

DEADLINE = 30
expect.set_options(timeout=DEADLINE * 1000)
API = "game.modules.get('tokenflip').api"
WINDOW = {"width": 1366, "height": 768}

both_versions = pytest.mark.parametrize("dnd5e", ["5.3", "6.0"])
version_6 = pytest.mark.parametrize("dnd5e", ["6.0"])


def unfolded(place):
    """Open the one line of offers in a card or a dialog."""
    place.scroll_into_view_if_needed()
    place.locator(".tokenflip-unfold").click()
    return place


class Card:
    """One chat message, as one user's sidebar shows it."""

    def __init__(self, user, id):
        self.user, self.id = user, id
        self.element = user.page.locator(f"#chat > [data-message-id='{id}']")
        self.total = self.element.locator(".dice-total")
        self.formula = self.element.locator(".dice-formula")
        self.hit = self.element.locator("li.target.hit, target-pill[data-hit]")
        self.miss = self.element.locator("li.target.miss, target-pill[data-miss]")
        self.damage_tray = self.element.locator("damage-application")
        self.record = self.element.locator(".tokenflip-record")

    def seen_by(self, user):
        return Card(user, self.id)

    def read(self, expression):
        """Evaluate JavaScript in which `message` is this card and `roll` its first roll."""
        return self.user.run(
            f"const message = game.messages.get(arg), [roll] = message.rolls; return {expression}", self.id
        )

    @property
    def roll_id(self):
        return self.read(f"{API}.rollId(message)")

    @property
    def faces(self):
        """Every d20 on the card, whether or not it counts."""
        return self.read("roll.terms[0].results.map((each) => each.result)")

    def shows_spends(self, count):
        shown = "game.messages.get(arg[0]).rolls[0].options.tokenflip.amended?.shown"
        self.user.wait_for(f"{shown} && Object.keys({shown}.spends).length === arg[1]", [self.id, count])

    def delete(self):
        self.read("void await message.delete()")

    def offer(self, op):
        return self.user.offer(self.element, op)

    def offer_on_every_copy(self, op):
        """In the sidebar, and in each pop-out."""
        return self.user.page.locator(
            f"[data-message-id='{self.id}'] button[data-op={op}]:not([data-larger])"
        )

    def ready(self, op):
        expect(self.offer(op)).to_be_enabled()

    def spend(self, op):
        self.user.press(self.element, op)

    def spend_named(self, name):
        self.unfold().locator("button[data-op=spend]", has_text=name).click()

    def unfold(self):
        return unfolded(self.element)


class Windows:
    """Opening a window costs far more than loading a world in it, so each passes from test to test."""

    def __init__(self, browser):
        self.browser, self.spare = browser, []

    def take(self):
        if self.spare:
            return self.spare.pop()
        context = without_press_delay(self.browser.new_context(viewport=WINDOW))
        context.set_default_timeout(DEADLINE * 1000)
        return context.new_page()

    def give_back(self, page):
        # A page that runs and fetches nothing, from which to clear the world's storage.
        page.goto(urljoin(page.url, "blank.html"))
        page.evaluate("localStorage.clear()")
        if page.viewport_size != WINDOW:
            page.set_viewport_size(WINDOW)
        self.spare.append(page)


class User:
    def __init__(self, game, id):
        self.game, self.id = game, id
        self.frames, self._altered = [], False
        self._listeners = {"pageerror": self._failed, "console": self._heard, "websocket": self._listen}
        self._watch(game.windows.take())
        self.reload()

    @property
    def context(self):
        """A clock, a route or a script cannot be taken out again, so no later test gets this window."""
        self._altered = True
        return self.page.context

    @property
    def clock(self):
        return self.context.clock

    def open(self):
        """Come back after closing the page."""
        self._watch(self.page.context.new_page())
        return self.reload()

    def reload(self):
        self.page.goto(f"{self.game.world.url}?user={self.id}")
        return self.wait_for("document.body.dataset.ready")

    def leave(self):
        if self._altered or self.page.is_closed():
            return self.page.context.close()
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)
        return self.game.windows.give_back(self.page)

    def _watch(self, page):
        self.page = page
        for event, listener in self._listeners.items():
            page.on(event, listener)
        self.tray = self.page.get_by_role("complementary", name="Tokenflip")
        self.dialog = self.page.locator(".roll-configuration")
        self.countdown = self.page.get_by_role("dialog", name="Midi-QOL is waiting")
        self.notifications = self.page.locator("#notifications")

    def _failed(self, error):
        self.game.errors.append(f"{self.id}: {error.stack}")

    def _heard(self, message):
        # Chromium itself logs each failed attempt to reach a server that is down.
        if message.type == "error" and not message.text.startswith("WebSocket connection"):
            self.game.errors.append(f"{self.id}: {message.text} at {message.location['url']}")

    def _listen(self, socket):
        parts = bytearray()

        def receive(data):
            if isinstance(data, str):
                self.frames.append(json.loads(data))
                return
            # A large frame comes deflated, in binary parts.
            parts.extend(data)
            inflater = zlib.decompressobj(-zlib.MAX_WBITS)
            text = inflater.decompress(parts)
            if inflater.eof:
                self.frames.append(json.loads(text))
                parts.clear()

        if socket.url.endswith("/ws"):
            socket.on("framereceived", receive)

    def run(self, body, arg=None):
        return self.page.evaluate(f"async (arg) => {{ {body} }}", arg)

    def wait_for(self, expression, arg=None):
        self.page.wait_for_function(f"(arg) => {expression}", arg=arg, polling=20)
        return self

    def eventually(self, expression):
        """Like `wait_for`, but it needs none of the page's timers."""
        self.game.eventually(lambda: self.run(f"return Boolean({expression})"))

    def be_patient(self, patient=True):
        """Wait for the table however busy the machine is, and let no countdown run."""
        self.run(
            """window.usual ??= {setTimeout, now: performance.now};
            const now = usual.now.call(performance), later = usual.setTimeout.bind(window);
            window.setTimeout = (run, ms) => later(run, arg && ms >= 1000 ? ms + 60_000 : ms);
            performance.now = arg ? () => now : usual.now;""",
            patient,
        )
        return self

    def stop_time(self):
        self.clock.pause_at(self.run("return Date.now()") / 1000 + 1)

    def sees(self, *cards):
        for card in cards:
            self.eventually(f"game.messages.has('{card.id}')")
        return self

    @property
    def view(self):
        return self.run(f"return {API}.view")

    def offer(self, place, op):
        return place.locator(f"button[data-op={op}]").first

    def press(self, place, op):
        # Offers are asked for only while they are in sight.
        place.scroll_into_view_if_needed()
        self.offer(place, op).click()

    def set(self, scope, key, value):
        """Change a setting, and wait until every browser knows."""
        self.run("await game.settings.set(...arg)", [scope, key, value])
        for user in self.game.users:
            user.run("await standin.fromUuid(game.user.uuid).update({heard: Math.random()})")

    def online(self):
        return self.wait_for(f"{API}.online")

    def catch_up(self):
        """Wait until this browser has seen all that the table has stored."""
        self.game.dm.refresh()
        seq = self.game.dm.seq
        self.game.eventually(lambda: any(frame.get("seq", 0) >= seq for frame in self.frames))
        return self

    def paste(self, link):
        self.tray.get_by_label("DM link").fill(link)
        self.tray.get_by_role("button", name="Connect", exact=True).click()

    def send(self, op, **fields):
        return self.run(f"return {API}.send(arg)", {"op": op, **fields})

    def tab(self, name):
        """What one of the tray's tabs shows."""
        button = self.tray.locator(".tokenflip-tabs").get_by_role("button", name=name, exact=True).first
        if button.get_attribute("aria-expanded") == "false":
            button.click()
        return self.tray.locator(".tokenflip-tabs .tokenflip-panel").first

    def unfold(self, tab, title):
        summary = self.page.locator("> summary", has_text=title)
        section = self.tab(tab).locator("details").filter(has=summary).first
        if section.get_attribute("open") is None:
            section.locator("> summary").click()
        return section

    def update(self, uuid, changes):
        self.run("await standin.fromUuid(arg.uuid).update(arg.changes)", {"uuid": uuid, "changes": changes})

    def begin(self, method, *arguments, dice=(), actor=None):
        """Start one of an actor's methods. `finish` returns its card."""
        self.run(
            """standin.loadedDice.push(...arg.dice);
            const actor = arg.actor ? standin.fromUuid(arg.actor) : game.user.character;
            window.underWay = actor[arg.method](...arg.arguments);""",
            {"method": method, "arguments": list(arguments), "dice": list(dice), "actor": actor},
        )

    def finish(self):
        id = self.run("return (await underWay).card?.id")
        return id and Card(self, id)

    def act(self, method, *dice, actor=None, **how):
        self.begin(method, how, dice=dice, actor=actor)
        return self.finish()

    def roll(self, type, *dice, actor=None, **how):
        """Make a roll whose dice show `dice`, with +3 unless `parts` says otherwise."""
        self.begin("roll", type, how, dice=dice, actor=actor)
        return self.finish()

    def roll_declaring(self, op, type, *dice, actor=None, **how):
        self.begin("roll", type, how | {"dialog": True}, dice=dice, actor=actor)
        self.tick(op)
        return self.confirm()

    def tick(self, op):
        self.dialog.locator(f"input[data-op={op}]").first.check()

    def confirm(self, button="Normal"):
        self.dialog.get_by_role("button", name=button, exact=True).click()
        return self.finish()

    @property
    def animations(self):
        return self.run("return standin.animations")


class Game:
    """`dm` is a bare client on the DM link. An error in any browser's console fails the test at `close`."""

    def __init__(self, windows, world, link):
        self.windows, self.world, self.link = windows, world, link
        self.dm = Wire(link)
        self.users, self.errors, self.phones = [], [], {}

    def join(self, id):
        self.users.append(User(self, id))
        return self.users[-1]

    def join_as_gm(self, id="gm", link=None):
        gm = self.join(id)
        gm.paste(link or self.link)
        return gm.online()

    def begin(self):
        """The GM, Ana and Ben at the table. Each side has 3 tokens, and each player 4 Inspiration."""
        self.gm = self.join_as_gm()
        self.ana, self.ben = self.join("ana"), self.join("ben")
        for user in (self.ana, self.ben):
            user.online()
            self.dm.do("adjust_inspiration", player=user.id, points=4)
        self.dm.do("start_session", tokens=6)
        self.eventually(lambda: self.world.under("ChatMessage"))
        for user in self.users:
            user.catch_up()
        self.world.writes.clear()
        return self

    def eventually(self, condition):
        """Poll through Playwright, which delivers its events only while it is being called."""
        deadline = time.monotonic() + DEADLINE
        while not (value := condition()):
            assert time.monotonic() < deadline, f"Still false after {DEADLINE} s. {self.errors}"
            next(user.page for user in self.users if not user.page.is_closed()).wait_for_timeout(20)
        return value

    def outlast_backups(self):
        """Let every browser that stands in line for a job reach its turn, and see what it then does."""
        present = [user for user in self.users if not user.page.is_closed()]
        for user in present:
            user.catch_up().run("window.outlasted = standin.timersDone()")
        for user in present:
            user.run("await outlasted")

    @property
    def view(self):
        return self.dm.refresh()

    def reported(self, card):
        """The table's roll for a card, once it has one."""
        id = card.roll_id
        return self.eventually(lambda: self.view["rolls"].get(id))

    def phone(self, player):
        """A bare client in a player's seat, which knows nothing of Foundry."""
        if player not in self.phones:
            self.phones[player] = Wire(self.dm.invite(player))
        return self.phones[player]

    def locked(self, id):
        """Why a roll is locked, once it is. Neither a phone nor the DM can then spend on it."""
        why = self.eventually(lambda: self.view["rolls"][id].get("locked"))
        phone = self.phone(self.view["rolls"][id]["player"])
        for seat, op in ((self.dm, "reopen_roll"), (phone, "boost"), (phone, "succeed")):
            assert seat.attempt(op, roll=id)["type"] == "refused"
        return why

    def dying(self, actor="Actor.robin"):
        """A sheet's hit points and death-save counters."""
        attributes = self.world.documents[actor]["system"]["attributes"]
        return {"hp": attributes["hp"]["value"]} | {
            each: attributes["death"][each] for each in ("success", "failure")
        }

    def entries(self, op):
        return [entry for entry in self.dm.ask("history", limit=500)["entries"] if entry["op"] == op]

    def close(self):
        for user in self.users:
            user.leave()
        for client in (self.dm, *self.phones.values()):
            client.close()
        assert not self.errors, "\n".join(self.errors)
