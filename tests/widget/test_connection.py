import re
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

import pytest

from tests.support.processes import eventually
from tests.support.relay import Relay
from tests.widget.evening import seat_party
from tokenflip_server.limits import FRAME_BYTES
from tokenflip_widget import BadLink, OutcomeUnknown, Refused, Unreachable, connection


def inspiration(client, player="chidi"):
    return client.table.players[player].inspiration


def test_a_lost_answer_is_not_charged_twice(evening, client, relay):
    remote = client(relay.relink(evening.link.url))
    relay.downstream.clear()
    with ThreadPoolExecutor() as pool:
        call = pool.submit(remote.award, "Chidi", "bond")
        assert evening.wait_for(lambda table: table.players["chidi"].inspiration, 30)
        relay.cut()
        assert call.result() == evening.history(limit=1)[0]
    assert inspiration(remote) == 1


def test_a_lost_command_is_sent_again(evening, client, relay):
    remote = client(relay.relink(evening.link.url))
    relay.upstream.clear()
    with ThreadPoolExecutor() as pool:
        call = pool.submit(remote.award, "Chidi", "bond")
        eventually(lambda: remote.connection._sent)
        relay.cut()
        assert call.result().seq == evening.history(limit=1)[0].seq
    assert inspiration(remote) == 1


def test_an_unanswered_command_is_never_called_a_failure(evening, client, relay):
    remote = client(relay.relink(evening.link.url))
    remote.connection.timeout = 0.5
    relay.downstream.clear()
    with pytest.raises(OutcomeUnknown, match="check the ledger"):
        remote.award("Chidi", "bond")
    with pytest.raises(Unreachable, match="did not answer"):
        remote.ping()
    relay.downstream.set()
    assert remote.wait_for(lambda table: table.players["chidi"].inspiration == 1, 30)


def test_a_command_older_than_the_servers_memory_is_not_guessed_at(start_server, client):
    server = start_server("--rate-limit", "0")
    dm = client(server.create_table())
    seat_party(dm)
    with Relay(server.port) as relay, ThreadPoolExecutor() as pool:
        remote = client(dm.link.url.replace(f":{server.port}/", f":{relay.port}/"))
        relay.downstream.clear()
        call = pool.submit(remote.award, "Chidi", "bond")
        assert dm.wait_for(lambda table: table.players["chidi"].inspiration, 30)
        for _ in range(600):
            dm.award("Ana", "bond")
        relay.cut()
        with pytest.raises(OutcomeUnknown):
            call.result()
        assert inspiration(remote) == 1


def test_a_client_that_is_far_behind_still_gives_its_command(start_server, client):
    server = start_server("--rate-limit", "0")
    dm = client(server.create_table())
    seat_party(dm)
    with Relay(server.port) as relay, ThreadPoolExecutor() as pool:
        remote = client(dm.link.url.replace(f":{server.port}/", f":{relay.port}/"))
        relay.downstream.clear()
        for _ in range(300):
            dm.award("Ana", "bond")
        call = pool.submit(remote.award, "Chidi", "bond")
        eventually(lambda: remote.connection._sent)
        relay.downstream.set()
        assert call.result().seq == dm.history(limit=1)[0].seq
        assert inspiration(remote) == 1


def test_a_long_ledger_is_paged_within_the_rate_limit(start_server, client, monkeypatch):
    monkeypatch.setattr("tokenflip_widget.plain_client.PAGE", 100)
    filling = start_server("--rate-limit", "0")
    dm = client(filling.create_table())
    seat_party(dm)
    while dm.seq < 500:
        dm.award("Ana", "bond")
    filling.stop()
    server = start_server("--rate-limit", "2")
    reader = client(server.relink(dm.link.url))
    assert [entry.seq for entry in reader.history()] == list(range(1, 501))
    with urlopen(f"{server.url}/metrics") as metrics:
        assert re.search(rb'refusals_total{code="rate_limited"} [1-9]', metrics.read())


def test_a_condition_may_ask_the_server(evening):
    assert evening.wait_for(lambda table: evening.history(limit=1))
    assert not evening.wait_for(lambda table: not evening.ping(), timeout=0.1)


def test_a_command_waits_out_a_restart_but_not_for_ever(start_server, client):
    server = start_server()
    dm = client(server.create_table())
    seat_party(dm)
    server.kill()
    eventually(lambda: dm.connection.state == "reconnecting")
    dm.connection.timeout = 0.3
    with pytest.raises(Unreachable, match="cannot be reached"):
        dm.award("Chidi", "bond", "detriment")
    dm.connection.timeout = 60
    with ThreadPoolExecutor() as pool:
        call = pool.submit(dm.award, "Chidi", "bond")
        server.start()
        call.result()
    assert inspiration(dm) == 1


def test_threads_share_a_client_and_wait_out_the_rate_limit(start_server, client, wire):
    link = start_server("--rate-limit", "20").create_table()
    dm = client(link)
    seat_party(dm)
    dm.configure(level_cap=False)
    with ThreadPoolExecutor(4) as pool:
        entries = list(pool.map(lambda _: dm.award("Chidi", "bond"), range(60)))
    assert len({entry.seq for entry in entries}) == inspiration(dm) == 60
    assert all(dm.history(limit=1) == [max(entries, key=lambda entry: entry.seq)] for _ in range(30))
    assert dm.view == wire(link).view


@pytest.mark.parametrize("story", ["x" * 100_000, object(), "\ud800"], ids=["huge", "object", "surrogate"])
def test_what_cannot_be_sent_is_refused_and_the_client_goes_on(evening, story):
    with pytest.raises(Refused) as raised:
        evening.award("Chidi", "bond", story=story)
    assert raised.value.code == "invalid"
    evening.award("Chidi", "bond")
    assert inspiration(evening) == 1


def test_a_frame_that_the_server_would_hang_up_on_is_never_sent(evening, client, relay):
    assert connection.LARGEST_SENT == FRAME_BYTES
    remote = client(relay.relink(evening.link.url))
    relay.upstream.clear()
    with pytest.raises(Refused, match="the limit is 65,536"):
        remote.award("Chidi", "bond", story="é" * (FRAME_BYTES // 2))
    relay.upstream.set()


def test_a_revoked_client_stops_and_says_why(evening, client):
    ana = client(evening.invite("Ana"))
    evening.revoke("Ana")
    assert not ana.wait_for(lambda table: False)
    with pytest.raises(BadLink, match="revoked"):
        ana.claim("bond")


def test_a_closed_client_says_so(dm):
    dm.close()
    with pytest.raises(Unreachable, match="closed"):
        dm.ping()
