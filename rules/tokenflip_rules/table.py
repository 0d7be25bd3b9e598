"""The state of one table, and the one kind of change that is ever made to it.

Records are frozen, and their dicts are never written to: a change makes a new `Table` that shares all it did
not touch. A field with a default is left out of the JSON while it has that value.
"""

from typing import Any, TypedDict

from msgspec import field
from msgspec.structs import force_setattr, replace

from .record import Record
from .settings import HouseSpend, Settings
from .values import DM, Cause, Currency, Degree, Effect, Held, Kind, Reaction, Seat, Visibility


class Session(Record):
    number: int
    open: bool
    rounds: tuple[str, ...] = ()
    granted: tuple[str, ...] = ()  # Those who have had this session's Inspiration.


class Pool(Record):
    players: Held
    dm: Held


class Character(Record):
    name: str
    level: int
    sheet: str | None = None
    heir: bool = False  # Their level was inherited, and no sheet has reached it yet.


class Player(Record):
    name: str
    character: Character
    inspiration: Held
    burdens: Held
    present: bool
    fallen: tuple[str, ...] = ()  # The sheets of their dead characters.
    spare: bool = False  # They earned Inspiration at their cap, and may pass it on.


class Personality(Record):
    trait: str | None = None
    ideal: str | None = None
    bond: str | None = None
    flaw: str | None = None


class Paid(Record):
    """One spend on a roll, and the dice it added."""

    op: str
    by: Seat
    cost: int
    currency: Currency
    d20s: tuple[int, ...] = ()
    boosts: tuple[int, ...] = ()
    story: str | None = None
    name: str | None = None
    sides: tuple[int, ...] = ()


class Roll(Record):
    kind: Kind
    open: bool
    closes_at: float
    d20s: tuple[int, ...]  # Those in play. A reroll replaces one where it lies.
    boosts: tuple[int, ...]  # All that was added to the total, or (below zero) taken from it.
    modifier: int
    advantage: bool
    disadvantage: bool
    spends: dict[str, Paid]
    # These five follow from the rest: see `d20.settle`.
    kept: int
    total: int
    critical: bool
    fumble: bool = False
    success: bool | None = None

    player: str | None = None
    character: str | None = None  # Their name at the time.
    label: str | None = None
    skill: str | None = None
    companion: bool = False
    visibility: Visibility = "public"
    target: int | None = None
    target_visible: bool = False
    crit_at: int = 20
    fumble_at: int = 1
    lucky: bool = False
    luck_spent: bool = False
    minimum: int = 1
    maximum: int = 20
    advantage_dice: int = 2
    extra_dice: int = 0
    rerolled: tuple[int, ...] = ()  # Which of `d20s` Lucky rerolled.
    discarded: tuple[int, ...] = ()  # The faces that paid rerolls threw out.
    sides: tuple[int, ...] = ()  # Of the die behind each of `boosts`, or 0. Empty while all are d6s.
    burdened: bool = False
    steadied: bool = False  # Inspiration took its disadvantage away, for good.
    forced: bool = False  # A paid success.
    unpaid: tuple[str, ...] = ()
    locked: str | None = None  # Why it is closed for good.
    unshown: tuple[str, ...] = ()  # Those of `spends` that came too late for its card.

    @property
    def roller(self) -> Seat:
        return self.player or DM

    @property
    def natural(self) -> int:
        return self.d20s[self.kept]

    def open_at(self, now: float) -> bool:
        return self.open and now < self.closes_at


class Regard(Record):
    reaction: Reaction
    bond: str | None = None


class Npc(Record):
    name: str
    tier: int
    reaction: Reaction
    toward: dict[str, Regard]
    bond: str | None = None
    hidden: bool = False
    ungraded: bool = False  # A player brought them in, and the DM has not yet said their tier.


class ProposedAlteration(Record, tag_field="kind", tag="alteration"):
    player: str
    text: str
    cause: Cause
    effect: Effect
    cost: int
    burden: tuple[str, ...] = ()
    story: str | None = None


class ProposedAward(Record, tag_field="kind", tag="claim"):
    player: str
    text: str
    reason: str
    degree: Degree
    points: int
    story: str | None = None


class ProposedFlashback(Record, tag_field="kind", tag="flashback"):
    player: str
    text: str
    name: str
    reaction: Reaction
    to: Reaction
    cost: int
    npc: str | None = None
    bond: str | None = None
    story: str | None = None


Proposal = ProposedAlteration | ProposedAward | ProposedFlashback


class Alteration(Record):
    cause: Cause
    effect: Effect
    player: str | None = None
    story: str | None = None
    narration: str | None = None


class Item(Record):
    name: str
    npc: str
    npc_description: str | None = None
    magic: bool = False
    player: str | None = None
    story: str | None = None


class Table(Record, omit_defaults=False):
    name: str
    settings: Settings
    session: Session
    pool: Pool
    players: dict[str, Player]
    rolls: dict[str, Roll]
    npcs: dict[str, Npc]
    proposals: dict[str, Proposal]
    alterations: dict[str, Alteration]
    items: dict[str, Item]
    spends: dict[str, HouseSpend] = field(default_factory=dict)
    personalities: dict[str, Personality] = field(default_factory=dict)
    # No view has these two. `seated` is the entry at which each id was last given to someone new.
    seated: dict[str, int] = field(default_factory=dict)
    seq: int = 0


BLANK = Table("", Settings(), Session(0, open=False), Pool(0, 0), {}, {}, {}, {}, {}, {})


class Changes(TypedDict, total=False):
    """Some of a table's records, each whole. `None` stands for one that is not there."""

    name: str
    settings: Settings
    session: Session
    pool: Pool
    players: dict[str, Player | None]
    rolls: dict[str, Roll | None]
    npcs: dict[str, Npc | None]
    proposals: dict[str, Proposal | None]
    alterations: dict[str, Alteration | None]
    items: dict[str, Item | None]
    spends: dict[str, HouseSpend | None]
    personalities: dict[str, Personality | None]


def changed(table: Table, changes: Changes, seq: int) -> Table:
    """The table with `changes` made. Playing and loading both come down to this."""
    copy = replace(table, seq=seq)  # Nobody else has it yet, so it can be written to.
    for part, new in changes.items():
        if type(new) is dict:
            force_setattr(copy, part, records := getattr(table, part) | new)
            for key in new:
                if new[key] is None:
                    del records[key]
        else:
            force_setattr(copy, part, new)
    return copy


def excerpt(table: Table, changes: Changes) -> Changes:
    """The records that `changes` names, as `table` has them."""
    parts: dict[str, Any] = {}
    for part, new in changes.items():
        parts[part] = held = getattr(table, part)
        if type(new) is dict:
            parts[part] = records = {}
            for key in new:
                records[key] = held.get(key)
    return parts  # type: ignore[return-value]  # `cast` is a call, and every command comes this way.
