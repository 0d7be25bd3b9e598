"""A write whose answer never comes."""

import pytest

from tests.hosting.tools import GUARD, NO_RECHECKS, close_of, do_all, export, metric, new_table, send
from tests.support.processes import eventually
from tests.support.wire import table_of
from tokenflip_server.campaign import IDS_REMEMBERED

ROPE = {"op": "plan", "item": "Rope", "npc": "Hob"}
PATIENT = NO_RECHECKS | {"stores.redis.TIMEOUT": 60}


@pytest.fixture
def direct(start_server, own_redis):
    return start_server("--rate-limit", 0, store=own_redis.flags)


@pytest.fixture
def dm(direct, wire):
    """The DM holds one token, so a second Good Planning would be refused."""
    dm = wire(new_table(direct))
    dm.do("start_session", tokens=2)
    return dm


def test_an_append_that_times_out_and_then_lands_is_charged_once(dm, relay, start_tuned, wire):
    slow = start_tuned(NO_RECHECKS | {"stores.redis.TIMEOUT": 2}, store=relay.flags)
    spender = wire(slow.relink(dm.link))
    spender.refresh()
    relay.upstream.clear()
    frame = send(spender, ROPE)
    assert close_of(spender.socket).code == 1013
    assert dm.refresh()["pool"] == {"players": 1, "dm": 1}

    relay.upstream.set()
    paid = dm.answer(frame["id"])
    assert wire(spender.link).ask(**frame) == {"type": "duplicate", "id": frame["id"], "seq": paid["seq"]}
    assert dm.refresh()["pool"] == {"players": 2, "dm": 0}


def test_a_late_append_loses_to_its_own_resend(dm, direct, relay, redis_client, start_tuned, wire):
    slow = start_tuned(PATIENT, store=relay.flags)
    spender = wire(slow.relink(dm.link))
    spender.refresh()
    relay.upstream.clear()
    frame = send(spender, ROPE)
    spender.ask("ping")
    assert dm.ask(**frame)["type"] == "update"

    relay.upstream.set()
    assert {spender.answer(frame["id"])["type"] for _ in range(2)} == {"update", "duplicate"}
    assert redis_client.llen(f"tokenflip:table:{table_of(dm.link)}:ledger") == 3


def test_a_stored_command_whose_answer_is_lost_is_never_refused(dm, relay, start_tuned, wire):
    spender = wire(start_tuned(PATIENT, store=relay.flags).relink(dm.link))
    spender.refresh()
    relay.downstream.clear()
    frame = send(spender, ROPE)
    dm.answer(frame["id"])
    relay.cut()
    assert close_of(spender.socket).code == 1013

    # The oldest id that is remembered is still a duplicate, though the DM could not pay again.
    do_all(dm, [GUARD] * (IDS_REMEMBERED - 1))
    assert wire(spender.link).ask(**frame)["type"] == "duplicate"


def test_a_refused_resend_is_not_stored_later(dm, direct, relay, start_tuned, wire):
    slow = start_tuned(PATIENT, store=relay.flags)
    spender, watcher = wire(slow.relink(dm.link)), wire(slow.relink(dm.link))
    spender.refresh()
    relay.upstream.clear()
    frame = send(spender, ROPE)
    spender.ask("ping")
    spender.close()
    eventually(lambda: metric(slow, "sockets") == 1)

    dm.do("adjust_pool", dm=-1)
    assert dm.ask(**frame)["code"] == "not_enough"
    dm.do("adjust_pool", dm=1)
    relay.upstream.set()
    assert watcher.refresh()["items"] == {}
    assert frame["id"].encode() not in export(dm.link, direct.store)
