"""Disadvantage on a check or attack of the other side."""

from msgspec.structs import replace

from .. import d20
from ..command import RollSpend
from ..prices import Price
from ..refusal import Refusal
from ..table import Roll
from ..turn import Turn
from ..words import DM

PRICE = Price("disadvantage", 1)


class Disadvantage(RollSpend, tag="disadvantage"):
    label = "Disadvantage"

    def cost(self, turn: Turn) -> int:
        return PRICE.at(turn.table)

    def check_standing(self, turn: Turn, roll: Roll) -> None:
        if (roll.roller == DM) == (turn.seat == DM):
            raise Refusal("forbidden", "That roll is your own side's. Choose one of the other side's.")

    def amend(self, turn: Turn, roll: Roll) -> Roll:
        if roll.disadvantage:
            raise Refusal("no_effect", "That roll has disadvantage already. Spend on another roll.")
        if roll.steadied:
            raise Refusal(
                "no_effect", "Inspiration took that roll's disadvantage away for good. Spend on another roll."
            )
        return replace(roll, disadvantage=True)

    def check_worth(self, turn: Turn, seen: Roll, amended: Roll) -> None:
        worst = d20.keep(amended, seen.d20s + (1,) * d20.missing_d20s(amended))
        if d20.rank(seen, worst) >= d20.rank(seen, seen.natural):
            raise Refusal("no_effect", "That roll would come out no worse. Spend on another roll.")
        if seen.kind == "death_save":
            return  # Whether it passes or fails, a 1 counts as two failures and a 20 revives.
        if seen.success is False:
            raise Refusal("no_effect", "That roll has failed already. Spend on another roll.")
        if seen.success and seen.kind != "attack" and d20.settle(replace(seen, d20s=(worst,))).success:
            raise Refusal("no_effect", "That roll would succeed all the same. Spend on another roll.")

    def tell(self, title: str, was: Roll, roll: Roll) -> str:
        return f"for disadvantage on {title}: {d20.reading(roll)}"
