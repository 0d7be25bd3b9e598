"""One point of Inspiration takes disadvantage off a d20 roll or, if it has none, gives advantage."""

from ..effects import GainAdvantage, LiftDisadvantage, OneMoreD20, RollEffect
from ..prices import Price
from ..refusal import Refusal
from ..roll_spend import RollSpend
from ..table import Roll, Table
from ..turn import Turn


class Inspire(RollSpend, tag="inspire"):
    who = "player"
    currency = "inspiration"
    place = 2
    help = "Take disadvantage off one of your d20 rolls. If it has none, gain advantage."
    price = Price("inspire", 1)

    def check_allowed(self, turn: Turn, roll: Roll, *, declared: bool) -> None:
        if not declared and not turn.table.settings.inspire_after_roll:
            raise Refusal(
                "forbidden", "Here Inspiration is declared before the roll. Declare it on your next."
            )

    def effect(self, table: Table, roll: Roll | None) -> RollEffect:
        if roll and roll.disadvantage:
            return LiftDisadvantage()
        if not roll or not roll.advantage:
            return GainAdvantage()
        if table.settings.extra_dice:
            return OneMoreD20()
        raise Refusal(
            "no_effect", "That roll has advantage already. For more dice, the DM can turn “Extra dice” on."
        )

    def todo(self, table: Table) -> str:
        return "Roll with advantage, or drop your disadvantage if you have it."
