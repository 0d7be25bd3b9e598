"""The Scene tab: Alter the Scene, the alterations in force, and the end of a round."""

from itertools import count

from tokenflip_rules import Cause, Effect, Table

from ..names import seat_name
from . import fields
from .controls import Desk, Form, Note, aside, heading, order
from .fields import Players, Words
from .parts import Group, Markup, Part, Rows, Text, chip, html, quotation, tag


def scene(desk: Desk) -> Part:
    asked = {
        "as": fields.seat("Spend as"),
        "cause": fields.one_of("Cause", Cause),
        "effect": fields.one_of("Effect", Effect),
        "burden": Players("Burdens if stolen"),
        "story": fields.story(),
    }
    return Group(
        "column",
        Form(desk, "Alter the scene", {"op": "alter_scene"}, asked, preview=True),
        heading("In force"),
        aside("Nothing is altered.", lambda table: not table.alterations),
        Rows("column lines", lambda table: table.alterations, lambda key: _line(desk, key)),
        Form(
            desk,
            "End the round",
            {"op": "end_round"},
            {"round": Words("Round", _next_round, required=True)},
            css="",
            when=lambda table: any(held.effect == "random" for held in table.alterations.values()),
        ),
    )


def _next_round(table: Table) -> str:
    ended = {name.casefold() for name in table.session.rounds}
    return next(f"Round {number}" for number in count(1) if f"round {number}" not in ended)


def _line(desk: Desk, key: str) -> Part:
    def summary(table: Table) -> Markup:
        held = table.alterations[key]
        return html(
            tag("b", "", held.narration or held.story or "An alteration"),
            tag("span", "quiet", seat_name(table, held.player)),
            chip(held.cause),
            chip(held.effect),
            held.narration and quotation(held.story),
        )

    note = Note()
    return Group(
        "line",
        Text("grow", summary),
        order(desk, "End", {"op": "end_alteration", "alteration": key}, note),
        note,
    )
