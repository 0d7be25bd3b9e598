"""Try other prices on this table's rules, and apply them."""

from typing import Any

import ipywidgets
from msgspec import to_builtins

from tokenflip_rules.prices import PRICES

from ..plain_client import PlainClient
from ..playtest import HABITS, Comparison, simulate
from .note import Note

SESSIONS = 300
WIDE_LABEL = {"description_width": "15em"}


class PlaytestTab(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, client: PlainClient) -> None:
        self._client = client
        self._at_the_table: dict[str, int] = {}
        self._compared: dict[str, int] = {}
        self.prices = {
            name: ipywidgets.BoundedIntText(
                description=price.label, max=100, style=WIDE_LABEL, layout={"width": "21em"}
            )
            for name, price in PRICES.items()
        }
        habits = [(name.title(), name) for name in HABITS]
        self.habit = ipywidgets.Dropdown(description="The players are", options=habits, value="moderate")
        self.dm_habit = ipywidgets.Dropdown(description="The DM is", options=habits, value="moderate")
        self.compare = ipywidgets.Button(description="Compare", button_style="primary")
        self.apply = ipywidgets.Button(description="Apply to the table", disabled=True)
        self.note, self.report = Note(), ipywidgets.HTML().add_class("tokenflip-report")
        for field in self.prices.values():
            field.observe(self._forget, "value")
        for habit in (self.habit, self.dm_habit):
            habit.style.description_width = "initial"
        self.compare.on_click(self._play_both)
        self.apply.on_click(self._apply)
        grid = ipywidgets.GridBox(
            list(self.prices.values()), layout={"grid_template_columns": "repeat(auto-fill, 22em)"}
        )
        controls = ipywidgets.HBox(
            [self.habit, self.dm_habit, self.compare, self.apply], layout={"flex_flow": "row wrap"}
        )
        super().__init__([grid, controls, self.note, self.report])
        self.refresh()
        self.note.say("Change some prices, then compare them with the table's in imaginary sessions.")

    def refresh(self) -> None:
        """Follow the table's prices, but for those that the DM has changed here."""
        now = self._client.table.settings.prices
        for name, field in self.prices.items():
            if field.value == self._at_the_table.get(name, field.value):
                field.value = now[name]
        self._at_the_table = now

    def _forget(self, _change: dict[str, Any]) -> None:
        self._compared, self.apply.disabled = {}, True

    def _play_both(self, _button: object) -> None:
        self.refresh()
        changed = {
            name: field.value
            for name, field in self.prices.items()
            if field.value != self._at_the_table.get(name, field.value)
        }
        with self.note.during(f"Playing {SESSIONS} sessions…"):
            options = self._like_the_table()
            now = simulate(**options)
            both = Comparison(now, simulate(changed, **options) if changed else now, ("Now", "Changed"))
            self.report.value = both.html()
            self._compared, self.apply.disabled = changed, not changed
            self.note.say(self._in_words(changed) if changed else "No price is changed yet.")

    def _apply(self, _button: object) -> None:
        """Only what was compared and shown: a busy kernel may hear of a click before the last digit typed."""
        changed, self._compared, self.apply.disabled = self._compared, {}, True
        if changed:
            with self.note.during("Applying…"):
                self.note.say(self._client.configure(prices=changed).text)
                self.refresh()

    def _like_the_table(self) -> dict[str, Any]:
        table = self._client.table
        known = {name: table.settings.prices[name] for name in PRICES}
        rules = {
            "settings": to_builtins(table.settings) | {"prices": known},
            "spends": to_builtins(table.spends),
        }
        levels = [player.character.level for player in table.players.values()] or [5] * 5
        party = {"players": len(levels), "level": round(sum(levels) / len(levels))}
        habits = {"habit": self.habit.value, "dm_habit": self.dm_habit.value}
        return {"sessions": SESSIONS, **rules, **party, **habits}

    def _in_words(self, changed: dict[str, int]) -> str:
        told = (
            f"{self.prices[name].description} {self._at_the_table[name]} → {to}"
            for name, to in changed.items()
        )
        return f"Compared: {'; '.join(told)}."
