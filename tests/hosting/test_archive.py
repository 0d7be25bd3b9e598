"""Exports: backups, and the way from one store to the other."""

import codecs
import json
import signal
import sqlite3
import subprocess
from contextlib import closing
from http.client import HTTPConnection, IncompleteRead
from io import BytesIO
from random import Random

import pytest
from websockets.exceptions import ConnectionClosed

from tests.hosting.scene import SCENE
from tests.hosting.spoiling import with_a_bit_flipped
from tests.hosting.tools import (
    GUARD,
    NO_POLLING,
    do_all,
    export,
    export_url,
    failure,
    http,
    listed,
    new_table,
    run,
)
from tests.support.processes import TOKENFLIP, clean_environment, tokenflip
from tests.support.wire import Wire, table_of
from tokenflip_rules import Refusal
from tokenflip_server import archive, limits
from tokenflip_server.campaign import PAGE
from tokenflip_server.stores.sqlite import SqliteStore

NEWLINE = b"\n"


@pytest.fixture(scope="module")
def dm(unthrottled):
    """At a table of more than two pages of entries."""
    with Wire(new_table(unthrottled)) as dm:
        do_all(dm, SCENE + [GUARD] * 2 * PAGE)
        dm.anas_link = dm.invite("ana")
        yield dm


@pytest.fixture(scope="module")
def saved(dm, unthrottled):
    return export(dm.link, unthrottled.store)


def test_a_table_moves_from_redis_to_sqlite_and_back(dm, saved, start_server, own_redis, tmp_path, wire):
    file, link = tmp_path / "table.jsonl", dm.link
    file.write_bytes(saved)
    for server in (start_server(), start_server(store=own_redis.flags)):
        tokenflip("table", "import", file, *server.store)
        assert export(link, server.store) == file.read_bytes()
        moved = wire(server.relink(link))
        assert moved.view == dm.view
        assert wire(server.relink(dm.anas_link)).welcome["you"]["player"] == "ana"
        moved.do("undo", entry=moved.do("award", player="ana", reason="bond")["seq"])
        tokenflip("table", "export", link, "--output", file, *server.store)


def test_only_a_whole_file_and_the_flag_replace_a_table(dm, saved, store, start_server, wire):
    run("table", "import", "-", *store, input=saved)
    later = wire(start_server(store=store).relink(dm.link))
    later.do("end_session")
    before = export(dm.link, store)
    assert "exists already. Add --replace" in failure("table", "import", "-", *store, input=saved)
    for flags in ([], ["--replace"]):
        assert "not a whole ledger entry" in failure(
            "table", "import", "-", *flags, *store, input=saved[:-20]
        )
    assert export(dm.link, store) == before

    run("table", "import", "-", "--replace", *store, input=saved)
    assert later.until(lambda frame: frame["type"] == "welcome")["view"] == dm.view
    assert export(dm.link, store) == saved


@pytest.mark.parametrize("backup", ["the host's", "the DM's"])
def test_a_restored_table_keeps_todays_keys(backup, store, start_server, wire):
    dm = wire(new_table(start_server(store=store)))
    dm.seat("Ana", "Ben", "Cho", "Dee")
    ended = [dm.link, dm.invite("ana"), dm.invite("cho"), dm.invite("dee"), dm.invite()]
    working = {dm.invite("ben"): "ben"}
    saved = export(dm.link, store) if backup == "the host's" else http(export_url(dm.link), key=dm.key).body
    then = dm.view

    dm.ask("revoke", player="ana")
    dm.ask("revoke")
    for player in ("cho", "dee"):
        dm.do("remove_player", player=player)
    dm.seat("Dee", "Eli")  # Another Dee, and someone whom the backup lacks.
    ended += [dm.invite("dee"), dm.invite("eli")]
    working |= {dm.invite("ana"): "ana", dm.invite(): "viewer"}
    dms_link = dm.ask("rotate")["link"]

    assert "DM link" not in run("table", "import", "-", "--replace", *store, input=saved).stdout
    assert wire(dms_link).view == then
    for link, seat in working.items():
        assert seat in wire(link).welcome["you"].values()
    for link in ended:
        with pytest.raises(ConnectionClosed, match="4401"):
            wire(link)
    run("table", "import", "-", "--replace", *store, input=export(dm.link, store))
    assert wire(dms_link).view == then


def test_a_replacement_that_fills_redis_leaves_the_table(dm, saved, own_redis, redis_client):
    run("table", "import", "-", *own_redis.flags, input=saved)
    keys = redis_client.keys()
    redis_client.config_set("maxmemory", redis_client.info("memory")["used_memory"] + len(saved) // 2)
    assert "is full" in failure("table", "import", "-", "--replace", *own_redis.flags, input=saved)
    assert (redis_client.keys(), export(dm.link, own_redis.flags)) == (keys, saved)


async def test_every_flipped_bit_is_refused_by_its_line(saved, tmp_path):
    header, *rows = saved.splitlines(keepends=True)
    entries = b'"entries":%d' % len(rows)
    short = b"".join([header.replace(entries, b'"entries":12'), *rows[:12]])
    store, chance = SqliteStore(tmp_path), Random(1)
    for at in [*range(len(header))] * 3 + chance.sample(range(len(short) - 1), 500):
        with pytest.raises(Refusal, match=r"^Line \d+: ") as refused:
            await archive.restore(store, BytesIO(with_a_bit_flipped(short, chance, at)))
        if at >= len(header):
            assert refused.value.message.startswith(f"Line {1 + short.count(NEWLINE, 0, at)}: ")
    assert await store.tables() == []
    await archive.restore(store, BytesIO(short))
    await store.close()


def test_an_edit_is_imported_only_when_it_is_owned_up_to(dm, saved, sqlite):
    edited = saved.replace(b'"inspiration":4', b'"inspiration":9', 1)
    line = 1 + saved.partition(b'"inspiration":4')[0].count(NEWLINE)
    assert f"Line {line}: it has changed" in failure("table", "import", "-", *sqlite, input=edited)
    copy = saved.replace(table_of(dm.link).encode(), b"copy", 1)
    assert "Line 1: it has changed" in failure("table", "import", "-", *sqlite, input=copy)

    for data in (edited, copy):
        run("table", "import", "-", "--edited", *sqlite, input=data)
    assert {row["table"] for row in listed(sqlite)} == {table_of(dm.link), "copy"}
    run("table", "import", "-", "--replace", *sqlite, input=(again := export(dm.link, sqlite)))
    assert b'"inspiration":9' in again


def test_every_table_is_backed_up_for_its_owner_alone(dm, saved, sqlite, tmp_path):
    run("table", "import", "-", *sqlite, input=saved)
    other = json.loads(run("table", "create", "Another", "--json", *sqlite).stdout)["table"]
    folder, one, redirected = tmp_path / "backups" / "today", tmp_path / "one", tmp_path / "redirected"
    one.touch(0o644)
    tokenflip("table", "export", "--all", "--output", folder, *sqlite, umask=0)
    run("table", "export", "another", "--output", one, *sqlite)
    with redirected.open("wb") as file:
        subprocess.run([*TOKENFLIP, "table", "export", other, *map(str, sqlite)], stdout=file, check=True)

    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {
        f"{table_of(dm.link)}.jsonl": saved,
        f"{other}.jsonl": one.read_bytes(),
    }
    assert redirected.read_bytes() == one.read_bytes()
    assert {path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir(), one, redirected)} == {0}


def test_a_dms_own_export_holds_no_keys_and_imports_with_a_new_one(dm, start_server, wire):
    download = http(export_url(dm.link), key=dm.key).body
    assert b'"keys":' not in download
    server = start_server()
    said = run("table", "import", "-", "--public-url", server.url, *server.store, input=download).stdout
    (link,) = (word for word in said.split() if word.startswith(server.url))
    assert wire(link).view == dm.view
    assert http(export_url(link), key=dm.key).status == 403


@pytest.mark.parametrize("file", ["export", "ledger.csv"])
def test_a_download_ends_with_its_key(file, dm, saved, sqlite, start_tuned, stack):
    run("table", "import", "-", *sqlite, input=saved)
    server = start_tuned({"limits.WRITE_RATE": 10_000, "limits.WRITE_BURST": 1})

    def ask():
        connection = stack.enter_context(closing(HTTPConnection("127.0.0.1", server.port, timeout=60)))
        connection.request(
            "GET", f"/t/{table_of(dm.link)}/{file}", None, {"Authorization": f"Bearer {dm.key}"}
        )
        return connection

    under_way, waiting = ask().getresponse(), ask()
    assert under_way.status == 200
    run("table", "rotate", dm.link, *sqlite)
    with pytest.raises((IncompleteRead, ConnectionError)):
        under_way.read()
    assert waiting.getresponse().status == 403


def test_a_server_never_takes_an_altered_import_for_the_table_it_remembers(sqlite, start_tuned, wire):
    dm = wire(new_table(start_tuned(NO_POLLING)))
    dm.seat("Ana")
    anas_link = dm.invite("ana")
    dm.do("start_session")

    def replace_with(data):
        run("table", "delete", table_of(dm.link), *sqlite)
        run("table", "import", "-", "--edited", *sqlite, input=data)

    for old, new in (("Sunless", "Moonless"), ("Moonless", "Starless")):
        replace_with(export(dm.link, sqlite).replace(old.encode(), new.encode()))
        assert dm.refresh()["name"] == f"The {new} Road"

    replace_with(http(export_url(dm.link), key=dm.key).body)
    for link in (anas_link, dm.link):
        with pytest.raises(ConnectionClosed, match="4401"):
            wire(link)


RESAVED = {
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "CR": lambda data: data.replace(b"\n", b"\r"),
    "byte-order mark": lambda data: codecs.BOM_UTF8 + data,
    "blank lines": lambda data: b"\n \n" + data.replace(b"\n", b"\n\t\n"),
    "no last newline": bytes.rstrip,
    "reformatted": lambda data: "\n".join(
        json.dumps(dict(reversed(json.loads(row).items()))) for row in data.splitlines()
    ).encode(),
}


@pytest.mark.parametrize("how", RESAVED)
def test_a_resaved_export_imports_the_same(how, dm, saved, sqlite):
    run("table", "import", "-", *sqlite, input=RESAVED[how](saved))
    assert export(dm.link, sqlite) == saved


def spoiled(saved):
    rows, last = saved.splitlines(keepends=True), saved.count(b"\n")
    yield b"", "Line 1: the file is empty"
    yield b"name,level\n", "Line 1: it is not a Tokenflip export's header"
    yield saved.replace(b'"tokenflip":2', b'"tokenflip":3,"new":0'), "Line 1: the file is in format 3"
    yield saved.replace(b'"table":"', b'"table":"../', 1), "Line 1: it is not a Tokenflip export's header"
    yield saved.decode().encode("utf-16"), "Line 1: it is not UTF-8"
    yield saved.decode().encode("cp1252", "replace"), "Line 4: it is not UTF-8"
    yield (
        saved.replace(b'"changes":{"pool":', b'"changes":{"pools":', 1),
        "it changes 'pools', which is no part of a table",
    )
    yield saved[:-20], f"Line {last}: it is not a whole ledger entry"
    yield b"".join(rows[:-1]), f"Line {last - 1}: the file is cut short after entry {last - 2} of {last - 1}"
    yield b"".join(rows[:700] + rows[701:]), "Line 701: it holds entry 701 where entry 700 is due"
    yield saved + rows[-1], f"Line {last + 1}: the header promises only {last - 1} entries"


def test_a_cut_or_newer_export_is_refused_by_line_and_leaves_nothing(saved, sqlite, own_redis, redis_client):
    for data, cause in spoiled(saved):
        for store in (sqlite, own_redis.flags):
            assert cause in failure("table", "import", "-", *store, input=data)
    assert redis_client.keys() == []
    with closing(sqlite3.connect(sqlite[1] / "tokenflip.sqlite3")) as db:
        assert db.execute("SELECT id FROM ledgers UNION SELECT ledger FROM lines").fetchall() == []


def test_a_line_past_the_limit_is_refused(sqlite):
    endless = b"x" * (limits.IMPORT_LINE_CHARACTERS + 1)
    assert "Line 1: it is longer than" in failure("table", "import", "-", *sqlite, input=endless)


def test_a_table_is_unseen_until_its_import_is_whole(dm, saved, store, start_server, stack):
    server = start_server(store=store)
    command = [*TOKENFLIP, "table", "import", "-", *map(str, store)]
    importing = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, env=clean_environment()))
    importing.stdin.write(saved[:-20])  # Returns once all but a pipe's worth has been read and staged.
    importing.stdin.flush()
    assert listed(store) == []
    assert http(export_url(server.relink(dm.link)), key=dm.key).status == 403

    importing.kill()
    importing.wait()
    assert listed(store) == []
    run("table", "import", "-", *store, input=saved)
    assert export(dm.link, store) == saved


def test_ctrl_c_during_a_replacement_leaves_the_table(dm, saved, store, stack):
    run("table", "import", "-", "--edited", *store, input=saved.replace(b"Sunless", b"Moonless"))
    before = export(dm.link, store)
    stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
    command = [*TOKENFLIP, "table", "import", "-", "--replace", *map(str, store)]
    importing = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, env=clean_environment()))
    importing.stdin.write(saved[:-20])
    importing.stdin.flush()
    importing.send_signal(signal.SIGINT)
    importing.communicate(saved[-20:])
    assert (importing.returncode, export(dm.link, store)) == (1, before)


def test_a_failed_export_keeps_the_backup_that_it_was_to_replace(dm, saved, sqlite, tmp_path, monkeypatch):
    run("table", "import", "-", *sqlite, input=saved)
    (backup := tmp_path / "backup.jsonl").write_text("last night's")
    read = SqliteStore.read

    async def deleted_midway(store, table, first, last):
        if 1 < first < PAGE:
            await store.delete(table)
        return await read(store, table, first, last)

    monkeypatch.setattr(SqliteStore, "read", deleted_midway)
    assert "during the export" in failure("table", "export", table_of(dm.link), "--output", backup, *sqlite)
    assert backup.read_text() == "last night's"
    assert {path.name for path in tmp_path.iterdir()} == {"backup.jsonl", "data"}
    run("table", "create", "Any", *sqlite)
    for output in (tmp_path / "no" / "file", tmp_path):
        assert "Cannot write" in failure("table", "export", "any", "--output", output, *sqlite)
