"""Every command and frame, against every role and against another table's keys."""

import json
import re
from contextlib import suppress
from typing import get_args

import pytest
from redis import Redis as RedisClient
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.hosting.scene import EXAMPLES, FIRST, REQUESTS, SCENE, SECRETS
from tests.hosting.tools import close_of, do_all, export, export_url, http, new_table
from tests.support.wire import Wire, socket_url, table_of
from tokenflip_rules import COMMANDS
from tokenflip_server.frames import Request

SEATS = ("dm", "ana", "ben", "viewer")


def set_scene(server):
    with Wire(new_table(server)) as dm:
        do_all(dm, SCENE)
        dm.do("configure", settings={"roll_window": 86_400})
        return {"dm": dm.link, "ana": dm.invite("ana"), "ben": dm.invite("ben"), "viewer": dm.invite()}


@pytest.fixture(scope="module")
def links(unthrottled):
    return set_scene(unthrottled)


@pytest.fixture(scope="module")
def reset(redis, links):
    """Rolls the ledger back to where it was set, keys and all."""
    ledger = f"tokenflip:table:{table_of(links['dm'])}:ledger"
    with RedisClient.from_url(redis.url) as client:
        length = client.llen(ledger)
        yield lambda: client.ltrim(ledger, 0, length - 1)


def test_no_command_or_frame_is_missing_from_the_matrix():
    assert EXAMPLES.keys() == COMMANDS.keys()
    assert {"command", *REQUESTS} == {frame.__struct_config__.tag for frame in get_args(Request)}


@pytest.mark.parametrize("op", COMMANDS)
def test_a_command_is_for_its_roles_alone(op, links, reset, wire):
    allowed, fields = EXAMPLES[op]
    reset()
    seats = {seat: wire(link) for seat, link in links.items()}
    dm, changed = seats["dm"], True
    for seat, posing_as in [(seat, other) for seat in SEATS for other in (None, "ana", "ben")]:
        if changed:
            reset()
            dm.refresh()
            do_all(dm, FIRST.get(op, ()))
            before = dm.seq
        command = {"op": op, **fields} | ({"as": posing_as} if posing_as else {})
        acting = posing_as if posing_as and seat == "dm" else seat
        changed = acting in allowed and posing_as in (None, acting)

        quoted = seats[seat].ask("quote", command=command)
        answer = seats[seat].ask("command", seen=before, command=command)
        found = (quoted.get("code", "quoted"), answer.get("code", "update"))
        assert found == (("quoted", "update") if changed else ("forbidden",) * 2), (seat, posing_as, answer)
        dm.refresh()
        assert dm.seq == before + changed


@pytest.mark.parametrize("kind", REQUESTS)
def test_a_frame_is_for_its_roles_alone(kind, links, reset, unthrottled, wire):
    reset()
    dms_alone, fields = REQUESTS[kind]
    before = export(links["dm"], unthrottled.store)
    for seat in reversed(SEATS):
        assert export(links["dm"], unthrottled.store) == before
        refused = (dms_alone and seat != "dm") or (seat == "viewer" and kind in ("quote", "offers"))
        assert wire(links[seat]).ask(kind, **fields).get("code") == ("forbidden" if refused else None)


@pytest.mark.parametrize(
    ("seat", "known"), [("dm", set(SECRETS)), ("ana", {"private"}), ("ben", set()), ("viewer", set())]
)
def test_a_seat_reads_only_its_own_secrets_and_no_key(seat, known, unthrottled, wire):
    dm = wire(new_table(unthrottled))
    do_all(dm, SCENE[:3])
    links = {"dm": dm.link, "ana": dm.invite("ana"), "ben": dm.invite("ben"), "viewer": dm.invite()}
    live = wire(links[seat])
    # The scene names its own entries by number, so the entries for the keys shift them.
    do_all(dm, [command for command in SCENE[3:] if command["op"] != "approve"])
    live.reach(dm.seq)
    late = wire(links[seat], since=0)
    late.ask("history", after=0)
    for roll in ("ana", "blind", "private"):
        for posing_as in (None, "ana"):
            late.ask("offers", roll=roll, **{"as": posing_as})
            late.ask("quote", command={"op": "boost", "roll": roll, "as": posing_as})
            late.ask("quote", command={"op": "undo", "entry": dm.seq - 1, "as": posing_as})
    download = http(export_url(dm.link), key=late.key)
    assert download.status == (200 if seat == "dm" else 403)

    stored = [json.loads(row) for row in export(dm.link, unthrottled.store).splitlines()]
    keys = [link.partition("#")[2] for link in links.values()]
    hashes = [hashed for line in stored for hashed in line.get("keys", ())]
    for heard in (json.dumps(live.frames), json.dumps(late.frames) + download.body.decode()):
        told = {name for name, secret in SECRETS.items() if re.search(rf"(?<![\w.]){secret}(?!\w)", heard)}
        assert told == known
        assert not [secret for secret in keys + hashes if secret in heard]
    assert len(hashes) == len(keys)
    assert not [key for key in keys if key in str(stored)]


def test_another_tables_keys_open_nothing(links, reset, unthrottled):
    reset()
    page, before = links["dm"].partition("#")[0], export(links["dm"], unthrottled.store)
    frames = [{"type": kind, **fields} for kind, (_, fields) in REQUESTS.items()]
    frames += [{"type": "command", "seen": 20, "command": {"op": op, **EXAMPLES[op][1]}} for op in COMMANDS]
    strangers = [link.partition("#")[2] for link in set_scene(unthrottled).values()]
    (own_hash,) = json.loads(before.splitlines()[1])["keys"]

    for key in (*strangers, own_hash, ""):
        for player in (None, "ana", "dm"):
            with connect(socket_url(page), proxy=None) as socket:
                with suppress(ConnectionClosed):
                    socket.send(json.dumps({"type": "hello", "protocol": 1, "key": key, "player": player}))
                    for number, frame in enumerate(frames):
                        socket.send(json.dumps(frame | {"id": str(number)}))
                with pytest.raises(ConnectionClosed, match="4401"):
                    socket.recv(30)
        assert http(export_url(page), key=key).status == 403
    for frame in frames:
        with connect(socket_url(page), proxy=None) as socket:
            socket.send(json.dumps(frame | {"id": "no hello"}))
            assert close_of(socket).code == 4400
    assert export(links["dm"], unthrottled.store) == before


def test_a_dm_cannot_revoke_another_tables_key(links, reset, unthrottled, wire):
    reset()
    stranger = wire(set_scene(unthrottled)["dm"])
    assert stranger.ask("revoke", key=links["ana"].partition("#")[2])["code"] == "not_found"
    assert wire(links["ana"]).welcome["you"]["player"] == "ana"
