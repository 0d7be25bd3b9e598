"""Sockets that say too much, too little, or stop listening."""

import socket

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.hosting.tools import NO_POLLING, close_of, do_all, http, metric, new_table, send
from tests.support.processes import eventually
from tests.support.raw_socket import RawSocket
from tests.support.relay import Relay
from tests.support.wire import socket_url
from tokenflip_server import limits
from tokenflip_widget import Client

SAGA = "🐉" * 4000
AWARD = {"op": "award", "player": "ana", "reason": "bond", "story": SAGA}


@pytest.fixture
def silent(stack):
    return lambda link: stack.enter_context(connect(socket_url(link), proxy=None))


@pytest.fixture
def stall(stack):
    """Seats a socket that reads no more than the start of its welcome."""

    def seat(link):
        stack.enter_context(RawSocket(link)).hello()

    return seat


def test_a_reader_that_stops_is_cut_off_and_play_goes_on(start_server, stall, wire):
    server = start_server("--rate-limit", 0)
    dm = wire(new_table(server))
    dm.seat("Ana")
    stall(dm.invite())
    while not metric(server, "slow_readers_total"):
        assert dm.seq < 3000
        do_all(dm, [AWARD] * 20)
    eventually(lambda: metric(server, "sockets") == 1)
    assert metric(server, "slow_readers_total") == 1
    dm.do("start_session")


def test_a_reader_that_stops_cannot_hold_up_its_own_closing(start_tuned, stall, wire):
    server = start_tuned({"limits.BACKLOG_BYTES": 2**30}, "--rate-limit", 0)
    dm = wire(new_table(server))
    dm.seat("Ana")
    stall(dm.invite())
    stall(dm.invite("ana"))
    do_all(dm, [AWARD] * 500)  # More than the kernel's buffers hold.
    dm.ask("revoke")
    eventually(lambda: metric(server, "sockets") == 2)
    assert server.stop() == 0


def test_a_frame_at_the_limit_is_read_and_a_larger_one_closes(wire, dm_link):
    dm = wire(dm_link)
    ping = '{"type":"ping","id":"x"}'
    dm.socket.send(ping.ljust(limits.FRAME_BYTES))
    assert dm.receive()["type"] == "pong"
    dm.socket.send(ping.ljust(limits.FRAME_BYTES + 1))
    assert close_of(dm.socket).code == 1009


def test_the_python_client_takes_a_welcome_of_several_megabytes(unthrottled, wire):
    dm = wire(new_table(unthrottled))
    dm.do("configure", settings={"prices": {"plan": 0}})
    dm.do("start_session")
    do_all(dm, [{"op": "plan", "item": "Scroll", "npc": "Hob", "story": SAGA}] * 200)
    with Client(dm.link) as client:
        assert len(client.view["items"]) == 200


def test_hello_has_a_deadline(start_tuned, silent):
    close = close_of(silent(f"{start_tuned({'limits.HELLO_SECONDS': 0.2}).url}/t/any"))
    assert (close.code, "Send `hello`" in close.reason) == (4408, True)


def test_a_connection_that_asks_for_nothing_is_dropped_and_a_websocket_is_not(start_tuned, stack, wire):
    server = start_tuned({"limits.IDLE_HTTP_SECONDS": 2})
    dm = wire(new_table(server))
    idle = stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 30))
    idle.sendall(b"GET / HT")
    assert idle.recv(1) == b""
    dm.do("start_session")


def test_a_link_that_dies_silently_is_dropped_by_the_heartbeat(start_tuned, stack, wire):
    server = start_tuned({"gateway.HEARTBEAT_SECONDS": 2})
    relay = stack.enter_context(Relay(server.port))
    wire(new_table(server).replace(f":{server.port}/", f":{relay.port}/"))
    assert metric(server, "sockets") == 1
    relay.upstream.clear()
    eventually(lambda: metric(server, "sockets") == 0)
    relay.cut()


def test_silent_sockets_cannot_keep_a_player_out(start_tuned, silent, wire):
    server = start_tuned({"limits.SOCKETS_BEFORE_HELLO": 3, "limits.HELLO_SECONDS": 600})
    link = new_table(server)
    oldest, *_ = (silent(link) for _ in range(3))
    wire(link).do("start_session")
    close = close_of(oldest)
    assert (close.code, "yet to say hello" in close.reason) == (1013, True)


def test_a_seat_and_a_process_each_have_a_limit_of_sockets(start_tuned, silent, wire):
    server = start_tuned({"limits.SOCKETS": 4, "limits.SOCKETS_A_SEAT": 2})
    dm = wire(new_table(server))
    viewing = dm.invite()
    first, _ = wire(viewing), wire(viewing)
    with pytest.raises(ConnectionClosed, match=r"1013.*2 sockets a seat"):
        wire(viewing)
    eventually(lambda: metric(server, "sockets") == 3)
    wire(dm.link)
    assert "limit of 4 sockets" in close_of(silent(dm.link)).reason

    first.close()
    eventually(lambda: metric(server, "sockets") == 3)
    assert wire(viewing).view == dm.view


def test_a_stop_closes_each_socket_with_a_reason_and_keeps_what_was_told(store, start_server, silent, wire):
    server = start_server(store=store)
    dm = wire(new_table(server))
    dm.seat("Ana")
    stranger = silent(dm.link)
    frames = [send(dm, {"op": "award", "player": "ana", "reason": "table"}) for _ in range(100)]
    dm.answer(frames[0]["id"])
    assert server.stop() == 0
    for close in map(close_of, (dm.socket, stranger)):
        assert (close.code, "stopping" in close.reason) == (1001, True)

    again = wire(server.start().relink(dm.link))
    answers = [again.ask(**frame)["type"] for frame in frames]
    assert (answers[0], again.seq) == ("duplicate", 102)


def test_no_metric_tells_a_wrong_key_from_an_unknown_table(start_tuned, wire):
    server = start_tuned(NO_POLLING)
    page = new_table(server).partition("#")[0]

    def after_trying(link):
        with pytest.raises(ConnectionClosed, match="4401"):
            wire(link)
        eventually(lambda: metric(server, "sockets") == 0)
        lines = http(f"{server.url}/metrics").body.decode().splitlines()
        return [line for line in lines if line.startswith("tokenflip_") and "closes" not in line]

    assert after_trying(f"{server.url}/t/nowhere#wrong") == after_trying(f"{page}#wrong")


def test_an_idle_table_leaves_memory_and_comes_back(own_redis, start_tuned, wire):
    server = start_tuned({"scribe.POLL_SECONDS": 0.05, "scribe.IDLE_SECONDS": 0.1}, store=own_redis.flags)
    idle, attended = wire(new_table(server)), wire(new_table(server))
    idle.do("start_session")
    assert metric(server, "tables") == 2
    idle.close()
    assert http(f"{server.url}/t/nowhere/export", key="any").status == 403
    eventually(lambda: metric(server, "tables") == 1)
    attended.do("start_session")
    assert wire(idle.link).view == idle.view
