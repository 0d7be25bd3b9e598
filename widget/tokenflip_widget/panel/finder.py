"""A list that may run to hundreds: the newest few, and a search box once there are more."""

from collections.abc import Callable, Mapping
from itertools import islice

from tokenflip_rules import Item, Npc, Table

from ..names import folded
from .controls import Desk
from .fields import Words
from .parts import FromTable, Group, Part, Rows, Text

MOST_SHOWN = 8


def finder(
    desk: Desk, noun: str, records: FromTable[Mapping[str, Npc | Item]], build: Callable[[str], Part]
) -> Part:
    search = Words("", hint=f"Search the {noun}", css="wide")
    search.on_change(desk.redraw)

    def found(table: Table) -> list[str]:
        sought, named = folded(search.widget.value), records(table)
        matching = (key for key in reversed(list(named)) if sought in named[key].name.casefold())
        return list(islice(matching, MOST_SHOWN))

    def tally(table: Table) -> str | None:
        shown, held = len(found(table)), len(records(table))
        return f"No {noun} yet." if not held else f"Showing {shown} of {held}." if shown < held else None

    return Group(
        "column",
        Group("", search, when=lambda table: search.in_use or len(records(table)) > MOST_SHOWN),
        Rows("column lines", found, build, exists=records),
        Text("aside", tally),
    )
