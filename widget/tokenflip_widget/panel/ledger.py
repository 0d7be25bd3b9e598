"""The Ledger tab: the entries, newest first, with undo."""

from datetime import datetime

from tokenflip_rules import Entry, Table

from ..errors import Refused
from .controls import Button, Desk, Note, order
from .parts import Group, Markup, Part, Rows, Text, html, quotation, tag

PAGE = 12


def ledger(desk: Desk) -> Part:
    client, note = desk.client, Note()
    older: list[Entry] = []  # The pages that the DM has turned back through, newest first.
    undone: set[int | None] = set()

    def page(table: Table) -> list[Entry]:
        nonlocal undone
        recent = client.connection.snapshot.recent[::-1]
        undone = {entry.undoes for entry in (*recent, *older)}
        return older[-PAGE:] or list(recent[:PAGE])

    def turn_back() -> None:
        shown = page(client.table)
        older.extend(reversed(client.history(before=shown[-1].seq if shown else None, limit=PAGE)))

    def save() -> None:
        name = f"{client.link.table}-{datetime.now():%Y-%m-%d-%H%M%S}.jsonl"
        try:
            note.content = html("Saved as ", tag("code", "link", client.export(name).resolve()))
        except OSError as error:
            raise Refused("invalid", f"{name} cannot be saved here: {error.strerror}.") from None

    def line(entry: Entry) -> Part:
        def summary(table: Table) -> Markup:
            told = tag("s" if entry.seq in undone else "span", "", entry.text)
            when = f"{entry.seq} · {datetime.fromtimestamp(entry.at):%H:%M}"
            return tag(
                "div", "entry", tag("span", "stamp", when), tag("div", "", told, quotation(entry.story))
            )

        if not entry.undoable:
            return Text("line", summary)

        def can_undo(table: Table) -> bool:
            return entry.session == table.session.number and entry.seq not in undone

        refusal = Note()
        undo = order(desk, "Undo", {"op": "undo", "entry": entry.seq}, refusal, when=can_undo)
        return Group("line", Text("grow", summary), undo, refusal)

    return Group(
        "column",
        Rows("column lines", page, line),
        Group(
            "",
            Button(desk, "Older", turn_back, note, when=lambda t: all(entry.seq > 1 for entry in page(t))),
            Button(desk, "Latest", older.clear, note, when=lambda table: older),
            Button(desk, "Export", save, note, css="plain", tip="Save the whole ledger beside this notebook"),
            note,
        ),
    )
