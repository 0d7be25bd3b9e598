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
            raise Refusal("no_effect", "That roll has disadvantage already. Keep it for another roll.")
        if roll.steadied:
            raise Refusal(
                "no_effect", "Inspiration took that roll's disadvantage away for good. Try another."
            )
        return replace(roll, disadvantage=True)

    def check_worth(self, seen: Roll, amended: Roll) -> None:
        # A failed death save can still fall to a 1, which counts twice.
        if seen.natural == 1 or (seen.success is False and seen.kind != "death_save"):
            raise Refusal("no_effect", "That roll cannot go any worse. Keep it for another roll.")
        if not d20.missing_d20s(amended) and d20.keep(amended, amended.d20s) == seen.natural:
            raise Refusal("no_effect", "The same die would still count. Keep it for another roll.")

    def tell(self, title: str, was: Roll, roll: Roll) -> str:
        return f"for disadvantage on {title}: {d20.reading(roll)}"
