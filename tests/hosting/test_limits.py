"""Each limit is as the manual says, holds real play, and refuses the next one with its number."""

import re
from typing import get_args

import pytest

from tests.hosting.tools import GUARD, ROOT, do_all, new_table, send
from tokenflip_rules import limits as table_limits
from tokenflip_rules import values
from tokenflip_server import limits

TEXTS = ("Id", "Name", "Sentence", "Story", "Document")


def test_the_manual_states_every_limit():
    manual = (ROOT / "docs/limits.md").read_text()
    stated = {
        name: int(number.replace(",", "")) * {"KiB": 2**10, "Mi": 2**20, "MiB": 2**20}.get(unit, 1)
        for number, unit, name in re.findall(r"\| ([\d,]+) ?(\w*)[^|]* \| `(\w+)` \|", manual)
    }
    constants = {name: value for name, value in (vars(limits) | vars(table_limits)).items() if name.isupper()}
    lengths = {name: get_args(getattr(values, name))[1].max_length for name in TEXTS}
    assert stated == constants | lengths


@pytest.fixture
def dm(unthrottled, wire):
    dm = wire(new_table(unthrottled))
    dm.seat("Ana")
    free = dict.fromkeys(("plan", "boost", "mundane", "lasting", "alter_minimum"), 0)
    dm.do("configure", settings={"prices": free, "roll_window": 3600})
    dm.do("start_session", tokens=0)
    dm.do("report_roll", as_="ana", roll="r", kind="check")
    return dm


FILLING = {
    "PLAYERS": lambda n: {
        "op": "seat_player",
        "player": f"{n}",
        "name": "P",
        "character": {"name": "C", "level": 1},
    },
    "NPCS": lambda n: GUARD | {"npc": f"{n}"},
    "ITEMS": lambda n: {"op": "plan", "item": "Rope", "npc": "Hob"},
    "ALTERATIONS": lambda n: {"op": "alter_scene", "cause": "mundane", "effect": "lasting"},
    "TOKENS": lambda n: {"op": "adjust_pool", "dm": 1},
    "PROPOSALS_A_PLAYER": lambda n: {"op": "claim", "as": "ana", "reason": "bond"},
    "OPEN_ROLLS_A_SEAT": lambda n: {"op": "report_roll", "roll": f"{n}", "kind": "attack"},
    "SPENDS_A_ROLL": lambda n: {"op": "boost", "as": "ana", "roll": "r"},
}


@pytest.mark.parametrize("name", FILLING)
def test_a_table_fills_to_its_limit_and_no_further(name, dm):
    limit = getattr(table_limits, name)
    do_all(dm, map(FILLING[name], range(limit - (name == "PLAYERS"))))  # Ana is seated already.
    refusal = dm.answer(send(dm, FILLING[name](limit))["id"])
    assert refusal["code"] == "invalid"
    assert re.search(rf"limit is ({limit}|{limit:,}) ", refusal["message"])
    dm.do("end_session")


@pytest.mark.parametrize(("field", "limit"), [("player", 128), ("name", 200), ("story", 4000)])
def test_text_has_a_length_in_characters(field, limit, dm):
    character = {"name": "C", "level": 1}
    command = {"op": "seat_player", "player": "p", "name": "P", "character": character}
    if field == "story":
        command = {"op": "award", "player": "ana", "reason": "bond"}
    message = dm.attempt(**command | {field: "🐉" * (limit + 1)})["message"]
    assert f"“{field}”" in message
    assert str(limit) in message.replace(",", "")
    dm.do(**command | {field: "🐉" * limit})


def test_history_missed_entries_and_undo_have_a_reach(dm, wire):
    award = dm.do("award", player="ana", reason="bond")["seq"]
    do_all(dm, [GUARD] * table_limits.UNDO_REACH)
    assert len(wire(dm.link, since=0).welcome["missed"]) == limits.MISSED
    assert len(dm.ask("history", limit=limits.HISTORY_PAGE)["entries"]) == limits.HISTORY_PAGE
    assert str(limits.HISTORY_PAGE) in dm.ask("history", limit=limits.HISTORY_PAGE + 1)["message"]
    assert str(table_limits.UNDO_REACH) in dm.attempt("undo", entry=award - 1)["message"].replace(",", "")


def test_a_roll_has_a_limit_of_d20s(dm):
    refusal = dm.attempt("report_roll", roll="x", kind="check", d20s=[1] * (table_limits.D20S_A_ROLL + 1))
    assert refusal["message"] == f"“d20” takes at most {table_limits.D20S_A_ROLL}."


def test_a_seat_has_a_limit_of_keys_until_they_are_revoked(dm):
    for _ in range(limits.KEYS_A_SEAT):
        dm.invite("ana")
    assert f"{limits.KEYS_A_SEAT} keys a seat" in dm.ask("invite", player="ana")["message"]
    dm.ask("revoke", player="ana")
    assert dm.invite("ana")


def test_thirty_goblins_roll_at_once_under_the_default_rate(server, wire):
    dm = wire(new_table(server))
    dm.do("start_session")
    rolls = [{"op": "report_roll", "roll": f"goblin {number}", "kind": "attack"} for number in range(30)]
    for roll in rolls:
        dm.send(type="offers", id=roll["roll"], upcoming={"kind": "attack"})
    do_all(dm, rolls + [{"op": "resolve_roll", "roll": roll["roll"]} for roll in rolls])
    assert "refused" not in {frame["type"] for frame in dm.frames}


def test_the_rate_is_the_seats_over_all_its_sockets_and_spares_a_resend(start_server, wire):
    server = start_server("--rate-limit", 0.001)  # One command, and then none for the rest of the test.
    dm, other_table = wire(new_table(server)), wire(new_table(server))
    frame = send(dm, FILLING["PLAYERS"]("ana"))
    dm.answer(frame["id"])
    for socket in (dm, wire(dm.link)):
        refusal = socket.attempt("start_session")
        assert (refusal["code"], "0.001 a second" in refusal["message"]) == ("rate_limited", True)
    assert dm.ask(**frame)["type"] == "duplicate"
    wire(dm.invite("ana")).do("claim", reason="bond")
    other_table.do("start_session")


def test_a_long_read_of_the_ledger_counts_as_several_requests(dm, unthrottled, start_server, wire):
    do_all(dm, [GUARD] * limits.HISTORY_PAGE)
    reader = wire(start_server("--rate-limit", 1, store=unthrottled.store).relink(dm.link))
    reader.send(type="history", id="long", limit=limits.HISTORY_PAGE)
    assert reader.ask("ping")["code"] == "rate_limited"
