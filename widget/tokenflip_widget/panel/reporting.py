"""The form for a roll made with real dice, or by the server, at a table where only the DM has a screen."""

import secrets

from msgspec import json

from tokenflip_rules import DM, Kind, Table, Upcoming, Visibility, offers
from tokenflip_rules.phrases import amount

from . import fields
from .controls import Desk, Form, Order
from .fields import Choice, Field, Flag, Number, Several, Words
from .parts import Part


def reporting(desk: Desk) -> Part:
    def declarable(table: Table) -> dict[str, str]:
        roller = asked["as"].read(table)
        upcoming = Upcoming(
            asked["kind"].read(table),
            skill=asked["skill"].read(table),
            advantage=asked["advantage"].read(table),
            disadvantage=asked["disadvantage"].read(table),
            visibility=asked["visibility"].read(table),
        )
        found = offers(table, DM, upcoming, desk.client.connection.now(), roller)
        return {"": "Nothing"} | {
            json.encode(offer.command).decode(): f"{offer.label} ({amount(offer.cost, offer.currency)})"
            for offer in found
            if not offer.why_not
        }

    def command(typed: Order) -> Order:
        spend, told = typed.pop("declared", None), typed.pop("story", None)
        declared = [json.decode(spend) | {"story": told}] if spend else []
        return {"op": "report_roll", "roll": secrets.token_hex(6), "declared": declared, **typed}

    asked: dict[str, Field] = {
        "as": fields.seat("Roller"),
        "kind": fields.one_of("Kind", Kind),
        "label": Words("Name", hint="Goblin: Scimitar"),
        "skill": Words("Skill", suggest=("Persuasion", "Performance")),
        "d20s": Several("d20s", hint="Roll it"),
        "modifier": Number("Modifier"),
        "target": Number("Target"),
        "visibility": fields.one_of("Seen", Visibility),
        "crit_at": Number("Critical at", hint="20"),
        "minimum": Number("Lowest die", hint="1"),
        "advantage_dice": Number("Adv. dice", hint="2"),
        "declared": Choice("Declare", declarable),
        "story": fields.story("Its story"),
        "advantage": Flag("Advantage"),
        "disadvantage": Flag("Disadvantage"),
        "target_visible": Flag("Players see the target"),
        "lucky": Flag("Lucky"),
        "companion": Flag("A companion's"),
    }
    return Form(desk, "Roll", command, asked)
