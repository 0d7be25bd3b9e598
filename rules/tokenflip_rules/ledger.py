"""What a command leaves behind.

An `Outcome` holds results (dice rolled, prices paid, records changed) and never the command, so loading a
campaign runs no rule, and changing a rule cannot rewrite one.
"""

from .table import Changes, Pool, Record
from .words import Seat


class Flow(Record):
    """One payment or gain."""

    op: str
    by: Seat
    tokens: int = 0
    inspiration: int = 0
    lost: int = 0


class Entry(Record):
    """A line of the ledger, as people read it."""

    seq: int
    op: str
    by: Seat
    at: float
    text: str
    session: int
    player: str | None = None
    roll: str | None = None
    story: str | None = None
    pool: Pool | None = None
    flows: tuple[Flow, ...] = ()
    undoable: bool = False
    undoes: int | None = None

    def stub(self) -> "Entry":
        """What keeps this entry's place for those who may not see it."""
        return Entry(self.seq, "hidden", self.by, self.at, "Something happens out of sight.", self.session)


class Outcome(Record):
    entry: Entry
    changes: Changes
    before: Changes | None = None  # What an undo goes back to.
    cover: Entry | None = None  # If the entry is a secret, what is told in its place...
    privy: str | None = None  # ...to all but the DM and this player.
