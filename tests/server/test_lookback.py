"""Recaps, searches and spreadsheets, as a seat asks a real server for them."""

import csv
import io
import json
import shutil
import urllib.request
from pathlib import Path
from urllib.error import HTTPError

import pytest

FORMAT_1 = Path(__file__).parents[1] / "hosting" / "format-1"


@pytest.fixture
def dm(wire, dm_link):
    client = wire(dm_link)
    client.seat("Ana", "Ben")
    return client


def texts(answer):
    return [one["entry"]["text"] for one in answer["found"]]


def sheet(link, query=""):
    page, _, key = link.partition("#")
    request = urllib.request.Request(f"{page}/ledger.csv{query}", headers={"Authorization": f"Bearer {key}"})
    with urllib.request.urlopen(request, timeout=60) as response:
        return list(csv.DictReader(io.StringIO(response.read().decode("utf-8-sig"), newline="")))


def test_each_session_is_found_whole_though_starts_were_undone(dm):
    for session in range(1, 5):
        dm.do("start_session")
        dm.do("award", player="ana", reason="bond", story=f"Early in {session}")
        ended = dm.do("end_session")["seq"]
        for _ in range(session):
            dm.do("undo", entry=dm.do("start_session")["seq"])
        dm.do("undo", entry=ended)
        dm.do("award", player="ben", reason="bond", story=f"Late in {session}")
        dm.do("end_session")
    for session in range(1, 5):
        recap = dm.ask("recap", session=session)["recap"]
        (awards,) = recap["sections"]
        assert [deed["story"] for deed in awards["deeds"]] == [f"Early in {session}", f"Late in {session}"]
        found = dm.ask("search", session=session, subject="story")["found"]
        assert [one["entry"]["story"] for one in found] == [f"Late in {session}", f"Early in {session}"]
    assert dm.ask("recap", campaign=True)["markdown"].count("Late in") == 4
    assert {row["session"] for row in sheet(dm.link, "?session=2")} == {"2"}


def test_a_page_is_full_however_many_secrets_lie_between_and_knows_what_came_later(dm, wire):
    dm.do("start_session", tokens=6)
    rope = dm.do("plan", item="A rope", npc="Tam", as_="ana")["seq"]
    mistake = dm.do("award", player="ben", reason="bond")["seq"]
    for number in range(80):
        dm.do("report_roll", roll=f"r{number}", kind="check", visibility="blind", label="Treachery")
    story = dm.do("add_story", entry=rope, story="From a pedlar.")["seq"]
    dm.do("undo", entry=mistake)
    ana = wire(dm.invite("ana"))

    latest = ana.ask("search", limit=3)
    assert ([one["entry"]["seq"] for one in latest["found"]], latest["more"]) == (
        [story + 1, story, mistake],
        True,
    )
    award, plan = ana.ask("search", before=mistake + 1, limit=2)["found"]
    assert (award["undone"], plan["stories"]) == (True, {str(story): "From a pedlar."})
    assert "A rope" in texts(ana.ask("search", words="PEDLAR", subject="spends"))[0]
    assert (
        texts(ana.ask("search", words="rope", after=story))
        == texts(ana.ask("search", words="treachery"))
        == []
    )
    assert len(texts(dm.ask("search", words="treachery"))) == 25

    assert "Treachery" in str(sheet(dm.link))
    assert "Treachery" not in str(sheet(dm.invite("ana")))
    (row,) = (row for row in sheet(dm.link) if row["seq"] == str(rope))
    assert (row["player"], row["tokens"], row["story"]) == ("Ana", "1", "From a pedlar.")


def test_a_campaign_stored_in_format_1_adds_up_and_keeps_its_secrets(start_server, wire, tmp_path):
    shutil.copytree(FORMAT_1, tmp_path / "data")
    expected = json.loads((FORMAT_1 / "expected.json").read_text("utf-8"))
    dm = wire(f"{start_server().url}/t/{expected['table']}#{expected['seats']['dm']['key']}")
    rows, viewed = sheet(dm.link), sheet(dm.invite())
    for seat, player in dm.view["players"].items():
        assert sum(int(row["inspiration"]) for row in rows if row["seat"] == seat) == player["inspiration"]
    assert all(row["player"] != row["seat"] for row in rows if row["seat"])
    secrets = {row["text"] for row in rows} - {row["text"] for row in viewed}
    told = dm.ask("recap", campaign=True)["recap"]["sections"]
    deeds = [deed["text"] for section in told for deed in section["deeds"]]
    assert secrets
    assert len(deeds) > 10
    assert not [deed for deed in deeds if deed.endswith(tuple(secrets))]


def test_a_recap_is_dated_where_its_reader_is(dm):
    dm.do("start_session")
    days = {dm.ask("recap", utc_offset=offset)["recap"]["summary"] for offset in (-720, 720)}
    assert len(days) == 2


def test_what_cannot_be_looked_up_is_explained(dm):
    assert dm.ask("recap")["code"] == "no_session"
    dm.do("start_session")
    for frame in ("recap", "search"):
        assert dm.ask(frame, session=7)["message"] == "This table has no session 7. Its latest is 1."
    assert "not both" in dm.ask("recap", session=1, campaign=True)["message"]
    assert "story" in dm.ask("search", subject="gossip")["message"]
    for query, status in (("?session=all", 400), ("?session=7", 404)):
        with pytest.raises(HTTPError) as raised:
            sheet(dm.link, query)
        with raised.value:
            assert raised.value.code == status
