"""Creating, listing, rotating, revoking and deleting, beside a running server."""

import json

import pytest
from websockets.exceptions import ConnectionClosed

from tests.hosting.tools import (
    GUARD,
    NO_POLLING,
    close_of,
    failure,
    http,
    listed,
    metric,
    new_table,
    run,
    send,
)
from tests.support.wire import table_of
from tokenflip_server import limits

HOST_KEY = "a-long-and-random-host-key"


@pytest.fixture
def running(store, start_tuned):
    return start_tuned({"scribe.POLL_SECONDS": 0.1}, store=store)


@pytest.fixture
def seats(running, wire):
    dm = wire(new_table(running))
    dm.seat("Ana", "Ben")
    return {"dm": dm} | {seat or "viewer": wire(dm.invite(seat)) for seat in ("ana", "ben", None)}


def assert_only_these_are_out(names, seats, wire):
    for name, seat in seats.items():
        if name in names:
            assert close_of(seat.socket).code == 4401
            with pytest.raises(ConnectionClosed, match="4401"):
                wire(seat.link)
        else:
            assert seat.refresh() == wire(seat.link).view


def test_keys_end_under_live_sockets(seats, store, running, wire):
    link = seats["dm"].link
    run("table", "revoke", f" {link} ", "ana", *store)
    assert_only_these_are_out({"ana"}, seats, wire)
    del seats["ana"]

    rotated = run("table", "rotate", table_of(link).upper(), "--json", "--public-url", running.url, *store)
    assert_only_these_are_out({"dm"}, seats, wire)
    seats["dm"] = wire(json.loads(rotated.stdout)["dm_link"])
    assert list(seats["dm"].view["players"]) == ["ana", "ben"]

    run("table", "rotate", table_of(link), "--everyone", *store)
    assert_only_these_are_out(set(seats), seats, wire)


def test_a_deleted_table_closes_its_sockets_and_stays_deleted(seats, store, running, wire):
    table, other = table_of(seats["dm"].link), new_table(running, "Another\x1b[2J table")
    (row,) = (row for row in listed(store) if row["table"] == table)
    assert (row["name"], row["entries"], row["players"]) == ("The Sunless Road", 6, ["ana", "ben"])
    run("table", "delete", table, *store)
    assert_only_these_are_out(set(seats), seats, wire)
    assert run("table", "list", *store).stdout.split() == (
        f"{table_of(other)} at entry 1 0 players never played Another [2J table".split()
    )


@pytest.mark.parametrize("ending", ["rotate", "delete"])
def test_a_server_that_has_not_heard_yet_stores_nothing_for_an_ended_key(ending, sqlite, start_tuned, wire):
    dm = wire(new_table(start_tuned(NO_POLLING)))
    run("table", ending, table_of(dm.link), *sqlite)
    before = listed(sqlite)
    send(dm, GUARD)
    assert close_of(dm.socket).code == 4401
    assert listed(sqlite) == before


def test_the_dm_ends_keys_on_every_process(server, second_server, wire):
    dm = wire(new_table(server))
    dm.seat("Ana", "Ben")
    seats = {seat: wire(second_server.relink(dm.invite(seat))) for seat in ("ana", "ben", None)}
    seats |= {"ana's phone": wire(dm.invite("ana")), "dm's tablet": wire(second_server.relink(dm.link))}
    steps = {
        "ana's phone": lambda: dm.ask("revoke", key=seats["ana's phone"].key),
        "ana": lambda: dm.ask("revoke", player="ana"),
        "ben": lambda: dm.do("remove_player", player="ben"),
        None: lambda: dm.ask("revoke"),
        "dm's tablet": lambda: dm.ask("rotate"),
    }
    for name, step in steps.items():
        step()
        assert_only_these_are_out({name}, seats, wire)
        del seats[name]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rotate", "nowhere"], "There is no table 'nowhere'"),
        (["delete", "nowhere"], "There is no table 'nowhere'"),
        (["export", "nowhere"], "There is no table 'nowhere'"),
        (["delete", "*"], "There is no table '*'"),
        (["delete", "http://localhost/t/nowhere#key"], "There is no table 'nowhere' "),
        (["delete", "http://localhost/t/nowhere?overlay#key"], "There is no table 'nowhere' "),
        (["export"], "Give a TABLE, or else --all"),
        (["export", "--all"], "Give a TABLE, or else --all"),
        (["export", "TABLE", "--all", "--output", "out"], "Give a TABLE, or else --all"),
        (["revoke", "TABLE", "zed"], "There is no player 'zed'"),
        (["revoke", "TABLE", "dm"], "`tokenflip table rotate` replaces the DM"),
        (["create", "  "], "“name” is blank"),
        (["create", "x" * 201], "200"),
        (["create", "\udcff"], "not valid text"),
        (["create", "Mine", "--public-url", "dice.example.org"], "give a scheme and a host"),
        (["create", "Mine", "--public-url", "http://a/b"], "give a scheme and a host"),
        (["create", "Mine", "--redis", "redis://redis.test"], "not both"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(arguments, cause, sqlite):
    table = json.loads(run("table", "create", "First", "--json", *sqlite).stdout)["table"]
    before = listed(sqlite)
    assert cause in failure("table", *(table if word == "TABLE" else word for word in arguments), *sqlite)
    assert listed(sqlite) == before


def test_only_the_host_key_creates_a_table_over_http(store, start_server, wire):
    server = start_server(store=store, environment={"TOKENFLIP_HOST_KEY": f"{HOST_KEY}\r\n"})
    url, body = f"{server.url}/tables", '{"name": " The Sunless Road "}'
    created = http(url, "POST", body, HOST_KEY)
    assert created.status == 201
    assert wire(created.json()["dm_link"]).view["name"] == "The Sunless Road"

    for key in (None, HOST_KEY[:-1], "é", created.json()["dm_key"]):
        assert http(url, "POST", body, key).status == 403
    assert metric(server, "wrong_host_keys_total") == 4
    for bad in ("", "{", "[]", '{"name": ""}', b"\xff", " " * (limits.FRAME_BYTES + 1)):
        assert http(url, "POST", bad, HOST_KEY).json()["code"] == "invalid"
    assert http(url, "POST", body, HOST_KEY, **{"Content-Encoding": "gzip"}).status == 400
    assert len(listed(store)) == 1
    assert HOST_KEY not in server.output()


def test_without_a_host_key_nobody_creates_a_table_over_http(server):
    for key in (None, " ", "None"):
        assert http(f"{server.url}/tables", "POST", '{"name": "Mine"}', key).status == 404
