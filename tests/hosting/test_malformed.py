"""Ten thousand malformed frames and ten thousand malformed import files: no crash, and no change."""

import json
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from random import Random

import pytest
from websockets.sync.client import connect

from tests.hosting.scene import EXAMPLES, REQUESTS, SCENE
from tests.hosting.spoiling import ODD, malformed, with_one_of
from tests.hosting.tools import close_of, do_all, export, new_table
from tests.support.wire import Wire, socket_url
from tokenflip_rules import Refusal
from tokenflip_server import archive
from tokenflip_server.stores.redis import RedisStore
from tokenflip_server.stores.sqlite import SqliteStore

COMMANDS = [{"op": op, **fields} for op, (_, fields) in EXAMPLES.items()]
FRAMES = [{"type": "command", "id": "x", "seen": 2**40, "command": command} for command in COMMANDS]
FRAMES += [{"type": kind, "id": "x", **fields} for kind, (_, fields) in REQUESTS.items()]


@pytest.fixture
def dm(unthrottled, wire):
    dm = wire(new_table(unthrottled))
    do_all(dm, SCENE)
    return dm


def test_10_000_malformed_frames_are_each_refused(dm, unthrottled):
    before = export(dm.link, unthrottled.store)

    def throw_500(seed):
        chance = Random(seed)
        frames = [malformed(chance.choice(FRAMES), chance) for _ in range(500)]
        with Wire(dm.link) as wire:
            for frame in frames:
                wire.socket.send(frame, text=chance.random() < 0.9)
            return [(frame[:200], wire.receive()) for frame in frames]

    with ThreadPoolExecutor(20) as pool:
        answers = [answer for batch in pool.map(throw_500, range(20)) for answer in batch]
    assert len(answers) == 10_000
    assert [pair for pair in answers if pair[1].get("code") != "invalid"] == []
    assert max(len(answer["message"]) for _, answer in answers) < 1000
    assert export(dm.link, unthrottled.store) == before
    assert "Traceback" not in unthrottled.output()


def test_a_malformed_hello_seats_nobody(dm):
    chance = Random(1)
    for _ in range(200):
        with connect(socket_url(dm.link), proxy=None) as socket:
            socket.send(malformed({"type": "hello", "protocol": 1, "key": dm.key, "since": 0}, chance))
            assert close_of(socket).code == 4400


def test_odd_values_in_any_field_crash_nothing_and_leave_a_ledger_that_loads(
    dm, unthrottled, start_server, wire
):
    chance = Random(1)
    for number in range(1500):
        command = json.loads(with_one_of(ODD, chance.choice(COMMANDS), chance))
        dm.ask(
            "command" if number % 3 == 0 else "quote",
            command=command,
            **{"seen": dm.seq} if number % 3 == 0 else {},
        )
    assert "Traceback" not in unthrottled.output()
    assert wire(start_server(store=unthrottled.store).relink(dm.link)).view == dm.view


def malformed_file(rows, chance):
    rows, at = list(rows), chance.randrange(len(rows))
    match chance.randrange(8):
        case 0:
            whole = b"\n".join(rows)
            return whole[: chance.randrange(len(whole))]
        case 1:
            del rows[at]
        case 2:
            rows.insert(at, chance.choice(rows))
        case 3:
            rows[at - 1], rows[at] = rows[at], rows[at - 1]
        case _:
            rows[at] = malformed(json.loads(rows[at]), chance)
    return b"\n".join(rows)


@pytest.mark.parametrize("kind", ["redis", "sqlite"])
async def test_5_000_malformed_files_are_each_refused(kind, saved, own_redis, redis_client, tmp_path):
    store = RedisStore(own_redis.url) if kind == "redis" else SqliteStore(tmp_path)
    chance = Random(kind)
    for _ in range(5000):
        with pytest.raises(Refusal, match=r"(?s)^Line \d+: .*Nothing was imported"):
            await archive.restore(store, BytesIO(malformed_file(saved.splitlines(), chance)))
    assert (await store.tables(), redis_client.keys()) == ([], [])

    table, _ = await archive.restore(store, BytesIO(saved))
    assert b"".join([chunk async for chunk in archive.export(store, table, with_keys=True)]) == saved
    await store.close()


@pytest.fixture
def saved(dm, unthrottled):
    return export(dm.link, unthrottled.store)
