"""Finds every control that a seat can reach on a host, and presses each as a hurried person would."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

from playwright.sync_api import Page

from tests.support.presses import HeldClock
from tests.support.wire import Wire

PROBE = Path(__file__).with_name("probe.js")
GAPS_MS = (100, 600, 350, 450, 200)
SEEN_MS = 2000


@dataclass
class Host:
    page: Page
    dm: Wire
    set_scene: Callable[[], None]


@dataclass
class Findings:
    stored: set[str] = field(default_factory=set)
    refused: set[str] = field(default_factory=set)
    unmeant: list[str] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)
    unreached: list[str] = field(default_factory=list)


class Walk:
    def __init__(self, host):
        self.host, self.page, self.dm = host, host.page, host.dm
        self.findings = Findings()
        self.gaps = cycle(GAPS_MS)
        self.guarded = {}  # Every control found so far, by name.
        self.openers_of = defaultdict(list)
        self.visited = set()
        self.to_undo = []

    def run(self):
        HeldClock(self.page)
        self.restore()
        missed = []
        while (name := self.next_control()) is not None:
            self.visited.add(name)
            if not self.visit(name):
                missed.append(name)
        # By now every way to them is known.
        self.findings.unreached = [name for name in missed if self.guarded[name] and not self.visit(name)]
        return self.findings

    def visit(self, name):
        if self.to_undo and name not in self.look():
            self.restore()
        if not (spot := self.reach(name)):
            return False
        if self.guarded[name]:
            self.try_control(name, spot)
        else:
            self.press_twice(name, spot, meant=[])
        return True

    def next_control(self):
        """What acts before what opens, and what is in sight before what is not. The newest comes first."""
        shown = self.look()
        left = [name for name in reversed(self.guarded) if name not in self.visited]
        return min(
            left,
            key=lambda name: (name not in shown, not self.guarded[name], name.startswith("nav")),
            default=None,
        )

    def try_control(self, name, spot):
        """Once to be refused, which shows what it is meant to send, and then twice in earnest."""
        self.page.evaluate("probe.refusing = true")
        # Wholly, or a chat log's scroll to its new bottom would come seconds late, and pass for the person's.
        sent = self.press(spot, SEEN_MS, wholly=True)
        if self.page.locator("[data-notice=plain]").count():  # Something arrived at the last moment.
            sent = self.press(self.reach(name), SEEN_MS, wholly=True)
        if asks_first := self.is_armed():
            sent = self.press(self.aim(name), SEEN_MS, wholly=True)
        fault = self.page.evaluate("probe.refusing = false, probe.refusalFault()")
        meant = [frame["op"] for frame in sent]
        self.findings.refused.update(meant)
        if meant and fault:
            self.findings.unseen.append(f"{name}: its refusal {fault}")

        before = self.look()
        if asks_first:
            self.press_twice(name, self.reach(name), meant=[])
            if not self.is_armed():
                self.press(self.reach(name), SEEN_MS)
        self.press_twice(name, self.reach(name), meant)
        # Some controls are there only now, as Start session is after End session.
        if self.to_undo and all(each in self.visited or each in before for each in self.look()):
            self.restore()

    def press_twice(self, name, spot, meant):
        """Another seat's update arrives between the two presses, and the first has had its answer."""
        gap, before = next(self.gaps), self.look()
        sent = self.press(spot, 0, wholly=True)
        self.note_opened(name, before)
        self.disturb()
        self.settle(gap, wholly=True)
        sent += self.press(spot, SEEN_MS)
        ops = [frame["op"] for frame in sent]
        if ops and ops != meant:
            self.findings.unmeant.append(f"{name}, twice in {gap} ms, sent {ops} and not {meant}")
        self.dm.refresh()
        ids = {frame["id"] for frame in sent}
        entries = [frame["entry"] for frame in self.dm.frames if frame.get("id") in ids]
        self.findings.stored.update(entry["op"] for entry in entries)
        self.to_undo += [entry["seq"] for entry in entries]

    def disturb(self):
        """A proposal comes or goes, which moves what is below it."""
        waiting = [id for id, each in self.dm.refresh()["proposals"].items() if each["player"] == "ben"]
        if waiting:
            self.dm.do("withdraw", as_="ben", proposal=waiting[0])
        else:
            self.dm.attempt("claim", as_="ben", reason="bond")

    def restore(self):
        while self.to_undo:
            self.dm.attempt("undo", entry=self.to_undo.pop())
        self.host.set_scene()
        self.press(None, SEEN_MS, wholly=True)  # Drops what the host sent by itself.

    def look(self):
        shown = self.page.evaluate("probe.shown()")
        self.guarded |= shown
        return shown

    def note_opened(self, opener, before):
        for name in self.look().keys() - before.keys() - {opener}:
            self.openers_of[name].insert(0, opener)

    def reach(self, name, trail=()):
        """Aim at a control, after opening what showed it before, or else any tab."""
        if spot := self.aim(name):
            return spot
        self.page.keyboard.press("Escape")
        self.page.evaluate("probe.lookAtRolls()")
        tabs = [tab for tab in self.guarded if tab.startswith("nav")]
        for opener in dict.fromkeys([*self.openers_of[name], *tabs]):
            usable = opener != name and opener not in trail and not self.guarded[opener]
            if spot := self.aim(name) if name in self.look() else None:
                return spot
            # The way to an opener may show the control, and the opener would then fold it away.
            if usable and (way := self.reach(opener, (*trail, name))) and name not in self.look():
                self.press(way, SEEN_MS, wholly=True)
        return self.aim(name)

    def is_armed(self):
        return self.page.evaluate("probe.aimed.hasAttribute('data-armed')")

    def aim(self, name):
        return self.page.evaluate("name => probe.aim(name)", name)

    def press(self, spot, then_ms, wholly=False):
        """Returns the frames that it sent, other than questions."""
        if spot:
            self.page.mouse.click(*spot)
        script = "async ([ms, wholly]) => (await probe.settle(ms, wholly), probe.sent.splice(0))"
        return self.page.evaluate(script, [then_ms, wholly])

    def settle(self, ms, wholly=False):
        self.page.evaluate("([ms, wholly]) => probe.settle(ms, wholly)", [ms, wholly])
