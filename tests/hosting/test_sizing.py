"""Measures the manual's bytes an entry. With `-s`, it prints them."""

import re

import pytest

from tests.hosting.tools import ROOT, do_all, export, new_table, run

STORY = "She swings from the chandelier, just as her old fencing master taught her never to do."
PLAYERS = [f"{number}vQ3xKp8LmTz4RbN" for number in range(5)]  # As long as Foundry's ids.


def a_round(number):
    """Ten rolls, each resolved and two boosted, and an award."""
    for turn, player in enumerate(PLAYERS + [None] * 5):
        who = {"as": player, "roll": f"{number * 10 + turn:016}"}
        yield {
            "op": "report_roll",
            "kind": "attack",
            "label": "Longsword",
            "modifier": 5,
            "target": 25,
            "d20s": [9],
        } | who
        if turn % 5 == 0:
            yield {"op": "boost", "story": STORY} | who
        yield {"op": "resolve_roll"} | who
    yield {"op": "award", "player": PLAYERS[number % 5], "reason": "bond", "story": STORY}


def test_the_manuals_bytes_an_entry_are_within_a_fifth(own_redis, redis_client, start_server, sqlite, wire):
    server = start_server("--rate-limit", 0, store=own_redis.flags)
    dm = wire(new_table(server))
    for player in PLAYERS:
        dm.do("seat_player", player=player, name="Robin", character={"name": "Vex'ahlia", "level": 8})
    dm.do("start_session")
    for number in range(100):
        for command in a_round(number):
            do_all(dm, [command])

    def on_disk(folder):
        return sum(path.stat().st_size for path in folder.iterdir())

    saved = export(dm.link, server.store)
    run("table", "import", "-", *sqlite, input=saved)
    measured = {
        "Redis, memory": sum(redis_client.memory_usage(key, samples=0) for key in redis_client.scan_iter()),
        "Redis, log on disk": on_disk(own_redis.log.parent / "appendonlydir"),
        "SQLite": on_disk(sqlite[1]),
        "Export": len(saved),
    }
    measured = {where: round(size / dm.seq) for where, size in measured.items()}
    print(dm.seq, "entries:", measured)

    manual = (ROOT / "docs/hosting.md").read_text()
    stated = {
        where: int(re.search(rf"\| {where} \| ([\d,]+)", manual)[1].replace(",", "")) for where in measured
    }
    assert measured == pytest.approx(stated, rel=0.2)
