"""Making, changing and ending the table's own spends. Entries and rolls keep what they were bought as."""

from typing import Annotated

from msgspec import Meta, field

from .. import limits
from ..command import Command
from ..house_rules import checked
from ..ids import id_named, new_id
from ..phrases import amount
from ..refusal import Refusal
from ..settings import ALL_KINDS, HouseSpend
from ..turn import Turn, find
from ..values import Buyers, Count, Currency, Id, Kind, Name, Sentence, SpendEffect, Timing


class SetSpend(Command, tag="set_spend", kw_only=True):
    spend: Id | None = None
    name: Name
    text: Sentence | None = None
    currency: Currency
    price: Count
    effect: SpendEffect
    amount: Annotated[str, Meta(max_length=20)] | Annotated[int, Meta(ge=-1000, le=1000)] | None = None
    buyers: Buyers = field(default="both", name="who")
    kinds: Annotated[tuple[Kind, ...], Meta(max_length=20)] = ALL_KINDS
    when: Timing = "any"

    def among(self, spends: dict[str, HouseSpend]) -> tuple[str, HouseSpend]:
        """Its id and its record, if it can stand among those."""
        namesake = id_named(spends, self.name)
        key = self.spend or namesake or new_id(self.name, spends)
        if namesake not in (None, key):
            raise Refusal("invalid", f"There is a spend called {self.name} already. Choose another name.")
        if key not in spends:
            limits.check_room(spends, limits.HOUSE_SPENDS, "spends of your own", "Remove one first.")
        size = None if self.amount is None else str(self.amount).strip()
        fields = self.currency, self.price, self.effect, self.buyers, self.kinds, self.when
        return key, checked(HouseSpend(self.name, *fields, size, self.text))

    def play(self, turn: Turn) -> str:
        key, spend = self.among(turn.table.spends)
        was = turn.table.spends.get(key)
        if was == spend:
            raise Refusal("no_effect", "That is the spend already. Change something first.")
        turn.change(spends={key: spend})
        told = f"{spend.name}, for {amount(spend.price, spend.currency)}"
        return f"The DM {'changes' if was else 'adds'} a spend: {told}."


class RemoveSpend(Command, tag="remove_spend"):
    spend: Id

    def play(self, turn: Turn) -> str:
        spend = find(turn.table.spends, self.spend, "spend")
        turn.change(spends={self.spend: None})
        return f"The DM removes a spend: {spend.name}."
