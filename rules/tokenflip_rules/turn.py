"""A `Turn` is the scratch paper for one command: the table as it now stands, and what to enter in the ledger.

A refusal throws the turn away, so a rule may change things and still refuse.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, Unpack

from msgspec import Struct

from .d20 import Dice
from .ledger import Entry, Flow, Outcome
from .phrases import listing
from .refusal import Refusal
from .sight import in_sight
from .table import Changes, Player, Roll, Table, changed, excerpt
from .values import DM, Currency, Seat

T = TypeVar("T")

KINDS = {
    "attack": "attack",
    "check": "check",
    "save": "saving throw",
    "death_save": "death save",
    "initiative": "initiative roll",
}


class Turn(Struct, gc=False):
    table: Table
    seat: Seat
    now: float
    dice: Dice
    ledger: Sequence[Outcome] = ()
    # These follow from the first two.
    seq: int = 0
    undo_to: Table | None = None
    own_player: str | None = None

    # What a rule may add to the entry.
    player: str | None = None
    roll: str | None = None
    story: str | None = None
    flows: tuple[Flow, ...] = ()
    undoes: int | None = None
    about: int | None = None
    todo: str | None = None
    proposed: int = 0  # A price that is named now and paid on approval.
    # A secret entry is for the DM and `privy`. Others hear `cover`, or only that something happened.
    secret: bool = False
    privy: str | None = None
    cover: str = ""
    _changes: Any = {}  # `Changes`, built up a part at a time.

    def __post_init__(self) -> None:
        self.seq, self.undo_to = self.table.seq + 1, self.table
        self.own_player = None if self.seat == DM else self.seat

    def change(self, **changes: Unpack[Changes]) -> None:
        self.table = changed(self.table, changes, self.seq)
        for part, new in changes.items():
            if part in self._changes and type(new) is dict:
                self._changes[part] |= new
            else:
                self._changes[part] = new

    def outcome(self, op: str, by: Seat, text: str) -> Outcome:
        if not self._changes:
            self.change()  # Even an entry that changes no record takes its number.
        changes: Changes = self._changes
        before = excerpt(self.undo_to, changes) if self.undo_to else None
        entry = Entry(
            self.seq,
            op,
            by,
            self.now,
            text,
            self.table.session.number,
            self.player or self.own_player,
            self.roll,
            self.story,
            changes.get("pool"),
            self.flows,
            before is not None,
            self.undoes,
            self.about,
            self.todo,
        )
        return Outcome(entry, changes, before, self._covered(entry) if self.secret else None, self.privy)

    def _covered(self, entry: Entry) -> Entry:
        # Balances are public, so a payment is told even when what it bought is not.
        payers = {flow.by: None for flow in self.flows if self.roll and (flow.tokens or flow.inspiration)}
        paid = [f"{self.name(payer)} spends on a secret roll." for payer in payers]
        return entry.cover(" ".join([*paid, self.cover]).strip())

    def narrate(self, *stories: str | None) -> None:
        """Add to the entry's story."""
        self.story = "\n".join(filter(None, (self.story, *stories))) or None

    def name(self, seat: Seat | None = None) -> str:
        seat = seat or self.seat
        return "The DM" if seat == DM else self.table.players[seat].name

    @property
    def the_dm(self) -> str:
        """How a refusal's advice starts, when the remedy is the DM's."""
        return "You" if self.seat == DM else "The DM"

    def find_player(self, player: str) -> Player:
        return find(self.table.players, player, "player")

    def find_roll(self, key: str) -> Roll:
        """A roll that this seat can see. One that it cannot is no different from one never made."""
        roll = self.table.rolls.get(key)
        if roll is None or not in_sight(roll, self.seat):
            raise Refusal("not_found", "There is no such recent roll in sight. Choose an open roll.")
        return roll

    def check_open(self, roll: Roll) -> None:
        if not roll.open_at(self.now):
            self.check_unlocked(roll)
            raise Refusal("roll_closed", f"That roll is closed. {self.the_dm} can reopen it.")

    def check_unlocked(self, roll: Roll) -> None:
        if roll.locked:
            raise Refusal("roll_closed", f"That roll is closed for good. {roll.locked}")

    def check_session(self) -> None:
        if not self.table.session.open:
            raise Refusal("no_session", f"No session is open. {self.the_dm} can start one.")

    def check_plays(self, currency: Currency) -> None:
        """Tokens need a session too."""
        if currency == "tokens":
            if not self.table.settings.pool:
                raise self.played_without("the token pool")
            self.check_session()
        elif not self.table.settings.stacking:
            raise self.played_without("Inspiration")

    def played_without(self, rule: str) -> Refusal:
        return Refusal("forbidden", f"This table plays without {rule}. {self.the_dm} can turn it on.")

    def put_roll(self, key: str, roll: Roll) -> None:
        """Store the roll that this entry is about. The entry is as secret as the roll."""
        self.change(rolls={key: roll})
        self.roll = key
        if roll.visibility != "public":
            self.secret = True
            self.privy = roll.player if roll.visibility == "private" else None

    def title(self, roll: Roll, dm: str = "the DM's") -> str:
        """Such as "Robin's attack (Longsword)"."""
        whose = f"{roll.character or self.table.players[roll.player].character.name}'s" if roll.player else dm
        detail = roll.label or roll.skill
        return f"{whose} {KINDS[roll.kind]} ({detail})" if detail else f"{whose} {KINDS[roll.kind]}"


def find(records: Mapping[str, T], key: str, noun: str) -> T:
    if key in records:
        return records[key]
    if not records:
        hint = "The table has none just now."
    else:
        hint = f"Choose {listing(map(repr, records), 'or')}." if len(records) <= 12 else "Check the id."
    raise Refusal("not_found", f"There is no {noun} {key!r}. {hint}")
