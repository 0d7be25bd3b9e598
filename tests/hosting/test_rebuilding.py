"""The ledger is the truth: a table outlives whatever befalls its snapshot."""

import json
import sqlite3
from contextlib import closing
from io import BytesIO
from random import Random

import pytest

from tests.hosting.scene import SCENE
from tests.hosting.spoiling import with_a_bit_flipped
from tests.hosting.tools import GUARD, do_all, export, failure, listed, new_table, run
from tests.support.wire import Wire, table_of
from tokenflip_server import archive
from tokenflip_server.campaign import PAGE, load
from tokenflip_server.keys import fingerprint
from tokenflip_server.stores.redis import RedisStore
from tokenflip_server.stores.sqlite import SqliteStore


@pytest.fixture(scope="module")
def dm(unthrottled):
    """At a table of exactly one page of entries."""
    with Wire(new_table(unthrottled)) as dm:
        do_all(dm, SCENE)
        do_all(dm, [GUARD] * (PAGE - dm.seq))
        dm.saved = export(dm.link, unthrottled.store)
        yield dm


@pytest.mark.parametrize("kind", ["redis", "sqlite"])
async def test_any_damage_to_a_snapshot_is_mended_from_the_ledger(kind, dm, redis, tmp_path):
    store = RedisStore(f"{redis.url}/6") if kind == "redis" else SqliteStore(tmp_path)
    table, whole = await archive.restore(store, BytesIO(dm.saved))
    sound, chance = whole.snapshot(), Random(kind)
    other = whole.fork()
    other.head = b'{"mark":0'
    flipped = [with_a_bit_flipped(sound, chance) for _ in range(25)]
    odd = [b"", b"{", b"[]", b"\xff", sound[:-1], other.snapshot(), b'{"format":1,"head":""}']
    for damaged in (*flipped, *odd):
        await store.keep_snapshot(table, damaged)
        assert await load(store, table) == whole
        assert await store.snapshot(table) == sound
    await store.close()


def test_a_table_with_no_snapshot_is_listed_exported_and_played(dm, store, request, start_server, wire):
    run("table", "import", "-", *store, input=dm.saved)
    before = listed(store)
    if store[0] == "--redis":
        client = request.getfixturevalue("redis_client")
        client.delete(*(key for key in client.scan_iter() if not key.endswith(b":ledger")))
    else:
        with closing(sqlite3.connect(store[1] / "tokenflip.sqlite3")) as db, db:
            db.execute("DELETE FROM snapshots")

    assert listed(store) == before
    assert export(dm.link, store) == dm.saved
    server = start_server(store=store)
    again = wire(server.relink(dm.link))
    assert again.view == dm.view
    again.do("end_session")
    assert f"Rebuilt the table {table_of(dm.link)}" in server.output()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("DELETE FROM lines WHERE seq = 7", "entry 7 is missing"),
        (f"DELETE FROM lines WHERE seq = {PAGE}", f"entry {PAGE} is missing"),
        (f"DELETE FROM lines WHERE seq BETWEEN 2 AND {PAGE}", "entry 2 is missing"),
        ("UPDATE lines SET line = '{' WHERE seq = 7", "entry 7: "),
        ("UPDATE lines SET line = replace(line, 'players', 'plaxers') WHERE seq = 2", "entry 2: it changes"),
        ("UPDATE lines SET line = replace(line, 'npcs', 'npbs') WHERE seq = 99", "entry 99: it changes"),
    ],
)
def test_a_damaged_ledger_is_named_never_backed_up_and_can_be_restored(damage, cause, dm, sqlite, tmp_path):
    run("table", "import", "-", *sqlite, input=dm.saved)
    run("table", "rotate", dm.link, *sqlite)  # So that the ledger goes on past its first page.
    run("table", "create", "Sound", *sqlite)
    with closing(sqlite3.connect(sqlite[1] / "tokenflip.sqlite3")) as db, db:
        db.execute(damage)
        db.commit()
        assert cause in failure("table", "export", "--all", "--output", tmp_path / "backups", *sqlite)
        assert [path.stem == table_of(dm.link) for path in (tmp_path / "backups").iterdir()] == [False]
        db.execute("DELETE FROM snapshots")

    listing = run("table", "list", *sqlite, check=False)
    assert "Sound" in listing.stdout
    assert cause in listing.stderr
    # Which keys it had ended cannot be read, so none comes back.
    assert "DM link" in run("table", "import", "-", "--replace", *sqlite, input=dm.saved).stdout
    _, *restored, ending, _ = export(dm.link, sqlite).splitlines()
    assert restored == dm.saved.splitlines()[1:]
    assert json.loads(ending)["keys"] == {fingerprint(dm.key): None}


def test_a_name_picks_no_table_while_one_that_may_share_it_is_unreadable(dm, sqlite):
    table = table_of(dm.link)
    run("table", "import", "-", *sqlite, input=dm.saved)
    with closing(sqlite3.connect(sqlite[1] / "tokenflip.sqlite3")) as db, db:
        db.execute("UPDATE lines SET line = '{'")
    run("table", "import", "-", "--edited", *sqlite, input=dm.saved.replace(table.encode(), b"copy", 1))

    assert f"The table {table} cannot be read" in failure("table", "delete", dm.view["name"], *sqlite)
    run("table", "delete", table, *sqlite)
    assert [row["table"] for row in listed(sqlite)] == ["copy"]
