"""The state of one table, and the one kind of change that is ever made to it.

Records are frozen, and their dicts are never written to: a change makes a new `Table` that shares all it did
not touch. A field with a default is left out of the JSON while it has that value.
"""

from typing import Annotated, Any, TypedDict, cast, dataclass_transform

from msgspec import Meta, Struct
from msgspec.structs import replace

from .words import DM, Cause, Count, Currency, Degree, Effect, Held, Kind, Reaction, Reason, Seat, Visibility


@dataclass_transform(frozen_default=True)
class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass


class Settings(Record, omit_defaults=False):
    pool: bool = True
    stacking: bool = True
    level_cap: bool = True
    spend_for_others: bool = False
    extra_dice: bool = False
    inspire_after_roll: bool = True
    tokens_on_saves: bool = False
    require_story: bool = False
    roll_window: Annotated[int, Meta(ge=1, le=86_400)] = 300
    prices: dict[str, Count] = {}


class Session(Record):
    number: int
    open: bool
    rounds: tuple[str, ...] = ()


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


class Paid(Record):
    """One spend on a roll, and the dice it added."""

    op: str
    by: Seat
    cost: int
    currency: Currency
    d20s: tuple[int, ...] = ()
    boosts: tuple[int, ...] = ()
    story: str | None = None


class Roll(Record):
    kind: Kind
    open: bool
    closes_at: float
    d20s: tuple[int, ...]
    boosts: tuple[int, ...]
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
    label: str | None = None
    skill: str | None = None
    companion: bool = False
    visibility: Visibility = "public"
    target: int | None = None
    target_visible: bool = False
    crit_at: int = 20
    lucky: bool = False
    minimum: int = 1
    advantage_dice: int = 2
    extra_dice: int = 0
    rerolled: tuple[int, ...] = ()
    burdened: bool = False
    steadied: bool = False  # Inspiration took its disadvantage away, for good.
    forced: bool = False  # A paid success.
    unpaid: tuple[str, ...] = ()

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
    reason: Reason
    degree: Degree
    points: int
    story: str | None = None


Proposal = ProposedAlteration | ProposedAward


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


def changed(table: Table, changes: Changes, seq: int) -> Table:
    """The table with `changes` made. Playing and loading both come down to this."""
    parts: dict[str, Any] = {"seq": seq}
    for part, new in changes.items():
        if type(new) is dict:
            parts[part] = records = getattr(table, part) | new
            for key in new:
                if new[key] is None:
                    del records[key]
        else:
            parts[part] = new
    return replace(table, **parts)


def excerpt(table: Table, changes: Changes) -> Changes:
    """The records that `changes` names, as `table` has them."""
    parts: dict[str, Any] = {}
    for part, new in changes.items():
        parts[part] = held = getattr(table, part)
        if type(new) is dict:
            parts[part] = records = {}
            for key in new:
                records[key] = held.get(key)
    return cast(Changes, parts)
