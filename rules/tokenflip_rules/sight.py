"""What each seat may see. Views, updates, history, quotes and offers all come through here.

A record can be secret: a roll (or just its target), a hidden NPC, or another player's personality. So can an
entry, which then has a cover.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from .ledger import Entry, Outcome
from .patches import Json, amendments, patch_to
from .table import Roll, Table
from .values import DM, VIEWER, Seat

_NO_ROLLS: dict[str, Roll | None] = {}


def in_sight(roll: Roll, seat: Seat) -> bool:
    return roll.visibility == "public" or seat == DM or (roll.visibility == "private" and roll.player == seat)


def seen_roll(roll: Roll, seat: Seat) -> Roll | None:
    if not in_sight(roll, seat):
        return None
    if seat == DM or roll.target is None or roll.target_visible:
        return roll
    return replace(roll, target=None, success=roll.forced or None)


# For each part of a table that has secrets: a record as a player or a viewer sees it, if at all.
_SEEN: dict[str, Callable[[str, Any, Seat], Any]] = {
    "rolls": lambda _, roll, seat: seen_roll(roll, seat),
    "npcs": lambda _, npc, seat: None if npc.hidden else npc,
    "personalities": lambda player, personality, seat: personality if player == seat else None,
}


def seen_entry(outcome: Outcome, seat: Seat, table: Table) -> Entry:
    # Before they were seated, their id may have been someone else's.
    return _heard(outcome, seat if table.seated.get(seat, 0) < outcome.entry.seq else VIEWER)


def _heard(outcome: Outcome, seat: Seat) -> Entry:
    entry, cover = outcome.entry, outcome.cover
    if cover is None:
        return entry
    if seat in (DM, outcome.privy):
        return replace(entry, secret=True)
    told, unpaid = "" if cover.op == "hidden" else cover.text, _unpaid(outcome)
    if cover.op not in ("hidden", "secret"):
        # Format 1 stored covers that named the price, and what could not be bought.
        told = re.sub(r"\d+ (tokens?|Inspiration) (?=on a secret roll)", "", told)
        told = told.removesuffix(unpaid).rstrip()
    if seat == entry.player:
        told += f" {unpaid}"  # The roller of a blind roll sees nothing else, and no die had a part in it.
    return cover.cover(told.strip())


def _unpaid(outcome: Outcome) -> str:
    """Why spends that were declared with a report were not paid."""
    entry = outcome.entry
    roll = outcome.changes["rolls"][entry.roll] if entry.roll and entry.op == "report_roll" else None
    return " ".join(roll.unpaid) if roll else ""


def seen_table(table: Table, seat: Seat) -> Table:
    if seat == DM:
        return table
    parts: dict[str, Any] = {
        part: {key: shown for key, held in getattr(table, part).items() if (shown := seen(key, held, seat))}
        for part, seen in _SEEN.items()
    }
    return replace(table, **parts)


def view(table: Table, seat: Seat) -> Json:
    shown: Json = to_builtins(seen_table(table, seat))
    del shown["seq"], shown["seated"]
    return shown


def updates(before: Table, outcome: Outcome) -> list[tuple[Seat, Entry, Json]]:
    """The entry and the patch for a viewer, and for each seat that sees more. All others get the viewer's."""
    new = outcome.changes
    whole = patch_to(before, new)
    insiders = _insiders(before, outcome)
    if not insiders:
        # No secret changed, so none can be in the difference.
        return [(VIEWER, outcome.entry, whole)]
    told = [(DM, _heard(outcome, DM), whole)]
    for seat in (VIEWER, *insiders - {DM}):
        told.append((seat, _heard(outcome, seat), _seen_patch(before, new, whole, seat)))
    return told


def _insiders(before: Table, outcome: Outcome) -> set[Seat]:
    """The seats that may see more of this outcome than a viewer does."""
    new = outcome.changes
    insiders = {DM, outcome.privy or outcome.entry.player or DM} if outcome.cover else set()
    for key, roll in new.get("rolls", _NO_ROLLS).items():
        was = before.rolls.get(key)
        for either in (was, roll):
            if either and either.visibility != "public":
                insiders |= {DM, either.roller} if either.visibility == "private" else {DM}
        if roll and _withheld(roll) != _withheld(was):
            insiders.add(DM)
    if "npcs" in new:
        npcs = (*map(before.npcs.get, new["npcs"]), *new["npcs"].values())
        if any(npc and npc.hidden for npc in npcs):
            insiders.add(DM)
    if "personalities" in new:
        insiders |= {DM, *new["personalities"]}
    return insiders


def _withheld(roll: Roll | None) -> tuple[object, ...] | None:
    """What `seen_roll` goes by when it keeps a target from the players."""
    if roll is None or roll.target is None or roll.target_visible:
        return None
    return roll.target, roll.success, roll.forced


def _seen_patch(before: Table, new: Mapping[str, Any], whole: Json, seat: Seat) -> Json:
    """`whole`, with the parts that have secrets worked out again from what the seat sees."""
    patch = {}
    for part, change in whole.items():
        if seen := _SEEN.get(part):
            was, now = {}, {}
            for key in change:
                held, record = getattr(before, part).get(key), new[part][key]
                was[key], now[key] = held and seen(key, held, seat), record and seen(key, record, seat)
            if shown := amendments(was, now):
                patch[part] = shown
        else:
            patch[part] = change
    return patch
