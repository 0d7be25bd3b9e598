"""The table that a playtest is played at."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

from tokenflip_rules import DM, Refusal, Table, decide, new_table, parse


def laid(
    players: int, level: int, settings: Iterable[Mapping[str, Any]], spends: Mapping[str, Mapping[str, Any]]
) -> Table:
    table, hero = new_table("Playtest"), {"name": "A hero", "level": level}
    for command in chain(
        ({"op": "configure", "settings": dict(some)} for some in settings),
        ({"op": "set_spend", "spend": key, **spend} for key, spend in spends.items()),
        (
            {"op": "seat_player", "player": f"p{n}", "name": f"Player {n}", "character": hero}
            for n in range(players)
        ),
    ):
        try:
            table = _given(table, command)
        except Refusal as refusal:
            if refusal.code != "no_effect":
                raise
    return table


def deal(table: Table, tokens: int | None) -> Table:
    return _given(table, {"op": "start_session", "tokens": tokens})


def _given(table: Table, command: Mapping[str, Any]) -> Table:
    return decide(table, DM, parse(command), 0, lambda faces: 1)[0]
