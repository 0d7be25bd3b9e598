"""Tables share each write to the store. None may spoil or starve another."""

import asyncio
import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest
from websockets.exceptions import ConnectionClosed

from tests.hosting.tools import (
    GUARD,
    NO_RECHECKS,
    ROOT,
    close_of,
    do_all,
    export,
    failure,
    listed,
    new_table,
    run,
    send,
)
from tests.support.processes import Server, eventually, tokenflip
from tests.support.wire import Wire, table_of
from tokenflip_server import tables
from tokenflip_server.campaign import SNAPSHOT_EVERY
from tokenflip_server.scribe import BUSY_TABLES, FILL_SECONDS, Scribe
from tokenflip_server.stores import Append, StoreError
from tokenflip_server.stores.redis import RedisStore
from tokenflip_server.stores.sqlite import SqliteStore


@pytest.fixture
def behind_relay(relay, start_tuned):
    """While the relay holds Redis's answers, commands pile up into one batch."""
    return start_tuned(NO_RECHECKS | {"stores.redis.TIMEOUT": 60}, "--rate-limit", 0, store=relay.flags)


def queue(wire, commands):
    frames = [send(wire, command) for command in commands]
    wire.ask("ping")  # Answered at once, so the server has read what came before it.
    return [frame["id"] for frame in frames]


def test_one_tables_error_in_redis_leaves_the_rest_of_its_batch(behind_relay, relay, redis_client, wire):
    first, broken, sound = (wire(new_table(behind_relay)) for _ in range(3))
    for dm in (first, broken, sound):
        dm.refresh()
    redis_client.set(f"tokenflip:table:{table_of(broken.link)}:ledger", "not a list")
    relay.downstream.clear()
    ids = [queue(dm, [GUARD])[0] for dm in (first, broken, sound)]
    relay.downstream.set()
    assert broken.answer(ids[1])["code"] == "unavailable"
    assert first.answer(ids[0])["type"] == sound.answer(ids[2])["type"] == "update"


async def test_one_tables_error_in_sqlite_leaves_the_rest_of_its_batch(tmp_path):
    store = SqliteStore(tmp_path)
    for table in "abc":
        await store.create(table, [[b"one"]], lambda: b"snapshot")
    with closing(sqlite3.connect(store.path)) as db:
        db.execute(
            "CREATE TRIGGER t BEFORE INSERT ON lines WHEN new.ledger = 2 BEGIN SELECT RAISE(ABORT, 'no'); END"
        )
    a, b, c = await store.append([Append(table, b"one", [b"two"]) for table in "abc"])
    assert (a, type(b), c) == (True, StoreError, True)
    assert [len(await store.read(table, 1, 9)) for table in "abc"] == [2, 1, 2]
    await store.close()


def test_a_noisy_table_waits_for_a_quiet_one(behind_relay, relay, own_redis, wire):
    noisy, quiet = (wire(new_table(behind_relay)) for _ in range(2))
    quiet.refresh()
    relay.downstream.clear()
    flood = queue(noisy, [GUARD] * 250)
    (whisper,) = queue(quiet, [GUARD])
    relay.downstream.set()
    assert quiet.answer(whisper)["type"] == noisy.answer(flood[-1])["type"] == "update"

    # Redis's log has every write in the order stored.
    (log,) = own_redis.log.parent.glob("appendonlydir/*.incr.aof")
    ahead = log.read_text(errors="replace").partition(whisper)[0]
    assert 0 < sum(id in ahead for id in flood) <= 64


def test_a_busy_batch_tells_each_table_of_its_own_command_and_only_once_stored(behind_relay, relay, wire):
    dms = [wire(new_table(behind_relay)) for _ in range(2 * BUSY_TABLES)]
    relay.downstream.clear()
    ids = [queue(dm, [GUARD | {"name": f"Guard {number}"}])[0] for number, dm in enumerate(dms)]
    assert {frame["type"] for dm in dms for frame in dm.frames} == {"welcome", "pong"}
    relay.downstream.set()
    for number, (dm, id) in enumerate(zip(dms, ids, strict=True)):
        assert dm.answer(id)["seq"] == 2
        assert [npc["name"] for npc in dm.view["npcs"].values()] == [f"Guard {number}"]


@pytest.mark.parametrize(
    ("quick_seconds", "fill_seconds", "waits"),
    [
        pytest.param(3600, 3600, True, id="with time to spare"),
        pytest.param(3600, FILL_SECONDS, False, id="not past its time"),
        pytest.param(0, 3600, False, id="not after a slow call"),
    ],
)
async def test_a_batch_waits_for_tables_that_trickle_into_a_slow_loop(
    tmp_path, monkeypatch, quick_seconds, fill_seconds, waits
):
    monkeypatch.setattr("tokenflip_server.scribe.QUICK_SECONDS", quick_seconds)
    monkeypatch.setattr("tokenflip_server.scribe.FILL_SECONDS", fill_seconds)
    sizes = []

    class Counting(SqliteStore):
        async def append(self, batch):
            sizes.append(len(batch))
            return await super().append(batch)

    store = Counting(tmp_path)
    scribe = Scribe(store)
    running = asyncio.create_task(scribe.run())
    made = [await tables.create(store, "Ours", "http://127.0.0.1") for _ in range(5 * BUSY_TABLES)]
    rooms = [await scribe.visit(created["table"]) for created in made]
    await rooms[0].confirm()  # The call before the batch.
    sizes.clear()
    for number, room in enumerate(rooms):
        room.doubt()
        if number >= BUSY_TABLES:
            time.sleep(FILL_SECONDS)  # noqa: ASYNC251 (as a search does, it makes each turn long)
            await asyncio.sleep(0)
    await rooms[-1].confirm()
    assert sizes[0] in ([len(rooms)] if waits else range(BUSY_TABLES, 2 * BUSY_TABLES))
    running.cancel()
    await asyncio.wait([running])
    await store.close()


def test_a_command_that_waits_behind_the_end_of_its_key_is_not_played(behind_relay, relay, wire):
    dm = wire(new_table(behind_relay))
    dm.seat("Ana")
    ana = wire(dm.invite("ana"))
    claim = {"op": "claim", "reason": "flaw"}
    ana.do(**claim)
    relay.downstream.clear()
    queue(dm, [GUARD])
    dm.send(type="revoke", id="revoking", player="ana")
    dm.ask("ping")
    queue(ana, [claim | {"reason": "bond"}])
    relay.downstream.set()
    assert close_of(ana.socket).code == 4401
    assert [proposal["reason"] for proposal in dm.refresh()["proposals"].values()] == ["flaw"]


async def test_hundreds_of_tables_load_at_once_on_a_few_connections(own_redis, redis_client, start_server):
    server, store = start_server(store=own_redis.flags), RedisStore(own_redis.url)
    links = [(await tables.create(store, f"Table {number}", server.url))["dm_link"] for number in range(300)]
    await store.close()
    together = Barrier(len(links))

    def visit(link):
        together.wait()
        with Wire(link) as dm:
            return dm.view["name"]

    with ThreadPoolExecutor(len(links)) as pool:
        assert list(pool.map(visit, links)) == [f"Table {number}" for number in range(len(links))]
    assert len(redis_client.client_list()) < 20


def test_a_large_snapshot_is_stored_apart_from_its_batch(own_redis, redis_client, start_tuned, wire):
    server = start_tuned({"draft.SNAPSHOT_BYTES_A_BATCH": 0}, "--rate-limit", 0, store=own_redis.flags)
    dm = wire(new_table(server))
    do_all(dm, [GUARD] * (SNAPSHOT_EVERY - dm.seq))
    dm.do(**GUARD)
    key = f"tokenflip:table:{table_of(dm.link)}:snapshot"
    eventually(lambda: f'"seq":{SNAPSHOT_EVERY}'.encode() in redis_client.get(key))
    server.kill()
    assert wire(server.start().relink(dm.link)).view == dm.view
    assert "Rebuilt" not in server.output()


def test_a_snapshot_from_amid_a_draft_loads_whole_and_knows_its_ids(behind_relay, relay, redis_client, wire):
    dm = wire(new_table(behind_relay))
    do_all(dm, [GUARD] * (SNAPSHOT_EVERY - 4 - dm.seq))
    relay.downstream.clear()
    frames = [send(dm, GUARD | {"npc": f"guard-{number}"}) for number in range(10)]
    dm.ask("ping")
    relay.downstream.set()
    stored_as = [dm.answer(frame["id"])["seq"] for frame in frames]
    snapshot = json.loads(redis_client.get(f"tokenflip:table:{table_of(dm.link)}:snapshot"))
    assert SNAPSHOT_EVERY - 4 <= snapshot["campaign"]["table"]["seq"] < SNAPSHOT_EVERY

    behind_relay.kill()
    again = wire(behind_relay.start().relink(dm.link))
    assert again.view == dm.view
    assert [again.ask(**frame)["seq"] for frame in frames] == stored_as
    assert "Rebuilt" not in behind_relay.output()


def test_a_damaged_table_is_named_and_the_others_are_listed_and_played(
    own_redis, redis_client, start_server, wire
):
    server = start_server(store=own_redis.flags)
    damaged, sound = new_table(server), new_table(server)
    redis_client.set(f"tokenflip:table:{table_of(damaged)}:snapshot", "{")
    redis_client.lset(f"tokenflip:table:{table_of(damaged)}:ledger", 0, "{")
    with pytest.raises(ConnectionClosed, match=r"1013.*entry that this server cannot read"):
        wire(damaged)
    wire(sound).do("start_session")

    listing = run("table", "list", "--json", *server.store, check=False)
    assert [row["table"] for row in json.loads(listing.stdout)] == [table_of(sound)]
    assert f"{table_of(damaged)}: This table has an entry that" in listing.stderr
    run("table", "delete", table_of(damaged), *server.store)
    assert len(listed(server.store)) == 1


def test_the_command_line_writes_beside_a_busy_sqlite_server(start_server, wire):
    server = start_server("--rate-limit", 0)
    dm = wire(new_table(server))
    dm.seat("Ana")
    dm.invite("ana")
    dm.invite()
    revoking = [("revoke", table_of(dm.link), seat) for seat in ("ana", "viewer")]
    commands = [revoking[0], ("create", "Another"), revoking[1], ("create", "A third")]
    played = 0
    with ThreadPoolExecutor(2) as pool:
        running = [pool.submit(tokenflip, "table", *command, *server.store) for command in commands]
        while not all(one.done() for one in running):
            dm.do(**GUARD)
            played += 1
    assert all(one.result().returncode == 0 for one in running)
    assert export(dm.link, server.store).count(b"\n") == 1 + 4 + played + 2
    assert len(listed(server.store)) == 3


def test_a_write_waits_for_another_processs_lock(start_server, sqlite, wire):
    dm = wire(new_table(start_server("--rate-limit", 0)))
    with closing(sqlite3.connect(sqlite[1] / "tokenflip.sqlite3", isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        db.execute("UPDATE ledgers SET began = 0")
        (id,) = queue(dm, [GUARD])
        dm.ask("ping")
        db.commit()
    assert dm.answer(id)["type"] == "update"


def test_two_servers_on_one_folder_keep_one_ledger(start_server, wire):
    first, second = start_server(), start_server()
    one = wire(new_table(first))
    other = wire(second.relink(one.link))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda dm: do_all(dm, [GUARD] * 50), (one, other)))
    assert one.reach(101) == other.reach(101)


def test_rows_that_were_mended_by_hand_still_load(start_server, sqlite, wire):
    link = new_table(start_server())
    with closing(sqlite3.connect(sqlite[1] / "tokenflip.sqlite3", isolation_level=None)) as db:
        db.execute("UPDATE lines SET line = replace(line, 'Sunless', 'Moonless')")
        db.execute("UPDATE snapshots SET snapshot = replace(snapshot, 'Sunless', 'Moonless')")
    dm = wire(link)
    dm.do("start_session")
    assert dm.view["name"] == "The Moonless Road"


def test_a_file_that_is_not_sqlite_is_named_and_left_alone(sqlite):
    sqlite[1].mkdir()
    (file := sqlite[1] / "tokenflip.sqlite3").write_text("A shopping list. " * 100)
    assert f"{file}: file is not a database" in failure("table", "create", "Mine", *sqlite)
    assert file.read_text() == "A shopping list. " * 100


def test_a_fault_in_telling_of_an_entry_stops_neither_the_server_nor_the_table(sqlite, tmp_path, wire):
    broken = {"TUNED": '{"audience.updates": null}', "PYTHONPATH": str(ROOT)}
    server = Server(tmp_path, sqlite, environment=broken)
    server.command[2] = "tests.hosting.tuned"
    with server:
        dm, elsewhere = wire(new_table(server)), wire(new_table(server))
        frame = send(dm, GUARD)
        assert close_of(dm.socket).code == 1013
        assert wire(dm.link).ask(**frame)["type"] == "duplicate"
        assert elsewhere.ask("ping")["type"] == "pong"
