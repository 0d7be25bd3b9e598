"""The NPCs tab: how each regards the party and its characters, and the flashbacks that change it."""

from collections.abc import Callable

from tokenflip_rules import Npc, Reaction, Regard, Table

from ..names import new_id, spoken
from . import fields
from .controls import Desk, Drawer, Form, Order, heading, order
from .fields import Choice, Field, Words
from .finder import finder
from .parts import Group, Markup, Part, Text, chip, html, tag


def npcs(desk: Desk) -> Part:
    def newcomer(op: str) -> Callable[[Order], Order]:
        return lambda typed: {"op": op, "npc": new_id(typed["name"], desk.client.table.npcs), **typed}

    def adding() -> list[Part]:
        asked = {
            "name": Words("Name", required=True),
            "tier": fields.tier(),
            "reaction": fields.one_of("Reaction", Reaction, "indifferent"),
            "bond": fields.bond(),
        }
        return [Form(desk, "Add", newcomer("set_npc"), asked)]

    def introducing() -> list[Part]:
        asked = {
            "name": Words("Name", required=True),
            "tier": fields.tier(blank="The spender's"),
            "reaction": fields.one_of("From", Reaction, "indifferent"),
        }
        return [Form(desk, "Flashback", newcomer("flashback"), asked | _flashback(), preview=True)]

    add, introduce = (
        Drawer(desk, "Add an NPC", adding),
        Drawer(desk, "Flashback with someone new", introducing),
    )
    return Group(
        "column",
        Group("", add.handle, introduce.handle),
        add,
        introduce,
        finder(desk, "NPCs", lambda table: table.npcs, lambda key: _card(desk, key)),
    )


def _flashback() -> dict[str, Field]:
    return {
        "as": fields.seat("Spend as"),
        "to": fields.one_of("To", Reaction, "friendly"),
        "toward": fields.seat("Toward", blank="Spender or party"),
        "bond": fields.bond(),
        "story": fields.story(),
    }


def _card(desk: Desk, key: str) -> Part:
    more = Drawer(desk, "More", lambda: _details(desk, key))
    summary = Text("grow", lambda table: _summary(table, table.npcs[key]))
    return Group("column line", Group("", summary, more.handle), more)


def _summary(table: Table, npc: Npc) -> Markup:
    own = (
        _regard(felt, f"{table.players[key].character.name}: ")
        for key, felt in npc.toward.items()
        if key in table.players
    )
    return html(tag("b", "", npc.name), tag("span", "quiet", f"Tier {npc.tier}"), _regard(npc), *own)


def _regard(felt: Npc | Regard, whom: str = "") -> Markup:
    return chip(
        whom + spoken(felt.reaction).lower() + (f" ({felt.bond})" if felt.bond else ""), felt.reaction
    )


def _details(desk: Desk, key: str) -> list[Part]:
    def known(table: Table) -> dict[str, str]:
        return {"": "Nobody"} | {
            player: table.players[player].name for player in table.npcs[key].toward if player in table.players
        }

    def command(typed: Order) -> Order:
        forgotten = [typed.pop("forget")] if "forget" in typed else []
        return {"op": "set_npc", "npc": key, "forget": forgotten, **typed}

    asked = {
        "name": Words("Name", lambda table: table.npcs[key].name, required=True),
        "tier": fields.tier(lambda table: table.npcs[key].tier),
        "reaction": fields.one_of("Reaction", Reaction, lambda table: table.npcs[key].reaction),
        "bond": fields.bond(lambda table: table.npcs[key].bond),
        "forget": Choice("Forget", known),
    }
    return [
        Form(desk, "Flashback", {"op": "flashback", "npc": key}, _flashback(), preview=True),
        heading("Change, at no cost"),
        Form(
            desk,
            "Save",
            command,
            asked,
            css="",
            beside=lambda note: [order(desk, "Remove", {"op": "remove_npc", "npc": key}, note, css="danger")],
        ),
    ]
