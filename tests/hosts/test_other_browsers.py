"""A short evening in Firefox and WebKit, with real input and the real pause after each press."""

import json

import pytest

from tests.hosts.browsers import firefox, webkit
from tests.support.processes import eventually

FIND = """[...document.querySelectorAll({selector})]
    .find((each) => each.checkVisibility() && each.textContent.includes({text}))"""
READY = """((control) => {{
    if (!control || control.ariaDisabled) return null;
    control.scrollIntoView({{ block: "nearest" }});
    const {{ x, y, width, height }} = control.getBoundingClientRect();
    const middle = [x + width / 2, y + height / 2].map(Math.round);
    return control.contains(document.elementFromPoint(...middle)) ? middle : null;
}})({control})"""


class Person:
    def __init__(self, browser):
        self.browser = browser

    def find(self, selector, text=""):
        return FIND.format(selector=json.dumps(selector), text=json.dumps(text))

    def sees(self, selector, text=""):
        eventually(lambda: self.browser.evaluate(f"!!{self.find(selector, text)}"))

    def press(self, selector, text="", times=1):
        """Once the control has been ready in one place for two looks."""
        look = READY.format(control=self.find(selector, text))
        places = [None]

        def settled():
            places.append(self.browser.evaluate(look))
            return places[-1] == places[-2] and places[-1]

        self.browser.click(*eventually(settled), times)
        if self.browser.evaluate(f"!!{self.find('[data-notice=plain]')}"):  # It moved at the last moment.
            self.press(selector, text, times)

    def type(self, label, text):
        self.press("label", label)
        self.browser.type(text)


@pytest.mark.parametrize("start", [firefox, webkit])
def test_a_short_evening(start, tmp_path, wire, dm_link):
    dm = wire(dm_link)
    dm.seat("Ana", "Ben")
    dm.do("start_session", tokens=8)
    with start(tmp_path) as browser:
        person = Person(browser)
        browser.open(link := dm.invite("ana"))
        person.sees(".tokenflip-status", "Live")

        if not browser.evaluate("document.querySelector('.tokenflip-roller').open"):
            person.press("summary", "Roll a d20")
        person.type("Modifier", "\N{MINUS SIGN}2")
        person.type("Real di", "9")
        person.press("[data-op=report_roll] [type=submit]", times=2)
        person.press("[data-roll] button[data-op=boost]", times=2)
        person.sees(".tokenflip-side[data-side=players]", "3")
        (roll,) = dm.refresh()["rolls"].values()
        assert (roll["d20s"], roll["modifier"], len(roll["boosts"])) == ([9], -2, 1)

        person.press("nav button", "Story")
        person.press("button", "Good Planning")
        person.type("Item", "Rope")
        browser.open(link)
        person.press("nav button", "Story")
        person.press("button", "Good Planning")
        person.type("Who it came from", "Marrow")
        dm.do("adjust_pool", players=-3)
        person.sees(".tokenflip-preview[data-refused]")
        person.press("[data-op=plan] [type=submit]")
        person.sees("[role=alert][data-notice=bad]", "players hold 0")
        dm.do("adjust_pool", players=3)
        person.sees("[data-op=plan] [type=submit]", "1 token")
        person.press("[data-op=plan] [type=submit]")
        assert [item["name"] for item in eventually(lambda: dm.refresh()["items"]).values()] == ["Rope"]

        for player in ("ana", "ben"):
            dm.do("claim", as_=player, reason="flaw")
        browser.open(dm_link)
        person.press("[data-op=approve] [type=submit]", times=2)
        person.sees(".tokenflip-count", "1")
        assert [waiting["player"] for waiting in dm.refresh()["proposals"].values()] == ["ben"]
