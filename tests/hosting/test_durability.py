"""A Redis that forgets, fills up or fails over."""

import socket

import pytest
from redis import Redis as RedisClient
from websockets.exceptions import ConnectionClosed

from tests.hosting.tools import GUARD, NO_POLLING, http, new_table, run
from tests.support.processes import Process, Redis, eventually, free_port
from tests.support.relay import Relay
from tests.support.wire import table_of


def test_a_durable_redis_gets_no_warning(server):
    assert "WARNING" not in server.output()


def test_the_server_names_each_setting_that_can_lose_commands(start_server, stack, tmp_path):
    careless = ["--appendonly", "no", "--appendfsync", "everysec", "--maxmemory-policy", "allkeys-lru"]
    output = start_server(store=stack.enter_context(Redis(tmp_path / "redis", *careless)).flags).output()
    for remedy in ("appendonly yes", "appendfsync always", "maxmemory-policy noeviction"):
        assert f"Set `{remedy}`" in output


def test_a_redis_that_hides_its_settings_gets_a_warning(start_server, stack, tmp_path):
    redis = stack.enter_context(Redis(tmp_path / "redis", "--rename-command", "CONFIG", ""))
    assert "does not show its settings" in start_server(store=redis.flags).output()


def test_after_a_rollback_a_repeated_number_is_not_taken_for_the_head(start_tuned, stack, tmp_path, wire):
    redis = stack.enter_context(Redis(tmp_path / "redis", "--appendonly", "no"))
    relay = stack.enter_context(Relay(redis.port))
    through_relay = ["--redis", f"redis://127.0.0.1:{relay.port}"]
    dm = wire(new_table(start_tuned(NO_POLLING | {"stores.redis.TIMEOUT": 60}, store=through_relay)))
    dm.seat("Ana")
    dm.invite("ana")
    with RedisClient.from_url(redis.url) as client:
        client.save()
    forgotten = dm.do("start_session")["seq"]

    relay.upstream.clear()  # The server learns nothing until the ledger is as long as it was.
    redis.kill()
    redis.start()
    run("table", "revoke", table_of(dm.link), "ana", *redis.flags)
    relay.cut()

    eventually(lambda: dm.ask("quote", command=GUARD)["type"] == "quoted")
    welcomes = [frame for frame in dm.frames if frame["type"] == "welcome"]
    assert (welcomes[-1]["seq"], welcomes[-1]["view"]["session"]["open"]) == (forgotten, False)
    assert dm.do("start_session")["seq"] == forgotten + 1


def test_a_full_redis_refuses_commands_and_loses_nothing(own_redis, redis_client, start_server, wire):
    server = start_server(store=own_redis.flags)
    dm = wire(new_table(server))
    redis_client.config_set("maxmemory", 1)
    assert dm.attempt("start_session")["code"] == "unavailable"
    assert "OOM" in server.output()
    assert wire(dm.link).view == dm.view

    redis_client.config_set("maxmemory", 0)
    assert dm.do("start_session")["seq"] == 2


class Sentinel(Process):
    def __init__(self, folder, primary, password):
        port, settings = free_port(), folder / "sentinel.conf"
        settings.write_text(
            f"bind 127.0.0.1\nport {port}\ndir {folder}\nrequirepass watch-{password}\n"
            f"sentinel monitor tables 127.0.0.1 {primary.port} 1\n"
            f"sentinel auth-pass tables {password}\n"
            "sentinel down-after-milliseconds tables 2000\n"
        )
        super().__init__(["redis-server", settings, "--sentinel"], port, folder / "sentinel.log")


def test_a_sentinel_failover_loses_only_what_the_replica_lacked(start_server, stack, tmp_path, wire):
    password = "owlbear-42"
    settings = ["--requirepass", password, "--masterauth", password, "--repl-diskless-sync-delay", 0]
    primary = stack.enter_context(Redis(tmp_path / "primary", *settings))
    replication = stack.enter_context(Relay(primary.port))
    replica = Redis(tmp_path / "replica", *settings, "--replicaof", "127.0.0.1", replication.port)
    stack.enter_context(replica)
    copy = stack.enter_context(RedisClient("127.0.0.1", replica.port, db=3, password=password))
    eventually(lambda: copy.info("replication")["master_link_status"] == "up")
    sentinel = stack.enter_context(Sentinel(tmp_path, primary, password))
    eventually(lambda: "+slave" in sentinel.output())

    dead = stack.enter_context(socket.socket())
    dead.bind(("127.0.0.1", 0))
    sentinels = f"127.0.0.1:{dead.getsockname()[1]},127.0.0.1:{sentinel.port}"
    url = f"redis+sentinel://:{password}@{sentinels}/tables/3?sentinel_password=watch-{password}"
    first, second = (start_server(store=["--redis", url]) for _ in range(2))
    dm = wire(new_table(first))
    viewer = wire(second.relink(dm.invite()))
    kept = dm.do("start_session", tokens=2)["seq"]
    eventually(lambda: copy.llen(f"tokenflip:table:{table_of(dm.link)}:ledger") == kept)
    replication.downstream.clear()
    viewer.reach(dm.do("plan", item="Rope", npc="Hob")["seq"])

    primary.kill()
    replication.cut()
    for seat in (dm, viewer):
        welcome = seat.receive(120)
        assert (welcome["type"], welcome["seq"], seat.view["items"]) == ("welcome", kept, {})
    assert viewer.reach(dm.do("plan", item="Chalk", npc="Hob")["seq"]) == dm.view

    sentinel.kill()
    replica.kill()
    assert http(f"{first.url}/healthz").status == 503
    with pytest.raises(ConnectionClosed, match="1013"):
        wire(dm.link)
    assert (
        password
        not in first.output() + second.output() + run("table", "list", *first.store, check=False).output
    )
