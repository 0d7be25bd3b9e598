"""The Items tab: Good Planning, and what it has brought."""

from tokenflip_rules import Table

from ..names import seat_name
from . import fields
from .controls import Desk, Form, Note, heading, order
from .fields import Flag, Words
from .finder import finder
from .parts import Group, Markup, Part, Text, chip, html, quotation, tag


def items(desk: Desk) -> Part:
    asked = {
        "as": fields.seat("Spend as"),
        "item": Words("Item", required=True),
        "npc": Words("From whom", required=True),
        "npc_description": fields.story("Who is that?"),
        "story": fields.story(),
        "magic": Flag("A common magic item"),
    }
    return Group(
        "column",
        Form(desk, "Good Planning", {"op": "plan"}, asked, preview=True),
        heading("Carried"),
        finder(desk, "items", lambda table: table.items, lambda key: _line(desk, key)),
    )


def _line(desk: Desk, key: str) -> Part:
    def summary(table: Table) -> Markup:
        item = table.items[key]
        giver = f"{item.npc} ({item.npc_description})" if item.npc_description else item.npc
        return html(
            tag("b", "", item.name),
            tag("span", "quiet", f"{seat_name(table, item.player)}, from {giver}"),
            item.magic and chip("magic", "price"),
            quotation(item.story),
        )

    note = Note()
    return Group(
        "line",
        Text("grow", summary),
        order(desk, "Cross off", {"op": "remove_item", "item": key}, note),
        note,
    )
