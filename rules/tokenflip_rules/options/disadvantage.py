"""Disadvantage on a check or attack of the other side."""

from ..effects import ImposeDisadvantage, RollEffect
from ..prices import Price
from ..roll_spend import RollSpend
from ..table import Roll, Table


class Disadvantage(RollSpend, tag="disadvantage"):
    help = "The other side rolls a second d20 on a check or attack, and keeps the lower."
    price = Price("disadvantage", 1)

    def effect(self, table: Table, roll: Roll | None) -> RollEffect:
        return ImposeDisadvantage()
