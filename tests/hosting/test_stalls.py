"""Requests that queue behind a store that is slow to answer."""

import time

from tests.hosting.tools import GUARD, NO_RECHECKS, metric, new_table, send
from tests.support.processes import eventually
from tokenflip_server.room import JOBS_A_DRAFT
from tokenflip_server.scribe import SLOW_SECONDS

ROPE = {"op": "plan", "item": "Rope", "npc": "Hob"}
LOOK = {"type": "quote", "id": "look", "command": {"op": "end_session"}}


def test_a_queued_command_is_not_stored_after_its_resend_was_refused(own_redis, relay, start_tuned, wire):
    slow = start_tuned(NO_RECHECKS | {"stores.redis.TIMEOUT": 60}, store=relay.flags)
    direct = start_tuned({}, store=own_redis.flags)
    dm = wire(new_table(slow))
    dm.seat("Ana")
    dm.do("start_session", tokens=2)
    dm.do("adjust_pool", players=-1)
    ana = wire(dm.invite("ana"))

    relay.downstream.clear()
    dm.send(**LOOK)
    dm.ask("ping")
    refill, spend = send(dm, ROPE), send(ana, ROPE)
    ana.ask("ping")
    ana.close()
    eventually(lambda: metric(slow, "sockets") == 1)
    assert wire(direct.relink(ana.link)).ask(**spend)["code"] == "not_enough"
    time.sleep(SLOW_SECONDS)

    relay.downstream.set()
    dm.answer(refill["id"])
    assert dm.refresh()["pool"] == {"players": 1, "dm": 0}


def test_one_timeout_answers_the_whole_queue(relay, start_tuned, wire):
    server = start_tuned(NO_RECHECKS | {"stores.redis.TIMEOUT": 3}, store=relay.flags)
    dm = wire(new_table(server))
    relay.downstream.clear()
    dm.send(**LOOK)
    dm.ask("ping")
    queued = [send(dm, GUARD)["id"] for _ in range(3 * JOBS_A_DRAFT)]

    assert {dm.answer(id)["code"] for id in queued} == {"unavailable"}
    assert metric(server, "store_errors_total") == 1
    relay.downstream.set()
    assert dm.refresh()["npcs"] == {}
