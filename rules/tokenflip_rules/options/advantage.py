"""Advantage on your own check or attack, before or after the die is seen."""

from ..effects import GainAdvantage, RollEffect
from ..prices import Price
from ..roll_spend import RollSpend
from ..table import Roll, Table


class Advantage(RollSpend, tag="advantage"):
    help = "Roll a second d20 on your own check or attack, and keep the higher."
    price = Price("advantage", 1)

    def effect(self, table: Table, roll: Roll | None) -> RollEffect:
        return GainAdvantage()
