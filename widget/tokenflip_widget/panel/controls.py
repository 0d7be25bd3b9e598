"""Parts that act. Each click names what it acts on, since it may wait behind a busy cell."""

import math
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import ipywidgets

from tokenflip_rules import DM, Quote, Refusal, Table, parse, quote
from tokenflip_rules.phrases import amount

from ..errors import Refused, TokenflipError
from .fields import Field
from .parts import FromTable, Group, Markup, Part, Text, at, chip, html, tag

if TYPE_CHECKING:
    from ..client import Client

Order = dict[str, Any]

DOUBLE_CLICK = 0.4


class Desk:
    """What every control shares: the client, and a way to have the panel redrawn."""

    def __init__(self, client: "Client", redraw: Callable[[], None]) -> None:
        self.client = client
        self.redraw = redraw
        self.table = client.table  # As it is being drawn, which the client's may be past by now.
        self.fleeting: dict[Note, float] = {}  # Notes to blank at a time, even if they are out of sight.

    def quote(self, table: Table, command: Order) -> Quote:
        """A dry run through the rules package, with no trip to the server."""
        try:
            return quote(table, DM, parse(command), self.client.connection.now())
        except Refusal as refusal:
            raise Refused(refusal.code, refusal.message) from None

    def allows(self, table: Table, command: Order) -> bool:
        try:
            self.quote(table, command)
        except Refused:
            return False
        return True


class Note(Text):
    """Where a control's refusal shows."""

    def __init__(self) -> None:
        super().__init__("note")

    def refuse(self, error: Exception) -> None:
        self.content = tag("div", "refusal", str(error), role="alert")


class Button(Part):
    """Runs `act`, and shows in `note` whatever stops it."""

    def __init__(
        self,
        desk: Desk,
        label: str | FromTable[str],
        act: Callable[[], object],
        note: Note,
        *,
        css: str = "",
        tip: str | None = None,
        when: object = True,
    ) -> None:
        super().__init__(
            ipywidgets.Button, f"button {css}", description="" if callable(label) else label, tooltip=tip
        )
        self.desk, self.label, self.act, self.note, self.when = desk, label, act, note, when
        self.done_at = -math.inf
        self.widget.on_click(lambda widget: self.press())

    def show(self, table: Table) -> None:
        self.widget.description = at(table, self.label)
        self.hide(not at(table, self.when))

    def press(self) -> None:
        # Clicks that queued behind a busy cell arrive back to back, and count as one in the same way.
        if time.monotonic() - self.done_at < DOUBLE_CLICK:
            return
        self.note.content = self.waiting
        try:
            self.act()
            self.done_at = time.monotonic()
        except TokenflipError as error:
            self.note.refuse(error)
        if self.note.content == self.waiting:
            self.note.content = None
        self.desk.redraw()

    def waiting(self, table: Table) -> str | None:
        return "Waiting for the server…" if self.desk.client.connection.state == "reconnecting" else None


def order(desk: Desk, label: str | FromTable[str], command: Order, note: Note, **looks: Any) -> Button:
    """A button that gives one fixed command."""
    return Button(desk, label, lambda: desk.client.send(command), note, **looks)


class Form(Group):
    """Fields, and a button that sends them as one command. They are cleared only once it is stored.

    `command` is what to add the fields' values to, or a function that makes the command from them.
    With `preview`, the form shows the price and the ledger's sentence, or the refusal, beforehand.
    """

    def __init__(
        self,
        desk: Desk,
        label: str | FromTable[str],
        command: Order | Callable[[Order], Order],
        fields: Mapping[str, Field],
        *,
        preview: bool = False,
        css: str = "primary",
        beside: Callable[[Note], list[Part]] = lambda note: [],
        when: object = True,
    ) -> None:
        self.desk, self.command, self.fields = desk, command, fields
        self.note = Note()
        button = Button(desk, label, self.submit, self.note, css=css)
        previews = [Text("note", self.preview)] if preview else []
        super().__init__(
            "form", *fields.values(), button, *beside(self.note), *previews, self.note, when=when
        )
        for field in fields.values():
            field.on_change(self.edited)

    def read(self, table: Table) -> Order:
        values = {
            name: value for name, field in self.fields.items() if (value := field.read(table)) is not None
        }
        return self.command(values) if callable(self.command) else self.command | values

    def submit(self) -> None:
        for field in self.fields.values():
            if field.missing:
                raise Refused("invalid", f"Fill in “{field.widget.description}” first.")
        self.desk.client.send(self.read(self.desk.client.table))
        for field in self.fields.values():
            field.reset()

    def edited(self) -> None:
        self.note.content = None
        self.desk.redraw()

    def preview(self, table: Table) -> Markup | None:
        if isinstance(self.note.content, Markup) or any(field.missing for field in self.fields.values()):
            return None
        try:
            quoted = self.desk.quote(table, self.read(table))
        except Refused as refusal:
            return tag("div", "preview unmet", str(refusal))
        price = quoted.currency and chip(amount(quoted.cost, quoted.currency), "price")
        return tag("div", "preview", html(price, quoted.text))


class Drawer(Group):
    """A body that opens from `handle`, and is built when it first does. The handle goes anywhere."""

    def __init__(self, desk: Desk, label: str, build: Callable[[], list[Part]]) -> None:
        self.handle = Part(ipywidgets.ToggleButton, "button handle", description=label)
        self.handle.widget.observe(lambda change: desk.redraw(), "value")
        self.build = build
        super().__init__("column drawer", when=lambda table: self.handle.widget.value)

    @property
    def in_use(self) -> bool:
        return bool(self.handle.widget.value)

    def show(self, table: Table) -> None:
        if self.in_use and not self.parts:
            self.hold(*self.build())
        super().show(table)


def heading(text: str) -> Text:
    return Text("heading", text)


def aside(text: str, when: FromTable[object]) -> Text:
    """A quiet line, such as what an empty list would hold."""
    return Text("aside", lambda table: text if when(table) else None)
