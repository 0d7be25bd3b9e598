"""Each host is walked once, and both tests judge what was found there."""

from contextlib import closing, contextmanager

import pytest

from tests.hosts.scene import set_scene
from tests.hosts.walk import PROBE, Host, Walk
from tests.support.wire import Wire

SMALL = {"viewport": {"width": 360, "height": 640}}
EVERY_SEAT = {"boost", "plan", "flashback", "alter_scene"}
AT_LEAST = {
    "dm": EVERY_SEAT | {"approve", "reject", "award", "end_session", "adjust_pool", "undo"},
    "ana": EVERY_SEAT | {"withdraw", "claim", "give", "inspire"},
}


@contextmanager
def page(request, seat):
    browser, server = map(request.getfixturevalue, ("browser", "server"))
    with Wire(server.create_table()) as dm, closing(browser.new_context(**SMALL)) as context:
        set_scene(dm)
        context.add_init_script(path=PROBE)
        screen = context.new_page()
        screen.goto(dm.link if seat == "dm" else dm.invite(seat))
        screen.get_by_role("navigation").wait_for()
        yield Host(screen, dm, lambda: set_scene(dm))


WALKS = [(page, "dm"), (page, "ana")]


@pytest.fixture(scope="module", params=WALKS, ids=lambda walk: f"{walk[0].__name__}-{walk[1]}")
def walked(request):
    open_host, seat = request.param
    with open_host(request, seat) as host:
        walk = Walk(host)
        findings = walk.run()
        print(len(walk.visited), sorted(walk.visited), findings)
        return findings, AT_LEAST[seat]


def test_two_quick_presses_make_at_most_the_one_intended_entry(walked):
    findings, at_least = walked
    assert findings.unmeant == []
    assert findings.unreached == []
    assert findings.stored >= at_least


def test_each_refusal_is_in_sight_and_uncovered(walked):
    findings, at_least = walked
    assert findings.unseen == []
    assert findings.refused >= at_least
