"""Try other prices on this table's rules, and apply them."""

import ipywidgets
from msgspec import to_builtins

from tokenflip_rules import Table
from tokenflip_rules.prices import PRICES

from ..plain_client import PlainClient
from ..playtest import HABITS, Comparison, Playtest, simulate
from .note import Note
from .price_grid import PriceGrid, split

SESSIONS = 300


class PlaytestTab(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, client: PlainClient) -> None:
        self._client = client
        self._compared: dict[str, int] = {}
        self.prices = PriceGrid(on_edit=self._forget)
        self.habit, self.dm_habit = _habits("The players are"), _habits("The DM is")
        self.compare = ipywidgets.Button(description="Compare", button_style="primary")
        self.apply = ipywidgets.Button(description="Apply to the table", disabled=True)
        self.note, self.report = Note(), ipywidgets.HTML().add_class("tokenflip-report")
        self.compare.on_click(self._play_both)
        self.apply.on_click(self._apply)
        controls = ipywidgets.HBox(
            [self.habit, self.dm_habit, self.compare, self.apply], layout={"flex_flow": "row wrap"}
        )
        super().__init__([self.prices, controls, self.note, self.report])
        self.refresh()
        self.note.say(
            "Change some prices, and compare them with the table's. That waits for any running cell."
        )

    def refresh(self) -> None:
        self.prices.follow(self._client.table)

    def _forget(self) -> None:
        self._compared, self.apply.disabled = {}, True

    def _play_both(self, _button: object) -> None:
        self.prices.follow(table := self._client.table)
        edits = self.prices.edits()
        with self.note.during(f"Playing {SESSIONS} sessions…"):
            now = self._play(table, {})
            self.report.value = Comparison(
                now, self._play(table, edits) if edits else now, ("Now", "Changed")
            ).html()
            self._compared, self.apply.disabled = edits, not edits
            self.note.say(f"Compared. {self.prices.in_words()}." if edits else "No price is changed yet.")

    def _play(self, table: Table, edits: dict[str, int]) -> Playtest:
        prices, own_prices = split(edits)
        spends = to_builtins(table.spends)
        levels = [player.character.level for player in table.players.values()] or [5] * 5
        return simulate(
            {name: price.at(table) for name, price in PRICES.items()} | prices,
            settings={name: value for name, value in to_builtins(table.settings).items() if name != "prices"},
            spends=spends | {key: spends[key] | {"price": price} for key, price in own_prices.items()},
            sessions=SESSIONS,
            players=len(levels),
            level=round(sum(levels) / len(levels)),
            habit=self.habit.value,
            dm_habit=self.dm_habit.value,
        )

    def _apply(self, _button: object) -> None:
        """Only what was compared and shown: a busy kernel may hear of a click before the last digit typed."""
        if not self._compared:
            return
        prices, own_prices = split(self._compared)
        self._forget()
        with self.note.during("Applying…"):
            entries = [self._client.configure(prices=prices)] if prices else []
            for key, spend in to_builtins(self._client.table.spends).items():
                if key in own_prices:
                    entries.append(self._client.set_spend(spend=key, **spend | {"price": own_prices[key]}))
            self.note.say(" ".join(entry.text for entry in entries))
        self.refresh()


def _habits(whose: str) -> ipywidgets.Dropdown:
    options = [(name.title(), name) for name in HABITS]
    return ipywidgets.Dropdown(
        description=whose, options=options, value="moderate", style={"description_width": "initial"}
    )
