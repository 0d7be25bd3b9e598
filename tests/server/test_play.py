"""Playing over real sockets."""

import json

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.processes import Redis
from tests.support.wire import Wire, socket_url
from tokenflip_server.campaign import IDS_REMEMBERED, SNAPSHOT_EVERY


@pytest.fixture
def dm(wire, dm_link):
    dm = wire(dm_link)
    dm.seat("Ana", "Ben")
    dm.do("start_session")
    return dm


def closing(link, first_frame):
    with connect(socket_url(link), proxy=None) as socket:
        socket.send(first_frame)
        with pytest.raises(ConnectionClosed) as closed:
            socket.recv(30)
    return closed.value.rcvd


def test_a_boost_reaches_every_seat_through_another_process(dm, wire, second_server):
    ana = wire(dm.invite("ana"))
    viewer = wire(second_server.relink(dm.invite()))
    ana.do("report_roll", roll="r", kind="attack", d20s=[9], modifier=4, target=18)
    update = ana.do("boost", roll="r")

    (die,) = ana.view["rolls"]["r"]["boosts"]
    assert 1 <= die <= 6
    assert ana.view["rolls"]["r"]["total"] == 13 + die
    assert ana.view["pool"] == {"players": 0, "dm": 2}
    assert viewer.reach(update["seq"]) == ana.view
    assert dm.reach(update["seq"])["rolls"]["r"]["target"] == 18
    assert "target" not in json.dumps(ana.frames + viewer.frames)
    for seat in (dm, ana, viewer):
        assert wire(seat.link).view == seat.view


def test_of_two_boosts_on_the_last_token_one_is_refused(dm, wire, second_server):
    ana, ben = wire(dm.invite("ana")), wire(second_server.relink(dm.invite("ben")))
    for round in range(20):
        for player in (ana, ben):
            player.do("report_roll", roll=f"{player.key}-{round}", kind="check", d20s=[5])
        for player in (ana, ben):
            boost = {"op": "boost", "roll": f"{player.key}-{round}"}
            player.send(type="command", id=f"{player.key}-{round}", seen=player.seq, command=boost)
        answers = [player.answer(f"{player.key}-{round}") for player in (ana, ben)]

        refusal, _ = answers = sorted(answers, key=lambda answer: answer["type"])
        assert [answer["type"] for answer in answers] == ["refused", "update"]
        assert refusal["code"] == "not_enough"
        assert "the players hold 0" in refusal["message"]
        assert dm.refresh()["pool"] == {"players": 0, "dm": 2}
        dm.do("adjust_pool", players=1, dm=-1)


@pytest.mark.parametrize("store", ["redis", "sqlite"])
def test_after_kill_9_all_is_there_and_a_resend_is_free(store, start_server, tmp_path, wire):
    with Redis(tmp_path / "redis") as redis:
        server = start_server("--rate-limit", 0, store=redis.flags if store == "redis" else None)
        dm = wire(server.create_table())
        dm.do("start_session", tokens=8)
        for number in range(150):  # Past a snapshot.
            dm.do("set_npc", npc=f"n{number}", name="Guard", tier=1, reaction="hostile")
        frame = {"id": "once", "seen": dm.seq, "command": {"op": "plan", "item": "Rope", "npc": "Hob"}}
        paid = dm.ask("command", **frame)

        server.kill()
        redis.kill()
        redis.start()
        server.start()

        again = wire(dm.link)
        assert (again.seq, again.view) == (dm.seq, dm.view)
        assert again.ask("command", **frame) == {"type": "duplicate", "id": "once", "seq": paid["seq"]}
        assert again.refresh()["pool"] == {"players": 5, "dm": 3}


def test_a_command_sent_twice_at_once_is_stored_once(dm):
    frame = {"id": "twice", "seen": dm.seq, "command": {"op": "adjust_pool", "dm": 1}}
    dm.send(type="command", **frame)
    dm.send(type="command", **frame)
    assert [dm.answer("twice")["type"] for _ in range(2)] == ["update", "duplicate"]
    assert dm.refresh()["pool"]["dm"] == 2


def test_ids_belong_to_their_seat(dm, wire):
    ana = wire(dm.invite("ana"))
    dm.ask("command", id="1", seen=dm.seq, command={"op": "adjust_pool", "dm": 1})
    ana.reach(dm.seq)
    answer = ana.ask("command", id="1", seen=ana.seq, command={"op": "claim", "reason": "bond"})
    assert (answer["type"], answer["entry"]["by"]) == ("update", "ana")


def test_a_resend_is_a_duplicate_until_it_is_stale(start_server, wire):
    dm = wire(start_server("--rate-limit", 0).create_table())
    frame = {"id": "old", "seen": dm.seq, "command": {"op": "start_session"}}
    dm.ask("command", **frame)
    for _ in range(IDS_REMEMBERED - 1):
        dm.do("set_npc", npc="n", name="Guard", tier=1, reaction="hostile")
    assert dm.ask("command", **frame)["type"] == "duplicate"
    for _ in range(SNAPSHOT_EVERY):
        dm.do("set_npc", npc="n", name="Guard", tier=1, reaction="hostile")
    assert dm.ask("command", **frame)["code"] == "stale"


def test_undo_reads_the_ledger_through_any_process(dm, wire, second_server):
    award = dm.do("award", player="ana", reason="flaw")["seq"]
    other = wire(second_server.relink(dm.link))
    assert "undoes entry" in other.ask("quote", command={"op": "undo", "entry": award})["text"]
    assert other.do("undo", entry=award)["entry"]["undoes"] == award
    assert dm.attempt("undo", entry=award)["code"] == "no_effect"
    assert dm.view["players"]["ana"]["inspiration"] == 0


def test_an_undo_may_follow_its_entry_without_waiting(dm):
    seq = dm.seq
    dm.send(type="command", id="a", seen=seq, command={"op": "adjust_pool", "dm": 3})
    dm.send(type="command", id="b", seen=seq, command={"op": "undo", "entry": seq + 1})
    assert dm.answer("b")["type"] == "update"
    assert dm.view["pool"] == {"players": 1, "dm": 1}


def test_history_and_missed_entries_are_what_the_seat_was_told(dm, wire):
    ben = wire(dm.invite("ben"))
    since = ben.seq
    dm.do("report_roll", as_="ana", roll="r", kind="check", visibility="private", label="Sneaking off")
    dm.do("award", player="ben", reason="table")
    ben.reach(dm.seq)
    told = [frame["entry"] for frame in ben.frames if frame["type"] == "update"]

    assert [entry["op"] for entry in told] == ["hidden", "award"]
    assert wire(ben.link, since=since).welcome["missed"] == told
    assert ben.ask("history", after=since)["entries"] == told
    assert ben.ask("history", limit=1)["entries"] == told[-1:]
    assert [entry["seq"] for entry in ben.ask("history", before=4, limit=2)["entries"]] == [2, 3]
    assert ben.ask("history", before=1)["entries"] == []
    assert "Sneaking" not in json.dumps(ben.frames)


def test_quotes_and_offers_change_nothing(dm):
    dm.do("report_roll", roll="r", kind="check", d20s=[10], target=14)
    seq = dm.seq
    quoted = dm.ask("quote", command={"op": "boost", "roll": "r"})
    assert (quoted["cost"], quoted["odds"][0]["exact"]) == (1, "1/2")
    assert [offer["label"] for offer in dm.ask("offers", roll="r")["offers"]] == ["Boost +1d6", "Advantage"]
    upcoming = dm.ask("offers", upcoming={"kind": "attack"}, **{"as": "ana"})["offers"]
    assert upcoming[0]["command"] == {"op": "boost", "as": "ana"}
    assert dm.ask("offers")["code"] == "invalid"
    assert dm.seq == seq


def test_a_paired_browser_takes_its_seat_and_a_copied_code_takes_none(dm, wire):
    secret = "a-secret-that-never-travels"
    with connect(socket_url(dm.link), proxy=None) as socket:
        socket.send(json.dumps({"type": "pair", "key": secret}))
        code = json.loads(socket.recv(30))["code"]
    dm.ask("register", player="ben", code=code)  # Ben copied it from Ana.
    dm.ask("register", player="ana", code=code)
    seq = dm.seq
    assert dm.ask("register", player="ana", code=code)["type"] == "done"
    assert dm.seq == seq

    page = dm.link.partition("#")[0]
    assert wire(f"{page}#{secret}", player="ana").welcome["you"] == {"role": "player", "player": "ana"}
    with pytest.raises(ConnectionClosed, match="4401"):
        Wire(f"{page}#{code}", player="ana")


@pytest.mark.parametrize("table", [None, "nowhere", "..%2F:*"])
def test_a_wrong_key_and_an_unknown_table_close_alike(dm_link, server, table):
    link = f"{server.url}/t/{table}" if table else dm_link
    close = closing(link, json.dumps({"type": "hello", "protocol": 1, "key": "wrong"}))
    assert close.code == 4401
    assert "opens no seat" in close.reason


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        ("hi", "not valid JSON"),
        ('{"type":"ping"}', "hello"),
        ('{"type":"hello","protocol":2,"key":""}', "protocol 1"),
    ],
)
def test_a_bad_first_frame_closes_with_its_cause(dm_link, frame, cause):
    close = closing(dm_link, frame)
    assert close.code == 4400
    assert cause in close.reason


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        ("{", "not valid JSON"),
        ("[" * 50_000, "nested too deeply"),
        ("[]", "expected `object`"),
        ('{"type":"shout","id":"x"}', "'shout' is not a choice for `type`"),
        ('{"type":"command","id":"x","command":{"op":"end_session"}}', "`seen`"),
        ('{"type":"command","id":"x","seen":1,"command":{"op":"boost","tokens":0}}', "“tokens”"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_frame_is_refused_with_its_cause(dm, frame, cause):
    before = dm.view
    dm.socket.send(frame)
    refusal = dm.receive()
    assert (refusal["code"], refusal.get("id")) == ("invalid", "x" if '"x"' in frame else None)
    assert cause in refusal["message"]
    assert dm.refresh() == before


def test_without_redis_a_command_is_refused_and_play_resumes_after(start_server, tmp_path, wire):
    with Redis(tmp_path / "redis") as redis:
        dm = wire(start_server(store=redis.flags).create_table())
        redis.kill()
        refusal = dm.attempt("start_session")
        assert refusal["code"] == "unavailable"
        assert "cannot reach Redis" in refusal["message"]
        with pytest.raises(ConnectionClosed, match=r"1013.*cannot reach Redis"):
            Wire(dm.link)
        redis.start()
        assert dm.do("start_session")["seq"] == 2
