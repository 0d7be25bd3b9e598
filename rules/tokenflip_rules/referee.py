"""The way in: read a command, check who may give it, and decide what happens."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

from msgspec.structs import replace

from .command import Command
from .d20 import Dice
from .ledger import Entry, Outcome
from .options import OPTIONS
from .reading import read
from .record import Record
from .refusal import Refusal
from .settings import Settings
from .table import BLANK, Changes, Table, changed
from .turn import Turn, find
from .upkeep import UPKEEP
from .values import DM, Name, Seat

COMMANDS = {rule.op: rule for rule in (*UPKEEP, *OPTIONS)}
SEATING = {"seat_player", "seat_party"}

if TYPE_CHECKING:
    AnyCommand = Command
else:
    AnyCommand = reduce(or_, COMMANDS.values())


class NewTable(Record):
    name: Name


def parse(typed: object) -> Command:
    """A command from its JSON form, such as `{"op": "boost", "roll": "r1"}`."""
    return read(typed, AnyCommand)


def founding(name: str, now: float) -> Outcome:
    """The first entry of a new table. It fixes today's default settings as the table's own."""
    name = read({"name": name}, NewTable).name
    changes = Changes(name=name, settings=Settings())
    return Outcome(Entry(1, "create", DM, now, f"The table is set: {name}.", session=0), changes)


def new_table(name: str) -> Table:
    return replay(BLANK, founding(name, 0))


def replay(table: Table, outcome: Outcome) -> Table:
    table = changed(table, outcome.changes, outcome.entry.seq)
    return _noting_newcomers(table, outcome) if outcome.entry.op in SEATING else table


def _noting_newcomers(table: Table, outcome: Outcome) -> Table:
    # Worked out from the entry and not stored in it, so that it holds for ledgers of any age.
    return replace(table, seated=table.seated | dict.fromkeys(outcome.changes["players"], table.seq))


def decide(
    table: Table, seat: Seat, command: Command, now: float, dice: Dice, ledger: Sequence[Outcome] = ()
) -> tuple[Table, Outcome]:
    """The table after `seat` gives `command`, and what to store. Raises `Refusal`.

    `ledger` holds the outcomes that `command.needs`.
    """
    turn = Turn(table, acting(table, seat, command.as_player), now, dice, ledger)
    outcome = turn.outcome(command.op, seat, command.take(turn))
    return _noting_newcomers(turn.table, outcome) if command.op in SEATING else turn.table, outcome


def acting(table: Table, seat: Seat, as_player: str | None) -> Seat:
    """The seat whose rights and sight apply."""
    if as_player is None or as_player == seat:
        if seat != DM and seat not in table.players:
            raise Refusal("forbidden", "This link only watches. Ask the DM for a player's link.")
        return seat
    if seat != DM:
        raise Refusal("forbidden", "Only the DM plays “as” someone else. Play for yourself.")
    find(table.players, as_player, "player")
    return as_player
