"""Advantage on your own check or attack, before or after the die is seen."""

from msgspec.structs import replace

from .. import d20
from ..command import RollSpend
from ..prices import Price
from ..refusal import Refusal
from ..table import Roll
from ..turn import Turn

PRICE = Price("advantage", 1)


class Advantage(RollSpend, tag="advantage"):
    label = "Advantage"

    def cost(self, turn: Turn) -> int:
        return PRICE.at(turn.table)

    def amend(self, turn: Turn, roll: Roll) -> Roll:
        if roll.advantage:
            raise Refusal("no_effect", "That roll has advantage already. A Boost would still add to it.")
        return replace(roll, advantage=True)

    def tell(self, title: str, was: Roll, roll: Roll) -> str:
        return f"for advantage on {title}: {d20.reading(roll)}"
