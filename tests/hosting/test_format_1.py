"""One campaign as format 1 stored it, with every kind of entry and record. Never rewrite its files."""

import json
import shutil
from hashlib import sha256

import pytest
from redis import Redis as RedisClient
from websockets.exceptions import ConnectionClosed

from tests.hosting.samples import FILES, Sample
from tests.hosting.tools import failure, run
from tests.support.processes import Redis

SAMPLE = Sample("format-1")
STORED, EXPECTED = SAMPLE.folder, SAMPLE.expected
# What such a table has gained since: each setting at the value that plays as it did.
NEW_PARTS = {"spends": {}, "personalities": {}}
NEW_SETTINGS = {
    "cap": 0,
    "session_grant": 0,
    "session_reset": False,
    "heir_levels": True,
    "pass_spare": False,
    "boost_die": 6,
    "off": [],
    "reasons": [],
}
NOW_SECRET = {"Ana spends 1 token on a secret roll.": "Ana spends on a secret roll."}


@pytest.mark.parametrize("file", FILES)
def test_it_opens_as_it_was_and_play_goes_on(file, sqlite, stack, start_server, wire):
    page = f"{start_server(store=SAMPLE.store(file, sqlite, stack)).url}/t/{EXPECTED['table']}#"
    for seat in EXPECTED["seats"].values():
        opened, was = wire(page + seat["key"]), seat["view"]
        assert opened.view == was | NEW_PARTS | {"settings": was["settings"] | NEW_SETTINGS}
        texts = [entry["text"] for entry in opened.ask("history", limit=500)["entries"]]
        assert texts == [NOW_SECRET.get(text, text) for text in seat["texts"]]
    assert wire(page + EXPECTED["bens_paired_key"], player="ben").welcome["you"]["player"] == "ben"
    with pytest.raises(ConnectionClosed, match="4401"):
        wire(page + EXPECTED["revoked_key"])

    dm = wire(page + EXPECTED["seats"]["dm"]["key"])
    assert dm.ask("command", **EXPECTED["resend"])["seq"] == EXPECTED["stored_as"]
    held = dm.view["players"]["cho"]["inspiration"]
    dm.do("undo", entry=EXPECTED["stored_as"])
    assert dm.view["players"]["cho"]["inspiration"] == held - 1


def test_an_export_with_running_marks_is_checked_against_them(sqlite):
    """The stored sample is from before marks were hashes. This is how release 0.1.0 wrote them."""
    header, *rows = (STORED / "export.jsonl").read_bytes().splitlines()
    so_far, marked = sha256(), [header]
    for row in rows:
        so_far.update(rest := row[row.index(b",") :])
        marked.append(b'{"mark":%d%b' % (10**14 + int.from_bytes(so_far.digest()[:6]), rest))
    saved = b"\n".join(marked)
    for old, new, line in ((b"Sunless", b"Sunlest", 2), (b"Vex", b"Vax", 3)):
        spoiled = saved.replace(old, new, 1)
        assert f"Line {line}: it has changed" in failure("table", "import", "-", *sqlite, input=spoiled)
    run("table", "import", "-", *sqlite, input=saved)
    assert run("table", "export", EXPECTED["table"], *sqlite).stdout_bytes.splitlines()[1:] == marked[1:]


def test_only_a_server_moves_a_table_to_format_2_and_an_older_one_cannot_move_it_back(
    stack, tmp_path, start_server, wire
):
    shutil.copy(STORED / "dump.rdb", tmp_path)
    redis = stack.enter_context(Redis(tmp_path, "--appendonly", "no"))
    client, key = (
        stack.enter_context(RedisClient.from_url(redis.url)),
        f"tokenflip:table:{EXPECTED['table']}:snapshot",
    )
    old = client.get(key)
    for arguments in (["list"], ["export", EXPECTED["table"]], ["revoke", EXPECTED["table"], "viewer"]):
        run("table", *arguments, *redis.flags)
    assert client.get(key) == old

    link = f"/t/{EXPECTED['table']}#{EXPECTED['seats']['dm']['key']}"
    dm = wire(start_server("--trust-redis", store=redis.flags).url + link)
    rebuilt = json.loads(client.get(key))
    assert rebuilt["format"] == 2  # Which an older server refuses to open.
    assert rebuilt["campaign"]["table"]["seated"] == {"ana": 2, "ben": 3, "cho": 4, "dee": 29}
    dm.do("end_session")
    client.set(key, old)  # As one would that still had the table in memory.
    assert wire(start_server("--trust-redis", store=redis.flags).url + link).view == dm.view
    assert json.loads(client.get(key))["format"] == 2


def test_a_table_in_a_newer_format_is_refused_and_left_alone(own_redis, redis_client, start_server, wire):
    run("table", "import", STORED / "export.jsonl", *own_redis.flags)
    key = f"tokenflip:table:{EXPECTED['table']}:snapshot"
    redis_client.set(key, newer := b'{"format":3,"state":"as yet unknown"}')
    link = f"{start_server(store=own_redis.flags).url}/t/{EXPECTED['table']}#{EXPECTED['seats']['dm']['key']}"
    with pytest.raises(ConnectionClosed, match="stored in format 3"):
        wire(link)
    assert redis_client.get(key) == newer
