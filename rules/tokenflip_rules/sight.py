"""What each seat may see. Views, updates, history, quotes and offers all come through here.

There are two kinds of secret: a roll (or just its target), and an entry with a cover.
"""

from msgspec import to_builtins
from msgspec.structs import replace

from .ledger import Entry, Outcome
from .patches import Json, difference
from .table import Changes, Roll, Table
from .words import DM, VIEWER, Seat


def seen_roll(roll: Roll | None, seat: Seat) -> Roll | None:
    if roll is None or seat == DM or not _has_secret(roll):
        return roll
    if roll.visibility == "blind" or (roll.visibility == "private" and roll.player != seat):
        return None
    return roll if roll.target_visible else replace(roll, target=None, success=roll.forced or None)


def seen_entry(outcome: Outcome, seat: Seat) -> Entry:
    return outcome.entry if outcome.cover is None or seat in (DM, outcome.privy) else outcome.cover


def seen_table(table: Table, seat: Seat) -> Table:
    rolls = {key: seen for key, roll in table.rolls.items() if (seen := seen_roll(roll, seat))}
    return replace(table, rolls=rolls)


def view(table: Table, seat: Seat) -> Json:
    shown: Json = to_builtins(seen_table(table, seat))
    del shown["seq"]
    return shown


def patch(old: Changes, new: Changes, seat: Seat) -> Json:
    """What turns a seat's view of the records `old` into its view of `new`."""
    if seat != DM and "rolls" in new:
        old, new = _seen_changes(old, seat), _seen_changes(new, seat)
    return difference(old, new)


def insiders(old: Changes, outcome: Outcome) -> set[Seat]:
    """The seats that may see more of an outcome than a viewer does. All others get a viewer's update."""
    seats = {DM, outcome.privy or DM} if outcome.cover else set()
    if "rolls" in old:
        for roll in (*old["rolls"].values(), *outcome.changes["rolls"].values()):
            if roll and _has_secret(roll):
                seats |= {DM, roll.roller} if roll.visibility == "private" else {DM}
    return seats


def _has_secret(roll: Roll) -> bool:
    return roll.visibility != "public" or (roll.target is not None and not roll.target_visible)


def _seen_changes(changes: Changes, seat: Seat) -> Changes:
    seen = changes.copy()
    seen["rolls"] = rolls = changes["rolls"].copy()
    for key, roll in rolls.items():
        rolls[key] = seen_roll(roll, seat)
    return seen
