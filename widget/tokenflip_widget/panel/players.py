"""The Players tab: Inspiration, awards, attendance, characters and their deaths."""

from typing import get_args

from tokenflip_rules import DM, VIEWER, Degree, Player, Reason, Table
from tokenflip_rules.phrases import count

from ..names import new_id, spoken
from . import fields
from .controls import Button, Desk, Drawer, Form, Note, Order, aside, heading, order
from .fields import Choice, Flag, Number, Words
from .links import links
from .parts import Group, Markup, Part, Rows, Text, chip, html, tag

MOST_PIPS = 30


def players(desk: Desk) -> Part:
    story = Words("", hint="Story for the next award (optional)", css="wide")
    seating = Drawer(desk, "Seat a player", lambda: [_seating(desk)])
    return Group(
        "column",
        aside(
            "Nobody is seated yet. Seat players here, or connect Foundry.", lambda table: not table.players
        ),
        Rows("column", lambda table: table.players, lambda key: _card(desk, key, story)),
        Group("", Group("grow", story, when=lambda t: t.players and t.settings.stacking), seating.handle),
        seating,
    )


def _seating(desk: Desk) -> Part:
    def command(typed: Order) -> Order:
        key = new_id(typed["name"], dict.fromkeys((DM, VIEWER, *desk.client.table.players)))
        character = {"name": typed["character"], "level": typed["level"]}
        return {"op": "seat_player", "player": key, "name": typed["name"], "character": character}

    asked = {
        "name": Words("Player", required=True),
        "character": Words("Character", required=True),
        "level": Number("Level", 1, required=True),
    }
    return Form(desk, "Seat", command, asked)


def _card(desk: Desk, key: str, story: Words) -> Part:
    note = Note()
    more = Drawer(desk, "More", lambda: _details(desk, key))

    def award(reason: Reason, degree: Degree) -> Part:
        def give() -> None:
            desk.client.award(key, reason, degree, story=story.read(desk.client.table))
            story.reset()

        def label(table: Table) -> str:
            points = table.settings.prices[reason if reason == "table" else degree]
            return f"+{points}" if degree == "detriment" else f"{spoken(reason)} +{points}"

        tip = f"{spoken(reason)}, to their detriment" if degree == "detriment" else None
        return Button(desk, label, give, note, css=degree, tip=tip)

    def away(table: Table) -> bool:
        return table.session.open and not table.players[key].present

    arrival = {"op": "set_present", "player": key, "present": True}
    awards = [
        award(reason, "played")
        if reason == "table"
        else Group("pair", award(reason, "played"), award(reason, "detriment"))
        for reason in get_args(Reason)
    ]
    return Group(
        "column card",
        Group(
            "",
            Text("grow", lambda table: _summary(table, table.players[key])),
            Group("awards", *awards, when=lambda table: table.settings.stacking),
            more.handle,
        ),
        Group(
            "",
            order(desk, "Arrives", arrival, note),
            order(
                desk, "Arrives, with a token", arrival | {"deal": True}, note, when=lambda t: t.settings.pool
            ),
            when=away,
        ),
        note,
        more,
    )


def _summary(table: Table, player: Player) -> Markup:
    character, held = player.character, player.inspiration
    cap = character.level if table.settings.level_cap else held
    pips = (tag("i", "pip lit" if place < held else "pip") for place in range(min(cap, MOST_PIPS)))
    tally = f"{held} of {cap}" if table.settings.level_cap else held
    return html(
        tag("b", "", player.name),
        tag("span", "quiet", f"{character.name}, level {character.level}"),
        table.session.open and not player.present and chip("away"),
        player.burdens > 0 and chip(count(player.burdens, "burden"), "bad"),
        table.settings.stacking
        and tag("div", "pips", *pips, tag("span", "quiet", tally), title="Inspiration"),
    )


def _details(desk: Desk, key: str) -> list[Part]:
    def own(op: str, **more: object) -> Order:
        return {"op": op, "player": key, **more}

    def others(table: Table) -> dict[str, str]:
        return {other: player.name for other, player in table.players.items() if other != key}

    note = Note()
    character = {
        "name": Words("Character", lambda table: table.players[key].character.name, required=True),
        "level": Number("Level", lambda table: table.players[key].character.level, required=True),
    }
    name = Words("Player", lambda table: table.players[key].name, required=True)
    claim = {
        "reason": Choice("Claim for", {word: spoken(word) for word in get_args(Reason) if word != "table"}),
        "degree": fields.one_of("Degree", Degree),
        "story": fields.story(),
    }
    gift = {"to": Choice("Give to", others), "points": Number("Points", 1), "story": fields.story()}
    death = {"heir": Words("Heir", hint="Can be named later"), "by_trait": Flag("Died true to character")}
    removal = Drawer(
        desk,
        "Remove…",
        lambda: [
            Group("", order(desk, "Remove, and end their links", own("remove_player"), note, css="danger"))
        ],
    )
    return [
        Group(
            "spread",
            Form(desk, "Set character", own("set_character"), character, css=""),
            Form(desk, "Rename", own("rename_player"), {"name": name}, css=""),
        ),
        Group(
            "column",
            heading("Inspiration"),
            Group(
                "spread",
                Form(
                    desk,
                    "Correct",
                    own("adjust_inspiration"),
                    {"points": Number("By", hint="-1", required=True)},
                    css="",
                ),
                Form(desk, "Claim", {"op": "claim", "as": key}, claim, css=""),
            ),
            Form(
                desk,
                "Give",
                {"op": "give", "as": key},
                gift,
                css="",
                when=lambda t: t.settings.spend_for_others,
            ),
            heading("Death"),
            Form(desk, "Declare death", own("character_died"), death, preview=True, css="danger"),
            when=lambda table: table.settings.stacking,
        ),
        heading("Seat"),
        links(desk, key),
        Group(
            "",
            order(
                desk,
                "Lift a burden",
                own("clear_burden"),
                note,
                when=lambda table: table.players[key].burdens,
            ),
            order(
                desk,
                "Steps away",
                own("set_present", present=False),
                note,
                when=lambda table: table.session.open and table.players[key].present,
            ),
            removal.handle,
        ),
        removal,
        note,
    ]
