"""Boost: a die on your own check or attack for each token, several at once or one after another."""

from typing import Annotated, Self

from msgspec import Meta

from .. import payments
from ..bonus import Bonus
from ..effects import Add, RollEffect
from ..prices import Price
from ..roll_spend import RollSpend
from ..table import Roll, Table
from ..turn import Turn

A_DIE = Price("boost", 1, "Boost, a die")
MOST_OFFERED = 6


class Boost(RollSpend, tag="boost"):
    place = 0
    help = "Add a die to your own check or attack. You can buy several."
    price = A_DIE

    tokens: Annotated[int, Meta(ge=1, le=20)] = 1

    @classmethod
    def explained(cls, table: Table) -> str:
        return cls.help.replace("a die", f"a d{table.settings.boost_die}")

    @classmethod
    def priced(cls, table: Table) -> str:
        return f"{super().priced(table)} a die"

    @classmethod
    def on_offer(cls, turn: Turn) -> list[Self]:
        held = payments.held(turn, turn.seat, "tokens")
        several = [cls(tokens=dice) for dice in range(2, MOST_OFFERED + 1)]
        return [cls(), *(boost for boost in several if boost.cost(turn) <= held)]

    def caption(self, table: Table) -> str:
        return f"Boost +{self.tokens}d{table.settings.boost_die}"

    def cost(self, turn: Turn) -> int:
        return self.tokens * A_DIE.at(turn.table)

    def effect(self, table: Table, roll: Roll | None) -> RollEffect:
        return Add(Bonus(self.tokens, table.settings.boost_die))

    def tell(self, effect: RollEffect, table: Table, title: str, was: Roll, roll: Roll) -> str:
        assert isinstance(effect, Add)
        return f"to Boost {title}: {effect.outcome(was, roll)}"
