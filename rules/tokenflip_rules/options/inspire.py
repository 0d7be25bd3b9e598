"""One point of Inspiration takes disadvantage off a d20 roll or, if it has none, gives advantage."""

from msgspec.structs import replace

from .. import d20
from ..command import RollSpend
from ..prices import Price
from ..refusal import Refusal
from ..table import Roll
from ..turn import Turn

PRICE = Price("inspire", 1)


class Inspire(RollSpend, tag="inspire"):
    who = "player"
    currency = "inspiration"
    label = "Inspire"
    place = 2

    def cost(self, turn: Turn) -> int:
        return PRICE.at(turn.table)

    def check_timing(self, turn: Turn, roll: Roll, *, declared: bool) -> None:
        if not declared and not turn.table.settings.inspire_after_roll:
            raise Refusal(
                "forbidden", "Here Inspiration is declared before the roll. Declare it on your next."
            )

    def amend(self, turn: Turn, roll: Roll) -> Roll:
        if roll.disadvantage:
            return replace(roll, disadvantage=False, steadied=True)
        if not roll.advantage:
            return replace(roll, advantage=True)
        if turn.table.settings.extra_dice:
            return d20.with_one_more_d20(roll)
        raise Refusal(
            "no_effect", "That roll has advantage already. For more dice, the DM can turn “extra dice” on."
        )

    def tell(self, title: str, was: Roll, roll: Roll) -> str:
        if was.disadvantage:
            return f"to take disadvantage off {title}: {d20.reading(roll)}"
        return f"for {'another d20' if was.advantage else 'advantage'} on {title}: {d20.reading(roll)}"
