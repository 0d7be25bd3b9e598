"""A store that could forget, has forgotten, is full, or is copied as a file."""

import re
import resource
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from random import Random

import pytest
from redis import Redis as RedisClient

from tests.hosting.tools import (
    GUARD,
    NO_POLLING,
    REDIS_USER,
    ROOT,
    do_all,
    export,
    failure,
    http,
    listed,
    new_table,
    run,
)
from tests.support.processes import Redis, Server, eventually, free_port, tokenflip
from tests.support.relay import Relay
from tests.support.wire import table_of
from tokenflip_server.stores.redis_durability import TRIALS, shows_a_sync

OLD_EXPORT = ROOT / "tests/hosting/format-1/export.jsonl"
CARELESS = {
    "appendonly": ("no", "yes"),
    "appendfsync": ("everysec", "always"),
    "no-appendfsync-on-rewrite": ("yes", "no"),
    "maxmemory-policy": ("allkeys-lru", "noeviction"),
}


def health(server):
    return http(f"{server.url}/healthz").status


def as_user(redis, client, rights):
    client.execute_command("ACL SETUSER", "club", "reset", "on", ">secret", *rights.split())
    return ["--redis", redis.url.replace("//", "//club:secret@")]


def test_a_redis_that_can_lose_writes_is_refused_until_the_printed_commands_are_run(stack, tmp_path):
    (settings := tmp_path / "redis.conf").touch()
    redis = Redis(tmp_path, *(word for name, (bad, _) in CARELESS.items() for word in (f"--{name}", bad)))
    redis.command.insert(1, str(settings))
    client = stack.enter_context(RedisClient.from_url(stack.enter_context(redis).url))

    served = tokenflip("serve", "--port", 0, "--first-table", "Mine", *redis.flags, check=False)
    assert served.returncode == 1
    for arguments in (("create", "Mine"), ("import", OLD_EXPORT)):
        assert failure("table", *arguments, *redis.flags) == served.stderr
    assert client.keys() == []
    run("table", "create", "Vouched for", "--trust-redis", *redis.flags)
    run("table", "export", "Vouched for", *redis.flags)  # Nothing stands between a host and a backup.

    for mend in re.findall(r"redis-cli .*", served.stderr):
        assert f" -p {redis.port} " in mend
        assert subprocess.check_output(mend, shell=True) == b"OK\n"
    redis.command[2:] = []  # Only what was written down outlasts a restart.
    eventually(lambda: "rewrite finished successfully" in redis.output())
    redis.kill()
    redis.start()
    assert client.config_get(*CARELESS) == {name: good for name, (_, good) in CARELESS.items()}
    run("table", "create", "Mine", *redis.flags)
    redis.kill()
    redis.start()
    assert {row["name"] for row in listed(redis.flags)} == {"Vouched for", "Mine"}


def test_a_redis_that_hides_its_settings_is_judged_by_how_it_behaves(own_redis, redis_client):
    restricted = as_user(own_redis, redis_client, REDIS_USER)
    run("table", "create", "Mine", *restricted)
    for name, bad in (
        ("appendfsync", "everysec"),
        ("appendfsync", "no"),
        ("maxmemory-policy", "allkeys-random"),
    ):
        redis_client.config_set(name, bad)
        assert f"CONFIG SET {name} {CARELESS[name][1]}" in failure("table", "create", "Mine", *restricted)
        redis_client.config_set(name, CARELESS[name][1])
    redis_client.config_set("appendonly", "no")
    assert "CONFIG SET appendonly yes" in failure("table", "create", "Mine", *restricted)

    redis_client.config_set("appendonly", "yes", "maxmemory", 1)
    said = failure("serve", *restricted)
    assert ("takes no writes" in said, "ACL" in said) == (True, False)
    redis_client.config_set("maxmemory", 0)

    blind = as_user(own_redis, redis_client, f"{REDIS_USER} -info")
    assert "ACL SETUSER club +info" in failure("table", "create", "Mine", *blind)
    run("table", "create", "Mine", *blind, env={"TOKENFLIP_TRUST_REDIS": "1"})


@pytest.mark.parametrize("sync", [0, 120e-6, 5e-3])
def test_neither_a_busy_machine_nor_the_network_is_taken_for_a_sync_or_hides_one(sync):
    chance = Random(sync)

    def calls(least, jitter):
        held_up = chance.uniform(0, 0.8)  # By other work, which may favour either kind.
        waits = (chance.uniform(0, 4e-3) * (chance.random() < held_up) for _ in range(TRIALS))
        return [least + chance.expovariate(1 / jitter) + wait for wait in waits]

    for jitter in (5e-6, 50e-6) * 100:
        assert shows_a_sync(calls(70e-6 + sync, jitter), calls(60e-6, jitter)) == bool(sync)


def test_the_redis_that_compose_runs_has_a_memory_limit(stack, tmp_path):
    redis = Redis(tmp_path)
    redis.command[1:] = [str(ROOT / "deploy/redis.conf"), *redis.command[1:7]]
    client = stack.enter_context(RedisClient.from_url(stack.enter_context(redis).url))
    assert client.info("memory")["maxmemory"] == 2**30
    run("table", "create", "Mine", *redis.flags)


def test_after_a_rollback_a_repeated_number_is_not_taken_for_the_head(start_tuned, stack, tmp_path, wire):
    redis = stack.enter_context(Redis(tmp_path / "redis", "--appendonly", "no"))
    relay = stack.enter_context(Relay(redis.port))
    through_relay = ["--redis", f"redis://127.0.0.1:{relay.port}", "--trust-redis"]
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


def test_a_redis_that_takes_no_writes_is_unhealthy_refuses_commands_and_loses_nothing(
    own_redis, redis_client, start_server, wire
):
    server = start_server(store=own_redis.flags)
    dm = wire(new_table(server))
    for spoil, mend in {
        "CONFIG SET maxmemory 1": "CONFIG SET maxmemory 0",
        "CONFIG SET min-replicas-to-write 1": "CONFIG SET min-replicas-to-write 0",
        f"REPLICAOF 127.0.0.1 {own_redis.port}": "REPLICAOF NO ONE",
        "ACL SETUSER default -@scripting": "ACL SETUSER default +@all",
        "ACL SETUSER default -evalsha": "ACL SETUSER default +@all",
        "ACL SETUSER default -rpush": "ACL SETUSER default +@all",
    }.items():
        redis_client.execute_command(*spoil.split())
        assert (health(server), dm.attempt(**GUARD)["code"]) == (503, "unavailable"), spoil
        if "maxmemory" in spoil:
            assert "is full" in dm.frames[-1]["message"]
            assert wire(dm.link).view == dm.view
            assert export(dm.link, own_redis.flags)
        redis_client.execute_command(*mend.split())
        due = dm.seq + 1
        assert (health(server), dm.do(**GUARD)["seq"]) == (200, due)


def test_a_redis_in_cluster_mode_is_unhealthy(stack, tmp_path):
    redis = stack.enter_context(Redis(tmp_path, "--cluster-enabled", "yes", "--cluster-port", free_port()))
    with RedisClient.from_url(redis.url) as client:
        client.execute_command("CLUSTER ADDSLOTSRANGE", 0, 16383)
        eventually(lambda: client.cluster("info")["cluster_state"] == "ok")
    server = Server(tmp_path, redis.flags)
    server.answers = lambda: health(server)
    with server:
        assert health(server) == 503
        assert "No command can be stored" in server.output()


def test_on_a_full_disk_commands_are_refused_and_sockets_stay_open(start_server, sqlite, wire):
    server = start_server("--rate-limit", 0)
    dm = wire(new_table(server))
    _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (8192, most))
    for _ in range(3):
        refusal = dm.attempt("start_session")
        assert (refusal["code"], health(server)) == ("unavailable", 503)
    assert "disk is full" in refusal["message"]
    assert wire(dm.link).view == dm.view

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most, most))
    assert (health(server), dm.do("start_session")["seq"]) == (200, 2)
    server.kill()
    assert listed(sqlite)[0]["entries"] == 2


def entries_in_a_copy(sqlite, tmp_path):
    (folder := tmp_path / "copy").mkdir(exist_ok=True)
    with closing(sqlite3.connect(shutil.copy(sqlite[1] / "tokenflip.sqlite3", folder))) as db:
        try:
            return db.execute("SELECT count(*) FROM lines").fetchone()[0]
        except sqlite3.DatabaseError:  # Copied while it was being written.
            return None


@pytest.mark.parametrize("stop", [signal.SIGHUP, signal.SIGINT, signal.SIGTERM], ids=lambda stop: stop.name)
def test_the_sqlite_file_alone_is_whole_after_any_stop(stop, start_tuned, sqlite, stack, tmp_path, wire):
    stack.callback(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_DFL))
    server = start_tuned({"stores.sqlite.FOLD_SECONDS": 3600})
    # SQLite folds its log by itself only as the last connection closes.
    stack.enter_context(closing(sqlite3.connect(sqlite[1] / "tokenflip.sqlite3"))).execute(
        "SELECT 1 FROM lines"
    )
    do_all(wire(new_table(server)), [GUARD] * 50)
    server.process.send_signal(stop)
    assert server.process.wait(30) == 0
    assert entries_in_a_copy(sqlite, tmp_path) == 51


def test_the_sqlite_file_alone_is_whole_when_idle_and_after_a_crash(start_server, sqlite, tmp_path, wire):
    server = start_server()
    dm = wire(new_table(server))
    do_all(dm, [GUARD] * 50)
    eventually(lambda: entries_in_a_copy(sqlite, tmp_path) == 51)

    dm.do("start_session")
    server.kill()
    server.start()
    eventually(lambda: entries_in_a_copy(sqlite, tmp_path) == 52)
