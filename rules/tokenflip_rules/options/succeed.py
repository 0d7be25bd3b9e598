"""Three points of Inspiration turn a failed d20 roll into a success: a hit, but never a critical."""

from msgspec.structs import replace

from ..command import RollSpend
from ..prices import Price
from ..refusal import Refusal
from ..table import Roll
from ..turn import Turn

PRICE = Price("succeed", 3)


class Succeed(RollSpend, tag="succeed"):
    who = "player"
    currency = "inspiration"
    label = "Succeed"
    place = 2

    def cost(self, turn: Turn) -> int:
        return PRICE.at(turn.table)

    def check_standing(self, turn: Turn, roll: Roll) -> None:
        super().check_standing(turn, roll)
        if roll.kind == "initiative":
            raise Refusal("forbidden", "Initiative neither fails nor succeeds. Try a Boost or advantage.")

    def check_timing(self, turn: Turn, roll: Roll, *, declared: bool) -> None:
        if roll.visibility == "blind":
            raise Refusal("forbidden", "Success cannot be declared on a blind roll. Declare another spend.")

    def amend(self, turn: Turn, roll: Roll) -> Roll:
        return replace(roll, forced=True)

    def check_worth(self, turn: Turn, seen: Roll, amended: Roll) -> None:
        if seen.critical or seen.success:
            raise Refusal("no_effect", "That roll has succeeded already. Keep your Inspiration.")

    def check_in_secret(self, turn: Turn, roll: Roll, *, declared: bool) -> None:
        # This gives away a hidden target, which is better than taking three points for nothing.
        self.check_worth(turn, roll, roll)
        if declared and roll.target is None:
            raise Refusal("no_effect", "No target is known. If the roll fails, spend on it afterwards.")

    def tell(self, title: str, was: Roll, roll: Roll) -> str:
        return f"and {title} succeeds"
