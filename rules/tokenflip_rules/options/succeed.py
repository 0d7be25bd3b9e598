"""Three points of Inspiration turn a failed d20 roll into a success: a hit, but never a critical."""

from ..effects import ForceSuccess, RollEffect
from ..prices import Price
from ..roll_spend import RollSpend
from ..table import Roll, Table


class Succeed(RollSpend, tag="succeed"):
    who = "player"
    currency = "inspiration"
    place = 2
    help = "Your failed d20 roll succeeds. An attack hits, but is no critical."
    price = Price("succeed", 3)

    def effect(self, table: Table, roll: Roll | None) -> RollEffect:
        return ForceSuccess()
