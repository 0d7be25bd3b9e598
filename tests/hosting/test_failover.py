"""Sentinel, step by step. `test_fault_run.py` fails over under live play."""

import socket
from contextlib import suppress

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from tests.hosting.sentinels import PASSWORD, Sentinels
from tests.hosting.tools import GUARD, close_of, failure, http, new_table, send
from tests.support.processes import eventually
from tests.support.wire import Wire, table_of


def rejoin(link, stack):
    def join():
        with suppress(ConnectionClosed):
            return stack.enter_context(Wire(link))

    return eventually(join, 120)


def is_healthy(server):
    return http(f"{server.url}/healthz").status == 200


def test_nothing_is_told_that_a_replica_which_could_be_promoted_lacks(start_server, stack, tmp_path, wire):
    redis = stack.enter_context(Sentinels(tmp_path, sentinels=1))
    redis.sentinels[0].client.sentinel_set("tables", "down-after-milliseconds", 120_000)
    first, second = (start_server(store=redis.flags) for _ in range(2))
    dm = wire(new_table(first))
    viewer = wire(second.relink(dm.invite()))
    ledger, told = f"tokenflip:table:{table_of(dm.link)}:ledger", dm.seq

    (stalled := psutil.Process(redis.replicas[0].process.pid)).suspend()
    frame = send(dm, GUARD)
    assert close_of(dm.socket).code == 1013
    eventually(lambda: redis.replicas[1].client.llen(ledger) == told + 1)
    for server in (first, second):  # Neither a read nor another process's hint gives the line away.
        with pytest.raises(ConnectionClosed, match="1013"):
            wire(server.relink(dm.link))
        assert not is_healthy(server)
    with suppress(ConnectionClosed):
        viewer.drain()
    assert viewer.seq == told

    stalled.resume()
    assert rejoin(dm.link, stack).ask(**frame) == {"type": "duplicate", "id": frame["id"], "seq": told + 1}

    # Once Sentinel has given a replica up, the other is enough. With both gone, nothing is.
    redis.sentinels[0].client.sentinel_set("tables", "down-after-milliseconds", 2000)
    redis.replicas[0].kill()
    eventually(lambda: "+sdown slave" in redis.sentinels[0].output() and is_healthy(first))
    dm = rejoin(dm.link, stack)
    dm.do("start_session")
    redis.replicas[1].kill()
    eventually(lambda: redis.sentinels[0].output().count("+sdown slave") == 2)
    assert dm.attempt("end_session")["code"] == "unavailable"
    assert redis.primary.client.llen(ledger) == told + 2


def test_a_replica_that_sentinel_gave_up_cannot_confirm_for_another(start_server, stack, tmp_path, wire):
    redis = stack.enter_context(Sentinels(tmp_path, sentinels=1))
    dm = wire(new_table(start_server(store=redis.flags)))
    unseen, promotable = redis.replicas
    redis.lock_out_peers(unseen)  # It goes on following the primary.
    eventually(lambda: "+sdown slave" in redis.sentinels[0].output())
    dm.do("start_session")

    psutil.Process(promotable.process.pid).suspend()
    with suppress(ConnectionClosed):
        assert dm.attempt("end_session").get("code") == "unavailable"


def test_the_survivor_of_a_pair_has_everything_and_plays_on(start_server, stack, tmp_path, wire):
    redis = stack.enter_context(Sentinels(tmp_path, replicas=1, sentinels=1))
    (replica := redis.replicas[0]).client.config_set("maxmemory-policy", "allkeys-lru")
    mend = f"-p {replica.port} --askpass CONFIG SET maxmemory-policy noeviction"
    assert mend in failure("table", "create", "Mine", *redis.flags)
    replica.client.config_set("maxmemory-policy", "noeviction")

    dead = stack.enter_context(socket.socket())
    dead.bind(("127.0.0.1", 0))
    server = start_server(store=["--redis", redis.url.replace("@", f"@127.0.0.1:{dead.getsockname()[1]},")])
    dm = wire(new_table(server))
    dm.do("start_session", tokens=2)
    leaked = dm.invite()
    dm.ask("revoke")

    redis.kill_primary()
    eventually(lambda: is_healthy(server), 120)
    again = rejoin(dm.link, stack)
    assert (again.seq, again.view) == (dm.seq, dm.view)
    again.do("plan", item="Chalk", npc="Hob")
    with pytest.raises(ConnectionClosed, match="4401"):
        wire(leaked)

    redis.primary.kill()
    redis.sentinels[0].kill()
    assert not is_healthy(server)
    assert PASSWORD not in server.output() + failure("table", "list", *server.store)
