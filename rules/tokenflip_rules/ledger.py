"""What a command leaves behind.

An `Outcome` holds results (dice rolled, prices paid, records changed) and never the command, so loading a
campaign runs no rule, and changing a rule cannot rewrite one.
"""

from .record import Record
from .table import Changes, Pool
from .values import Seat


class Flow(Record):
    """One payment or gain."""

    op: str
    by: Seat
    tokens: int = 0
    inspiration: int = 0
    lost: int = 0
    name: str | None = None  # A house spend's, as it was then.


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
    about: int | None = None  # The earlier spend whose story this is.
    todo: str | None = None  # What to do with real dice, after a spend by hand.
    secret: bool = (
        False  # Others hear its cover. `sight` marks this as it tells the entry, so none is stored.
    )

    def stub(self) -> "Entry":
        """What keeps this entry's place for those who may not see it."""
        return Entry(self.seq, "hidden", self.by, self.at, "Something happens out of sight.", self.session)

    def cover(self, text: str) -> "Entry":
        """What others hear of a secret entry that moved a public balance. It names no purchase."""
        if not text:
            return self.stub()
        return Entry(
            self.seq, "secret", self.by, self.at, text, self.session, pool=self.pool, undoes=self.undoes
        )


class Outcome(Record):
    entry: Entry
    changes: Changes
    before: Changes | None = None  # What an undo goes back to.
    cover: Entry | None = None  # If the entry is a secret, what is told in its place...
    privy: str | None = None  # ...to all but the DM and this player.
