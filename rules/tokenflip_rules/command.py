"""The shapes of rule: a command, an option that the table's guide lists, and a spend.

A rule is a frozen type whose fields are the command's and whose tag is its `op`. Defining one in `options` or
`upkeep` is all it takes: reading, storing, patches, quotes and undo are the same for every rule.
"""

from typing import ClassVar, Literal

from msgspec import field

from . import payments
from .phrases import amount, readable
from .prices import Price
from .record import Record
from .refusal import Refusal
from .table import Table
from .turn import Turn
from .values import DM, Currency, Id, Seat, Story

Who = Literal["dm", "player", "any"]


class Command(Record, kw_only=True, tag_field="op"):
    op: ClassVar[str]  # Its tag, which `discovery` copies here.
    who: ClassVar[Who] = "dm"
    undoable: ClassVar[bool] = True
    reads_ledger: ClassVar[bool] = False

    as_player: Id | None = field(default=None, name="as")

    def needs(self, seq: int) -> range:
        """The entries to pass to `decide` as its ledger, when the latest is `seq`."""
        return range(0)

    def check_seat(self, seat: Seat) -> None:
        if self.who == "dm" and seat != DM:
            raise Refusal("forbidden", "Only the DM can do that, and not “as” a player. Ask the DM.")
        if self.who == "player" and seat == DM:
            raise Refusal("forbidden", "Only a player can do that. Play “as” one of them.")

    def take(self, turn: Turn) -> str:
        self.check_seat(turn.seat)
        if not self.undoable:
            turn.undo_to = None
        return self.play(turn)

    def play(self, turn: Turn) -> str:
        """Make the change on `turn`, or refuse, and return the sentence for the ledger."""
        raise NotImplementedError


class Listing(Record):
    """An option as one table plays it."""

    op: str
    name: str
    help: str
    price: str
    currency: Currency
    on_roll: bool
    mine: bool
    spend: str | None = None


class Option(Command, kw_only=True):
    """Something to do with tokens or Inspiration. It is in the guide, and a table can turn it off."""

    who: ClassVar[Who] = "any"
    currency: ClassVar[Currency] = "tokens"
    on_roll: ClassVar[bool] = False
    place: ClassVar[int] = 5  # In offers and menus, lowest first.
    label: ClassVar[str] = ""
    help: ClassVar[str] = ""
    price: ClassVar[Price | None] = None

    story: Story | None = None

    @classmethod
    def title(cls) -> str:
        return cls.label or readable(cls.op)

    @classmethod
    def is_played(cls, table: Table) -> bool:
        return table.settings.plays(cls.currency) and cls.op not in table.settings.off

    @classmethod
    def explained(cls, table: Table) -> str:
        return cls.help

    @classmethod
    def priced(cls, table: Table) -> str:
        return amount(cls.price.at(table), cls.currency) if cls.price else ""

    @classmethod
    def listings(cls, table: Table, seat: Seat) -> list[Listing]:
        if not cls.is_played(table):
            return []
        mine = seat in table.players or (seat == DM and cls.who != "player")
        help, price = cls.explained(table), cls.priced(table)
        return [Listing(cls.op, cls.title(), help, price, cls.currency, cls.on_roll, mine)]

    @classmethod
    def check_system(cls, turn: Turn) -> None:
        if cls.op in turn.table.settings.off:
            raise turn.played_without(cls.title())
        turn.check_plays(cls.currency)


class Spend(Option, kw_only=True):
    def paid_in(self, table: Table) -> Currency:
        return self.currency

    def house_name(self, table: Table) -> str | None:
        """The name of a spend that the table made up. The ledger keeps it, since the spend may not last."""
        return None

    def check_story(self, turn: Turn) -> None:
        if turn.table.settings.require_story and not self.story and self.paid_in(turn.table) == "tokens":
            raise Refusal(
                "invalid", "This table wants the story of each token spend. Add a story, then spend."
            )

    def pay(self, turn: Turn, cost: int) -> str:
        """Take the price, and return the opening words of the entry."""
        self.check_story(turn)
        if self.story:
            turn.narrate(self.story)
        table = turn.table
        return payments.pay(turn, turn.seat, self.paid_in(table), cost, self.op, self.house_name(table))
