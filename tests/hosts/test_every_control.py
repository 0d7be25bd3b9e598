"""Each host is walked once, and both tests judge what was found there."""

import pytest

from tests.hosts.hosts import foundry, notebook, page
from tests.hosts.walk import Walk

EVERY_SEAT = {"boost", "plan", "flashback", "alter_scene"}
AT_LEAST = {
    "dm": EVERY_SEAT | {"approve", "reject", "award", "end_session", "adjust_pool", "undo"},
    "ana": EVERY_SEAT | {"withdraw", "claim", "give", "inspire"},
}
WALKS = [(page, "dm"), (page, "ana"), (foundry, "dm"), (foundry, "ana"), (notebook, "dm")]


def walk_of(host, seat):
    name = f"{host.__name__}-{seat}"
    return pytest.param((host, seat), id=name, marks=pytest.mark.xdist_group(name))


@pytest.fixture(scope="module", params=[walk_of(*each) for each in WALKS])
def walked(request, browser, server, tmp_path_factory):
    open_host, seat = request.param
    with open_host(browser, server.create_table(), seat, tmp_path_factory.mktemp("host")) as host:
        return Walk(host).run(), AT_LEAST[seat]


def test_two_quick_presses_make_at_most_the_one_intended_entry(walked):
    findings, at_least = walked
    assert findings.unmeant == []
    assert findings.unreached == []
    assert findings.stored >= at_least


def test_each_refusal_is_in_sight_and_uncovered(walked):
    findings, at_least = walked
    assert findings.unseen == []
    assert findings.refused >= at_least
