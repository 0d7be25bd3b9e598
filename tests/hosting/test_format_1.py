"""One campaign as format 1 stored it, with every kind of entry and record. Never rewrite its files."""

import json
import shutil
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed

from tests.hosting.tools import run
from tests.support.processes import Redis

STORED = Path(__file__).parent / "format-1"
EXPECTED = json.loads((STORED / "expected.json").read_bytes())


@pytest.fixture(params=["dump.rdb", "tokenflip.sqlite3", "export.jsonl"])
def old_store(request, sqlite, stack):
    folder = sqlite[1]
    folder.mkdir()
    file = shutil.copy(STORED / request.param, folder)
    if request.param == "dump.rdb":
        return stack.enter_context(Redis(folder, "--appendonly", "no")).flags
    if request.param == "export.jsonl":
        run("table", "import", file, *sqlite)
    return sqlite


def test_it_opens_as_it_was_and_play_goes_on(old_store, start_server, wire):
    page = f"{start_server(store=old_store).url}/t/{EXPECTED['table']}#"
    for seat in EXPECTED["seats"].values():
        opened = wire(page + seat["key"])
        assert opened.view == seat["view"]
        assert [entry["text"] for entry in opened.ask("history", limit=500)["entries"]] == seat["texts"]
    assert wire(page + EXPECTED["bens_paired_key"], player="ben").welcome["you"]["player"] == "ben"
    with pytest.raises(ConnectionClosed, match="4401"):
        wire(page + EXPECTED["revoked_key"])

    dm = wire(page + EXPECTED["seats"]["dm"]["key"])
    assert dm.ask("command", **EXPECTED["resend"])["seq"] == EXPECTED["stored_as"]
    held = dm.view["players"]["cho"]["inspiration"]
    dm.do("undo", entry=EXPECTED["stored_as"])
    assert dm.view["players"]["cho"]["inspiration"] == held - 1


def test_a_table_in_a_newer_format_is_refused_and_left_alone(own_redis, redis_client, start_server, wire):
    run("table", "import", STORED / "export.jsonl", *own_redis.flags)
    key = f"tokenflip:table:{EXPECTED['table']}:snapshot"
    redis_client.set(key, newer := b'{"format":2,"state":"as yet unknown"}')
    link = f"{start_server(store=own_redis.flags).url}/t/{EXPECTED['table']}#{EXPECTED['seats']['dm']['key']}"
    with pytest.raises(ConnectionClosed, match="stored in format 2"):
        wire(link)
    assert redis_client.get(key) == newer
