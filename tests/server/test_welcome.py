"""However a welcome is sent, whole, in fragments, compressed or resumed, it shows the same table."""

import json
import secrets
import zlib
from importlib.metadata import version

import pytest

from tests.hosting.tools import GUARD, do_all
from tests.support.wire import Wire
from tokenflip_server.framing import PART_BYTES


class Unpacking(Wire):
    def read(self, seconds):
        text = super().read(seconds)
        if (notice := json.loads(text))["type"] != "parts":
            return text
        self.parts = []
        while sum(map(len, self.parts)) < notice["bytes"]:
            self.parts.append(self.socket.recv(30))
        assert sum(map(len, self.parts)) == notice["bytes"]
        return zlib.decompress(b"".join(self.parts), -zlib.MAX_WBITS)


@pytest.fixture
def dm(dm_link, wire):
    dm = wire(dm_link)
    dm.seat("Ana")
    dm.do("configure", settings={"prices": {"plan": 0}})
    dm.do("start_session")
    return dm


def scrolls(number):
    return [
        {"op": "plan", "item": "Scroll", "npc": "Hob", "story": secrets.token_hex(2000)}
        for _ in range(number)
    ]


@pytest.mark.parametrize("long_view", [False, True])
@pytest.mark.parametrize("long_past", [False, True])
def test_a_compressed_welcome_holds_what_a_plain_one_does(long_view, long_past, dm, wire):
    do_all(dm, scrolls(110 * long_view))
    for _ in range(20 * long_past):
        dm.do("award", player="ana", reason="table", story=secrets.token_hex(2000))
    since = dm.seq - 20 * long_past
    plain = wire(dm.link, since=since)
    assert (plain.view, plain.welcome["version"]) == (dm.view, version("tokenflip"))
    with Unpacking(dm.link, since=since, compress=True) as packed:
        assert packed.welcome | {"now": 0} == plain.welcome | {"now": 0}
        if long_view or long_past:
            assert len(packed.parts) > 1
            assert max(map(len, packed.parts)) <= PART_BYTES
        assert packed.ask("history")["entries"] == plain.ask("history")["entries"]
        packed.do("end_session")


def test_a_resumed_welcome_leaves_out_what_has_not_changed_and_names_no_secret(dm, wire):
    do_all(dm, [*scrolls(3), *(GUARD | {"npc": name} for name in ("kept", "gone", "altered", "veiled"))])
    ana = wire(dm.invite("ana"))
    last = ana.do("claim", reason="bond")["id"]
    ana.close()

    dm.do("remove_npc", npc="gone")
    dm.do(**GUARD | {"npc": "altered", "tier": 2})
    dm.do(**GUARD | {"npc": "veiled", "hidden": True})
    dm.do(**GUARD | {"npc": "assassin", "hidden": True})
    dm.do("report_roll", roll="ambush", kind="check", visibility="blind")
    dm.do("report_roll", roll="open", kind="check")
    whole = wire(ana.link, since=ana.seq).welcome

    resume = {"last": last, "version": whole["version"]}
    resumed = wire(ana.link, since=ana.seq, resume=resume).welcome
    assert not [secret for secret in ("assassin", "ambush", "veiled") if secret in json.dumps(resumed)]
    view = resumed["view"]
    assert (view["npcs"]["kept"], view["npcs"]["altered"]["tier"]) == (True, 2)
    assert set(view["items"].values()) == {True}
    for name in resumed["resumed"]:
        view[name] = {
            id: ana.view[name][id] if record is True else record for id, record in view[name].items()
        }
    assert (view, resumed["missed"]) == (whole["view"], whole["missed"])

    assert "resumed" in wire(ana.link, since=whole["seq"], resume=resume | {"last": whole["last"]}).welcome
    for since, other in ((ana.seq, {"last": "regrown"}), (ana.seq, {"version": "0"}), (whole["seq"] + 1, {})):
        assert wire(ana.link, since=since, resume=resume | other).view == whole["view"]
