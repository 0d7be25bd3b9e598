"""One campaign as format 2 stored it, with every kind of entry and record. Never rewrite its files."""

import shutil

import pytest
from websockets.exceptions import ConnectionClosed

from tests.hosting.samples import FILES, Sample
from tests.hosting.tools import failure, run
from tokenflip_server.campaign import load
from tokenflip_server.stores.sqlite import SqliteStore

SAMPLE = Sample("format-2")
EXPECTED = SAMPLE.expected


@pytest.mark.parametrize("file", FILES)
def test_it_opens_as_it_was_and_play_goes_on(file, sqlite, stack, start_server, wire):
    server = start_server(store=SAMPLE.store(file, sqlite, stack))
    page = f"{server.url}/t/{EXPECTED['table']}#"
    seats = {name: wire(page + seat["key"]) for name, seat in EXPECTED["seats"].items()}
    for name, seat in EXPECTED["seats"].items():
        assert seats[name].view == seat["view"]
        assert [entry["text"] for entry in seats[name].ask("history", limit=500)["entries"]] == seat["texts"]
        told = {secret for secret in EXPECTED["seats"]["dm"]["secrets"] if secret in str(seats[name].frames)}
        assert told == set(seat["secrets"])
    with pytest.raises(ConnectionClosed, match="4401"):
        wire(page + EXPECTED["revoked_key"])
    assert "Rebuilt" not in server.output()

    dm, ana = seats["dm"], seats["ana"]
    assert dm.ask("command", **EXPECTED["resend"])["seq"] == EXPECTED["stored_as"]
    dm.do("undo", entry=EXPECTED["stored_as"])
    assert dm.view["spends"].keys() == EXPECTED["seats"]["dm"]["view"]["spends"].keys() - {"last"}
    ana.do("report_roll", roll="today", kind="check", d20s=[3])
    ana.do("spend", spend="reroll", roll="today")
    assert ana.view["rolls"]["today"]["discarded"] == [3]


async def test_its_snapshot_is_what_its_ledger_adds_up_to(tmp_path):
    shutil.copy(SAMPLE.folder / "tokenflip.sqlite3", tmp_path)
    store, table = SqliteStore(tmp_path), EXPECTED["table"]
    by_snapshot = await load(store, table)
    await store.keep_snapshot(table, b"")
    assert await load(store, table) == by_snapshot
    await store.close()


def test_it_exports_as_it_did(sqlite, stack):
    exported = run("table", "export", EXPECTED["table"], *SAMPLE.store("tokenflip.sqlite3", sqlite, stack))
    assert exported.stdout_bytes == (SAMPLE.folder / "export.jsonl").read_bytes()


def test_a_line_of_a_newer_format_is_never_half_understood(sqlite):
    newer = (SAMPLE.folder / "export.jsonl").read_bytes().replace(b'"format":2}', b'"format":3}', 1)
    assert "$.format" in failure("table", "import", "-", "--edited", *sqlite, input=newer)
