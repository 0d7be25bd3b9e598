"""Boost: a d6 on your own check or attack for each token, several at once or one after another."""

from typing import Annotated, Self

from msgspec import Meta

from .. import d20
from ..command import RollSpend
from ..phrases import listing
from ..prices import Price
from ..refusal import Refusal
from ..table import Roll
from ..turn import Turn
from ..words import DM

A_DIE = Price("boost", 1)
MOST_OFFERED = 6


class Boost(RollSpend, tag="boost"):
    label = "Boost"
    place = 0

    tokens: Annotated[int, Meta(ge=1, le=20)] = 1

    @classmethod
    def on_offer(cls, turn: Turn) -> list[Self]:
        held = turn.table.pool.dm if turn.seat == DM else turn.table.pool.players
        several = [cls(tokens=dice) for dice in range(2, MOST_OFFERED + 1)]
        return [cls(), *(boost for boost in several if boost.cost(turn) <= held)]

    def caption(self) -> str:
        return f"Boost +{self.tokens}d6"

    def cost(self, turn: Turn) -> int:
        return self.tokens * A_DIE.at(turn.table)

    def d6s(self) -> int:
        return self.tokens

    def check_worth(self, turn: Turn, seen: Roll, amended: Roll) -> None:
        if seen.fumble:
            raise Refusal("no_effect", "A natural 1 misses whatever the total. Only another d20 can help.")
        if seen.critical or seen.success:
            raise Refusal("no_effect", d20.SUCCEEDED)

    def tell(self, title: str, was: Roll, roll: Roll) -> str:
        added = listing(roll.boosts[len(was.boosts) :])
        return f"to Boost {title}: {self.tokens}d6 adds {added}, for a total of {d20.result(roll)}"
