"""What each seat may see. Views, updates, history, quotes and offers all come through here.

There are two kinds of secret: a roll (or just its target), and an entry with a cover.
"""

from msgspec import to_builtins
from msgspec.structs import replace

from .ledger import Entry, Outcome
from .patches import Json, difference
from .table import Changes, Roll, Table
from .words import DM, VIEWER, Seat

_NO_ROLLS: dict[str, Roll | None] = {}


def seen_roll(roll: Roll | None, seat: Seat) -> Roll | None:
    if roll is None or seat == DM:
        return roll
    if roll.visibility == "blind" or (roll.visibility == "private" and roll.player != seat):
        return None
    return replace(roll, target=None, success=roll.forced or None) if _withheld(roll) else roll


def seen_entry(outcome: Outcome, seat: Seat) -> Entry:
    return outcome.entry if outcome.cover is None or seat in (DM, outcome.privy) else outcome.cover


def seen_table(table: Table, seat: Seat) -> Table:
    rolls = {key: seen for key, roll in table.rolls.items() if (seen := seen_roll(roll, seat))}
    return replace(table, rolls=rolls)


def view(table: Table, seat: Seat) -> Json:
    shown: Json = to_builtins(seen_table(table, seat))
    del shown["seq"]
    return shown


def updates(old: Changes, outcome: Outcome) -> list[tuple[Seat, Entry, Json]]:
    """The entry and the patch for a viewer, and for each seat that sees more. All others get the viewer's.

    `old` holds the records that the outcome changed, as they were.
    """
    new = outcome.changes
    insiders = {DM, outcome.privy or DM} if outcome.cover else set()
    for key, roll in new.get("rolls", _NO_ROLLS).items():
        was = old["rolls"][key]
        if (either := roll or was) and either.visibility != "public":
            insiders |= {DM, either.roller} if either.visibility == "private" else {DM}
        elif roll and _withheld(roll) != _withheld(was):
            insiders.add(DM)
    if not insiders:
        # No secret changed, so none can be in the difference.
        return [(VIEWER, outcome.entry, difference(old, new))]
    return [(seat, seen_entry(outcome, seat), _patch(old, new, seat)) for seat in (VIEWER, *insiders)]


def _patch(old: Changes, new: Changes, seat: Seat) -> Json:
    if seat != DM and "rolls" in new:
        old, new = _seen_changes(old, seat), _seen_changes(new, seat)
    return difference(old, new)


def _withheld(roll: Roll | None) -> tuple[object, ...] | None:
    """What `seen_roll` goes by when it keeps a target from the players."""
    if roll is None or roll.target is None or roll.target_visible:
        return None
    return roll.target, roll.success, roll.forced


def _seen_changes(changes: Changes, seat: Seat) -> Changes:
    seen = changes.copy()
    seen["rolls"] = rolls = changes["rolls"].copy()
    for key, roll in rolls.items():
        rolls[key] = seen_roll(roll, seat)
    return seen
