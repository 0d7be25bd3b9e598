"""Always in sight: the table's name, the connection, the session and the pools."""

import ipywidgets

from tokenflip_rules import Pool, Table

from .controls import Button, Desk, Drawer, Form, Note, order
from .fields import Field, Number
from .parts import Group, Markup, Part, Rows, Text, chip, html, tag

STATES = {"live": "Live", "reconnecting": "Reconnecting", "closed": "Disconnected"}


class Tokens(Text):
    """Both pools. Tokens that have just changed sides are drawn flipping."""

    def __init__(self) -> None:
        super().__init__("pool")
        self.pool: Pool | None = None

    def show(self, table: Table) -> None:
        self.hide(not (table.settings.pool and table.session.open))
        if table.pool != self.pool:
            was, self.pool = self.pool or table.pool, table.pool
            self.content = tag(
                "div",
                "sides",
                _side("Players", table.pool.players, was.players),
                _side("DM", table.pool.dm, was.dm),
                role="img",
                aria_label=f"Players {table.pool.players}, DM {table.pool.dm}",
            )
            super().show(table)


def _side(name: str, held: int, had: int) -> Markup:
    tokens = (tag("span", "token flipping" if place >= had else "token") for place in range(held))
    count = tag("div", "count", tag("b", "", held), name)
    return tag("div", f"side {name.lower()}", count, tag("div", "tokens", *tokens))


def header(desk: Desk, tokens: Tokens) -> Part:
    connection = desk.client.connection

    def title(table: Table) -> Markup:
        number = table.session.number
        session = (
            f"Session {number}" if table.session.open else "Between sessions" if number else "No session yet"
        )
        state = chip(STATES[connection.state], f"state {connection.state}")
        return html(tag("span", "name", table.name), tag("span", "quiet", session), state)

    def trouble(table: Table) -> Markup | None:
        return None if connection.state == "live" else tag("div", "refusal", str(connection.problem))

    def latest(table: Table) -> str | None:
        return next((entry.text for entry in reversed(connection.snapshot.recent)), None)

    session = Drawer(desk, "Session", lambda: _running(desk))
    return Group(
        "column header",
        Group(
            "", Text("title grow", title), Group("", session.handle, when=lambda table: table.session.open)
        ),
        Text("note", trouble),
        Group("column", session, when=lambda table: table.session.open),
        _starting(desk),
        tokens,
        Text("latest", latest),
    )


def _running(desk: Desk) -> list[Part]:
    note = Note()
    differences = {"players": Number("Players", hint="+1"), "dm": Number("DM", hint="-1")}
    correction = Form(desk, "Correct the pool", {"op": "adjust_pool"}, differences, css="")
    ending = order(desk, "End session", {"op": "end_session"}, note, css="danger")
    return [Group("level", Group("grow", correction, when=lambda table: table.settings.pool), ending, note)]


def _starting(desk: Desk) -> Part:
    here: dict[str, Field] = {}

    def toggle(key: str) -> Part:
        here[key] = Attendance(key)
        return here[key]

    def start() -> None:
        table = desk.client.table
        present = [key for key in table.players if key not in here or here[key].read(table)]
        desk.client.start_session(present, tokens=tokens.read(table))
        for field in (tokens, *here.values()):
            field.reset()

    tokens, note = Number("Tokens", hint="1 each"), Note()
    return Group(
        "form start",
        Group(
            "column grow",
            Text(
                "label",
                lambda table: "Who is here?" if table.players else "Seat your players below, then start.",
            ),
            Rows("", lambda table: table.players, toggle),
        ),
        tokens,
        Button(desk, lambda table: f"Start session {table.session.number + 1}", start, note, css="primary"),
        note,
        when=lambda table: not table.session.open,
    )


class Attendance(Field):
    def __init__(self, key: str) -> None:
        super().__init__(ipywidgets.ToggleButton, "button here", follows=True)
        self.key = key

    def show(self, table: Table) -> None:
        super().show(table)
        self.widget.description = table.players[self.key].name
