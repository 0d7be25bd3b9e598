"""One contract, for both stores."""

import asyncio
import secrets
import sqlite3
from contextlib import closing
from random import Random

import pytest
from redis import Redis as RedisClient

from tokenflip_server.stores import Append
from tokenflip_server.stores.redis import PIECE_BYTES, RedisStore
from tokenflip_server.stores.sqlite import LINES_A_SWEEP, SqliteStore


@pytest.fixture(params=["redis", "sqlite"])
async def open_store(request, redis, tmp_path):
    opened = []

    def another():
        opened.append(RedisStore(f"{redis.url}/5") if request.param == "redis" else SqliteStore(tmp_path))
        return opened[-1]

    yield another
    for store in opened:
        await store.close()


@pytest.fixture
async def store(open_store):
    return open_store()


async def new_table(store):
    table = secrets.token_hex(6)
    assert await store.create(table, [[b"one", b"two"], [b"three"]], lambda: b"first snapshot")
    return table


async def test_a_created_table_reads_back(store):
    table = await new_table(store)
    assert await store.read(table, 1, 99) == [b"one", b"two", b"three"]
    assert await store.read(table, 2, 2) == [b"two"]
    assert await store.read(table, 4, 9) == []
    assert await store.snapshot(table) == b"first snapshot"
    assert table in await store.tables()


async def test_an_unknown_table_has_nothing(store):
    assert await store.read("nowhere", 1, 9) == []
    assert await store.snapshot("nowhere") is None
    assert not await store.delete("nowhere")


async def test_create_never_overwrites(store):
    table = await new_table(store)
    assert not await store.create(table, [[b"other"]], lambda: b"other snapshot")
    assert await store.read(table, 1, 9) == [b"one", b"two", b"three"]
    assert await store.snapshot(table) == b"first snapshot"


async def test_a_large_snapshot_is_kept_whole_and_for_good(store, redis):
    table, large = await new_table(store), Random(1).randbytes(2 * PIECE_BYTES + 1)
    await store.keep_snapshot(table, large)
    await store.keep_snapshot("nowhere", large)
    assert (await store.snapshot(table), await store.snapshot("nowhere")) == (large, None)
    with RedisClient.from_url(f"{redis.url}/5") as client:
        assert [key for key in client.scan_iter() if client.ttl(key) > 0] == []


async def test_replace_swaps_a_table_whole_or_not_at_all(store):
    table = await new_table(store)

    def pages():
        yield [b"other"]
        raise ValueError("cut short")

    asked = []

    async def replacing():
        (last,) = await store.read(table, 3 + len(asked), 9)
        if not asked:  # Someone plays between the look and the swap.
            await store.append([Append(table, last, [b"four"])])
        asked.append(last)
        return Append(table, last, [b"after " + last], b"other snapshot")

    with pytest.raises(ValueError, match="cut short"):
        await store.create(table, pages(), bytes, replacing=replacing)
    assert await store.read(table, 1, 9) == [b"one", b"two", b"three"]
    assert await store.create(table, [[b"other"]], bytes, replacing=replacing)
    assert await store.read(table, 1, 9) == [b"other", b"after four"]
    assert await store.snapshot(table) == b"other snapshot"


async def test_a_long_ledger_leaves_sqlite_in_steps_between_which_others_write(tmp_path):
    store, other = SqliteStore(tmp_path), SqliteStore(tmp_path)
    playing = await new_table(other)
    await store.create("long", [[b"line"] * LINES_A_SWEEP] * 20, lambda: b"snapshot")
    deleting, left = asyncio.create_task(store.delete("long")), set()
    with closing(sqlite3.connect(store.path)) as db:
        while not deleting.done():
            assert await other.append([Append(playing, b"three", [b"three"])]) == [True]
            left.add(db.execute("SELECT count(*) FROM lines WHERE line = ?", (b"line",)).fetchone()[0])
        assert left - {0, 20 * LINES_A_SWEEP}
        assert db.execute("SELECT count(DISTINCT ledger) FROM lines").fetchone() == (1,)
    await store.close()
    await other.close()


async def test_a_create_that_fails_midway_leaves_nothing(store):
    def pages():
        yield [b"one"]
        raise ValueError("cut short")

    with pytest.raises(ValueError, match="cut short"):
        await store.create("partial", pages(), lambda: b"snapshot")
    assert "partial" not in await store.tables()
    assert await store.read("partial", 1, 9) == []


async def test_append_needs_the_head(store):
    table = await new_table(store)
    assert await store.append([Append(table, b"two", [b"lost"], b"lost snapshot")]) == [False]
    assert await store.snapshot(table) == b"first snapshot"
    assert await store.append([Append(table, b"thr", [b"four", "fünf".encode()], b"second")]) == [True]
    assert await store.read(table, 3, 9) == [b"three", b"four", "fünf".encode()]
    assert await store.snapshot(table) == b"second"


async def test_an_empty_append_only_checks_the_head(store):
    table = await new_table(store)
    assert await store.append([Append(table, b"three", [])]) == [True]
    assert await store.append([Append(table, b"two", [])]) == [False]
    assert len(await store.read(table, 1, 9)) == 3


async def test_a_batch_has_a_result_and_a_snapshot_for_each_table(store):
    first, second, third = [await new_table(store) for _ in range(3)]
    batch = [
        Append(first, b"stale", [b"a"], b"A"),
        Append(second, b"three", [b"b"]),
        Append(third, b"three", [b"c"], b"C"),
    ]
    assert await store.append(batch) == [False, True, True]
    assert [await store.snapshot(table) for table in (first, second, third)] == [
        b"first snapshot",
        b"first snapshot",
        b"C",
    ]


async def test_any_mix_of_appends_gives_each_table_its_own_lines_and_snapshot(store):
    chance = Random(17)
    ledgers = {await new_table(store): [b"one", b"two", b"three"] for _ in range(6)}
    snapshots = dict.fromkeys(ledgers, b"first snapshot")
    for _ in range(40):
        batch, current = [], []
        for table in chance.sample(list(ledgers), chance.randint(1, len(ledgers))):
            lines = [chance.randbytes(8).hex().encode() for _ in range(chance.randrange(4))]
            snapshot = b"after " + lines[-1] if lines and chance.random() < 0.4 else None
            current.append(chance.random() < 0.7)
            batch.append(Append(table, ledgers[table][-1] if current[-1] else b"stale", lines, snapshot))
            if current[-1]:
                ledgers[table] += lines
                snapshots[table] = snapshot or snapshots[table]
        assert await store.append(batch) == current
        assert {table: await store.snapshot(table) for table in ledgers} == snapshots
    assert {table: await store.read(table, 1, 999) for table in ledgers} == ledgers


async def test_append_never_brings_a_deleted_table_back(store):
    table = await new_table(store)
    assert await store.delete(table)
    assert await store.append([Append(table, b"three", [b"four"], b"snapshot")]) == [False]
    assert await store.append([Append(table, b"", [b"four"])]) == [False]
    await store.keep_snapshot(table, b"snapshot")
    assert await store.snapshot(table) is None
    assert table not in await store.tables()


async def test_of_many_writers_on_one_head_exactly_one_wins(store, open_store):
    table = await new_table(store)
    rivals = [open_store().append([Append(table, b"three", [b"by %d" % n])]) for n in range(8)]
    results = [result for (result,) in await asyncio.gather(*rivals)]
    assert results.count(True) == 1
    assert await store.read(table, 4, 99) == [b"by %d" % results.index(True)]


async def test_many_reads_at_once_all_succeed(store):
    table = await new_table(store)
    assert await asyncio.gather(*(store.read(table, 1, 1) for _ in range(500))) == [[b"one"]] * 500
