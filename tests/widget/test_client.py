import inspect
import json
import threading
from typing import get_args

import numpy
import pytest
from msgspec.structs import fields
from websockets.sync.client import ClientConnection
from websockets.sync.client import connect as open_socket

from tokenflip_rules import COMMANDS, Pool, Upcoming
from tokenflip_server.frames import Play, Request
from tokenflip_widget import BadLink, Client, Refused, Unreachable


@pytest.mark.parametrize("op", COMMANDS)
def test_each_command_has_a_method_that_takes_its_every_field(op):
    method, rule = getattr(Client, op), COMMANDS[op]
    wanted = {field.encode_name for field in fields(rule)} - {"as"} | ({"as_"} if rule.who != "dm" else set())
    assert wanted <= inspect.signature(method).parameters.keys()
    assert method.__doc__


@pytest.mark.parametrize(
    "frame", sorted(set(get_args(Request)) - {Play}, key=str), ids=lambda frame: frame.__name__
)
def test_each_question_has_a_method(frame):
    assert getattr(Client, frame.__struct_config__.tag).__doc__


def test_every_command_is_played_through_its_method(evening, wire):
    dm = evening
    dm.configure(spend_for_others=True, prices={"Succeed": 2})
    dm.adjust_pool(players=7, dm=3)
    dm.rename_player("Bob", "Robert")
    dm.set_character("Robert", "Thorin", 8)
    dm.follow_sheet("Pip", "sheet-1", "Pip", 7)
    dm.set_present("Dara", False)
    dm.adjust_inspiration("Chidi", 3)
    dm.give("Robert", 2, as_="Chidi")
    assert [player.inspiration for player in dm.table.players.values()] == [4, 4, 1, 1]

    plea = dm.report_roll(kind="check", d20s=2, skill="Persuasion", as_="Ana").roll
    dm.set_target(plea, 60, target_visible=True)
    dm.resolve_roll(plea, as_="Ana")
    dm.reopen_roll(plea)
    dm.boost(plea, 2, as_="Ana")
    dm.group_flashback(plea, 1, as_="Ana")
    dm.succeed(plea, as_="Ana")
    assert (len(dm.table.rolls[plea].boosts), dm.table.rolls[plea].success) == (2, True)
    dm.disadvantage(dm.report_roll(kind="attack", d20s=[15]).roll, as_="Chidi")
    assert dm.table.pool == Pool(6, 10)

    for settle in (
        dm.reject,
        lambda key: dm.withdraw(key, as_="Chidi"),
        lambda key: dm.approve(key, degree="detriment"),
    ):
        dm.claim("flaw", as_="Chidi")
        settle(*dm.table.proposals)
    assert dm.table.players["chidi"].inspiration == 3
    dm.alter_scene("supernatural", "lasting", as_="Ana")
    dm.approve(*dm.table.proposals, surcharge=2, burden="Robert, Pip", narration="The moon goes out.")
    dm.clear_burden("Robert")
    assert [player.burdens for player in dm.table.players.values()] == [0, 0, 1, 0]
    for key in dm.table.alterations:
        dm.end_alteration(key)
    dm.end_round(1)
    dm.remove_item("a grappling hook")
    dm.remove_npc("captain mira")
    dm.undo(dm.character_died("Ana", "Wren", by_trait=True))
    dm.remove_player("Dara")

    dm.rename_table("The Long Dark")
    dm.seat_party("Eli\tFinch\t3\t2")
    dm.seat_player(name="Fay", character="Fern", level=2, inspiration=1)
    dm.level_party()
    dm.set_personality(flaw="Greedy", as_="Fay")
    dm.bear_burden(as_="Chidi")
    dm.set_spend("Luck", "inspiration", 1, "add", "1d4", who="players", kinds="check, save")
    dm.add_story(dm.spend("luck", by_hand=True, as_="Eli"), "A four-leaf clover.", as_="Eli")
    dm.set_visibility(plea, "private")
    dm.lock_roll(plea, "The duke has left.")
    rules = dm.rules()
    dm.remove_spend("Luck")
    dm.use_preset(2024)
    assert [player.inspiration for player in dm.table.players.values()] == [1] * 5
    dm.load_rules(rules)
    assert (dm.table.spends["luck"].kinds, dm.table.personalities["fay"].flaw) == (
        ("check", "save"),
        "Greedy",
    )
    dm.end_session()

    assert (
        dm.table.items,
        [npc.name for npc in dm.table.npcs.values()],
        dm.table.players["ana"].character.name,
    ) == (
        {},
        ["Brother Oswin", "Old Tam"],
        "Lyra",
    )
    assert {entry.op for entry in dm.history()} >= COMMANDS.keys()
    assert dm.view == wire(dm.link.url).view


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rules_file_is_saved_and_loaded(evening, client, server, tmp_path, encoding):
    evening.set_spend("Présage", "tokens", 2, "story")
    path = evening.save_rules_file(tmp_path / "ours.ini")
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    other = client(server.create_table())
    other.load_rules_file(path)
    assert other.table.spends == evening.table.spends
    path.write_text(evening.rules(), "cp1252")
    with pytest.raises(Refused, match="not text in UTF-8"):
        other.load_rules_file(path)


def test_a_seat_asks_what_is_played_waiting_and_past(evening, client):
    ana = client(evening.invite("Ana"))
    assert "Good Planning" in [option.name for option in ana.guide().options]
    assert all(offer.command.by_hand for offer in ana.offers(by_hand=True))
    ana.flashback(name="The ferryman", reaction="hostile", to="indifferent")
    (waiting,) = ana.table.proposals
    assert ana.quote(proposal=waiting).cost == 1
    evening.approve(waiting, tier=2)
    (found,) = ana.search("FERRYMAN", "spends", player="Lyra")
    assert found.entry.flows[0].tokens == 2


def test_what_a_newer_server_adds_is_ignored(evening, client, monkeypatch):
    def newer(sent):
        if isinstance(sent, list):
            return [newer(item) for item in sent]
        if not isinstance(sent, dict):
            return sent
        is_a_record = sent.keys() & {"name", "text", "op", "open", "label", "type", "exact", "roll_window"}
        return {key: newer(value) for key, value in sent.items()} | ({"novel": 1} if is_a_record else {})

    receive, waiting = ClientConnection.recv, threading.local()

    def receive_newer(socket, *arguments):
        if text := vars(waiting).pop("text", None):
            return text
        frame = newer(json.loads(receive(socket, *arguments)))
        if frame["type"] == "welcome":
            frame["view"]["proposals"]["new"] = {"kind": "omen", "player": "ana"}
        for offer in frame.get("offers", ())[:1]:
            offer["command"]["op"] = "omen"
        waiting.text = json.dumps(frame)
        return '{"type": "weather"}'

    link = evening.invite("Ana")
    offered = client(link).offers(Upcoming("check"))
    monkeypatch.setattr(ClientConnection, "recv", receive_newer)
    ana = client(link)
    assert (ana.table.players, ana.table.proposals) == (evening.table.players, {})
    assert ana.view["settings"]["novel"] == 1
    assert ana.offers(Upcoming("check")) == offered[1:]
    assert ana.plan("A rope", "Tam").seq == ana.history(limit=1)[0].seq
    assert ana.quote({"op": "plan", "item": "A lamp", "npc": "Tam"}).cost == 1
    with pytest.raises(Refused, match="novel"):
        ana.send({"op": "plan", "item": "A lamp", "npc": "Tam", "novel": 1})


def test_values_are_read_as_people_type_them(evening):
    evening.flashback(" captain  MIRA ", " Intense (Positive) ", bond="comrade", as_=" lyra ")
    assert evening.table.npcs["mira"].toward["ana"].reaction == "intense_positive"
    evening.adjust_inspiration("ANA", numpy.int64(-1))
    assert evening.table.players["ana"].inspiration == 3


def test_an_unknown_or_ambiguous_value_lists_the_choices(evening):
    with pytest.raises(Refused, match="trait, ideal, bond, flaw or table"):
        evening.award("Ana", "courage")
    with pytest.raises(Refused, match="'ana', 'bob', 'chidi' or 'dara'") as raised:
        evening.award("Zed", "bond")
    assert raised.value.code == "not_found"
    evening.rename_player("bob", "Pip")
    with pytest.raises(Refused, match="'bob' or 'chidi'"):
        evening.award("Pip", "bond")


def test_quotes_and_offers_are_typed_and_an_offer_can_be_sent(evening, client):
    ana = client(evening.invite("Ana"))
    roll = ana.report_roll(d20s=[10], modifier=2, target=15, target_visible=True).roll
    quoted = ana.quote({"op": "boost", "roll": roll})
    assert (quoted.cost, quoted.currency, quoted.odds[0].exact) == (1, "tokens", "2/3")
    boost = evening.offers(roll, as_="Ana")[0]
    assert boost.odds == quoted.odds
    evening.send(boost.command)
    assert evening.table.pool == Pool(2, 4)

    declared = next(offer for offer in ana.offers(Upcoming("attack")) if offer.command.op == "advantage")
    roll = ana.report_roll(kind="attack", d20s=[3], declared=[declared.command]).roll
    assert ana.table.rolls[roll].advantage


def test_history_is_paged_in_either_direction(evening, monkeypatch):
    monkeypatch.setattr("tokenflip_widget.plain_client.PAGE", 4)
    last = evening.seq

    def seqs(**bounds):
        return [entry.seq for entry in evening.history(**bounds)]

    assert seqs() == list(range(1, last + 1))
    assert seqs(limit=6) == list(range(last - 5, last + 1))
    assert seqs(after=2, limit=5) == [3, 4, 5, 6, 7]
    assert seqs(before=8, limit=2) == [6, 7]
    assert seqs(after=3, before=10) == [4, 5, 6, 7, 8, 9]
    assert seqs(after=last) == seqs(before=1) == seqs(limit=0) == []


def test_one_link_or_all_read_only_links_can_be_ended(evening, client):
    first, second, viewer = evening.invite("Ana"), evening.invite("Ana"), evening.invite()
    assert client(viewer).seat == "viewer"
    evening.revoke(link=f" {first.url} ")
    evening.revoke()
    assert client(second).seat == "ana"
    for ended in (first, viewer):
        with pytest.raises(BadLink):
            client(ended)


def test_a_pairing_code_can_be_registered(evening, wire):
    key = "a-key-that-the-browser-made"
    with open_socket(evening.link.websocket) as socket:
        socket.send(json.dumps({"type": "pair", "key": key}))
        evening.register("Ana", f" {json.loads(socket.recv())['code']} ")
    assert wire(f"{evening.link.page}#{key}", player="ana").welcome["you"]["player"] == "ana"


def test_the_client_follows_its_own_rotation(evening, client):
    old, new = evening.link, evening.rotate()
    evening.award("Chidi", "bond")
    assert evening.link == new != old
    with pytest.raises(BadLink):
        client(old)


def test_a_rotation_ends_other_links_only_if_asked(evening, client):
    viewing = evening.invite()
    evening.rotate()
    assert client(viewing).seat == "viewer"
    evening.rotate(everyone=True)
    with pytest.raises(BadLink):
        client(viewing)


def test_an_export_is_saved_whole_or_not_at_all(start_server, client, tmp_path):
    server = start_server()
    dm = client(server.create_table("Éowyn's table"))
    (folder := tmp_path / "backups").mkdir()
    saved = dm.export(folder / "table.jsonl").read_text("utf-8")
    assert "Éowyn's table" in saved
    with pytest.raises(Refused, match="Only the DM"):
        client(dm.invite()).export(folder / "table.jsonl")
    server.kill()
    with pytest.raises(Unreachable):
        dm.export(folder / "table.jsonl")
    assert [path.read_text("utf-8") for path in folder.iterdir()] == [saved]
