"""Changing a table's settings and prices."""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec import to_builtins

from .. import inspiration, prices
from ..command import Command
from ..patches import difference, merge
from ..phrases import count, listing
from ..reading import choose, read
from ..refusal import Refusal
from ..table import Settings
from ..turn import Turn


class Configure(Command, tag="configure"):
    settings: dict[str, bool | int | dict[str, int]]

    def play(self, turn: Turn) -> str:
        was = merge({"prices": prices.DEFAULTS}, to_builtins(turn.table.settings))
        asked = _named(self.settings, was, "a setting")
        if isinstance(asked.get("prices"), dict):
            asked["prices"] = _named(asked["prices"], prices.DEFAULTS, "a price")
        settings = read(merge(was, asked), Settings)

        news = difference(was, to_builtins(settings))
        if not news:
            raise Refusal("no_effect", "Those are the settings already. Name one to change.")
        turn.change(settings=settings)
        told = [f"sets the “{name}” price to {price}" for name, price in news.pop("prices", {}).items()]
        told += [_spoken(name, value) for name, value in news.items()]
        text = f"The DM {listing(told).replace('_', ' ')}."
        for key, player in turn.table.players.items():
            if inspiration.over_cap(turn.table, player):
                text += inspiration.gain(turn, self.op, key, player)
        return text


def _named(typed: Mapping[str, Any], names: Collection[str], noun: str) -> dict[str, Any]:
    return {choose(name, names, noun): value for name, value in typed.items()}


def _spoken(name: str, value: int) -> str:
    if isinstance(value, bool):
        return f"turns “{name}” {'on' if value else 'off'}"
    return f"sets “{name}” to {count(value, 'second')}"
