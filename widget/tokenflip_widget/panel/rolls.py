"""The Rolls tab: open rolls with their spends and odds, earlier rolls, and rolls made at the real table."""

from itertools import islice

from tokenflip_rules import Roll, Table

from ..names import spoken
from .controls import Button, Desk, Drawer, Form, Note, Order, aside
from .fields import Flag, Number
from .parts import FromTable, Group, Markup, Part, Rows, Text, chip, tag
from .reporting import reporting
from .spends import Spends

MOST_SHOWN = 4
MOST_LISTED = 50


def open_rolls(desk: Desk, table: Table) -> list[str]:
    """Newest first."""
    now = desk.client.connection.now()
    return [key for key, roll in reversed(table.rolls.items()) if roll.open_at(now)]


def rolls(desk: Desk) -> Part:
    picked: list[str] = []

    def shown(table: Table) -> list[str]:
        pinned = [key for key in picked if key in table.rolls]
        return pinned + [key for key in open_rolls(desk, table)[:MOST_SHOWN] if key not in pinned]

    def earlier(table: Table) -> list[str]:
        in_sight = shown(table)
        return list(islice((key for key in reversed(table.rolls) if key not in in_sight), MOST_LISTED))

    def line(key: str) -> Part:
        def pick() -> None:
            picked[:] = [key]
            older.handle.widget.value = False

        return Group(
            "line", Text("grow", lambda table: _summary(desk, table, key)), Button(desk, "Show", pick, note)
        )

    note = Note()
    making = Drawer(desk, "Make a roll", lambda: [reporting(desk)])
    older = Drawer(desk, "Earlier rolls", lambda: [Rows("column lines", earlier, line)])
    return Group(
        "column",
        Group(
            "",
            making.handle,
            older.handle,
            Button(desk, "Only the latest", picked.clear, note, when=lambda t: picked),
            note,
        ),
        making,
        older,
        aside("No roll is open. Rolls from Foundry and the table page arrive here.", lambda t: not shown(t)),
        Cards(desk, shown),
    )


class Cards(Rows[str]):
    """A card is some twenty widgets, too slow to make while the DM waits, so one is made ahead in a lull."""

    def __init__(self, desk: Desk, shown: FromTable[list[str]]) -> None:
        super().__init__("column", shown, self._deal, exists=lambda table: table.rolls)
        self.desk = desk
        self.spare: Card | None = None
        self.drawn = desk.table

    def show(self, table: Table) -> None:
        super().show(table)
        if table is self.drawn:
            self.spare = self.spare or Card(self.desk)
        self.drawn = table

    def close(self) -> None:
        super().close()
        if self.spare:
            self.spare.close()

    def _deal(self, key: str) -> Part:
        card, self.spare = self.spare or Card(self.desk), None
        card.key = key
        return card


class Card(Group):
    """It serves one roll only, so that a click which waited behind a busy cell cannot land on another."""

    key: str

    def __init__(self, desk: Desk) -> None:
        def is_open(table: Table) -> bool:
            return table.rolls[self.key].open_at(desk.client.connection.now())

        def targeting(typed: Order) -> Order:
            return {"op": "set_target", "roll": self.key, **typed}

        def takes_target(table: Table) -> bool:
            return desk.allows(table, targeting({"target": 0}))

        note, client = Note(), desk.client
        target = {
            "target": Number("Target", lambda table: table.rolls[self.key].target, required=True),
            "target_visible": Flag("Players see it", lambda table: table.rolls[self.key].target_visible),
        }
        super().__init__(
            "column card",
            Group(
                "level",
                Text("grow", lambda table: _summary(desk, table, self.key)),
                Form(desk, "Set", targeting, target, css="", when=takes_target),
                Button(desk, "Resolve", lambda: client.resolve_roll(self.key), note, when=is_open),
                Button(
                    desk, "Reopen", lambda: client.reopen_roll(self.key), note, when=lambda t: not is_open(t)
                ),
            ),
            Spends(desk, lambda: self.key, note, when=is_open),
            note,
        )


def _summary(desk: Desk, table: Table, key: str) -> Markup:
    roll = table.rolls[key]
    roller = table.players[roll.player].character.name if roll.player else "The DM"
    marks = {
        roll.visibility: roll.visibility != "public",
        "advantage": roll.advantage,
        "disadvantage": roll.disadvantage,
        "burdened": roll.burdened,
        "closed": not roll.open_at(desk.client.connection.now()),
    }
    return tag(
        "div",
        "roll",
        tag("span", "total", roll.total),
        tag(
            "div",
            "",
            tag("b", "", roller),
            tag("span", "quiet", " · ".join(filter(None, (spoken(roll.kind), roll.label or roll.skill)))),
            tag(
                "div",
                "",
                *(
                    tag("span", "die" if place == roll.kept else "die dropped", die)
                    for place, die in enumerate(roll.d20s)
                ),
                f" {roll.modifier:+} " if roll.modifier else None,
                *(tag("span", "die boost", f"+{die}") for die in roll.boosts),
                _verdict(roll),
                *(chip(mark) for mark, applies in marks.items() if applies),
            ),
            *(tag("div", "unmet", reason) for reason in roll.unpaid),
        ),
    )


def _verdict(roll: Roll) -> Markup | None:
    if roll.critical or roll.fumble:
        return chip("critical hit", "good") if roll.critical else chip("natural 1", "bad")
    if roll.success is None:
        return None
    return chip("success", "good") if roll.success else chip("failure", "bad")
