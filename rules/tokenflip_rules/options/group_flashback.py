"""A flashback aimed at a group: advantage on Persuasion or Performance, or a third d20 if it has that."""

from msgspec.structs import replace

from .. import d20
from ..command import RollSpend
from ..prices import Price
from ..refusal import Refusal
from ..table import Roll
from ..tiers import own_tier
from ..turn import Turn
from ..words import Tier

A_TIER = Price("group_flashback", 1)
SKILLS = ("persuasion", "performance")


class GroupFlashback(RollSpend, tag="group_flashback"):
    label = "Group flashback"

    tier: Tier | None = None

    def cost(self, turn: Turn) -> int:
        return (self.tier or own_tier(turn.table, turn.own_player)) * A_TIER.at(turn.table)

    def check_standing(self, turn: Turn, roll: Roll) -> None:
        super().check_standing(turn, roll)
        if roll.kind != "check" or (roll.skill or "").lower() not in SKILLS:
            raise Refusal("forbidden", "A group flashback needs a Persuasion or Performance check.")

    def amend(self, turn: Turn, roll: Roll) -> Roll:
        if not roll.advantage:
            return replace(roll, advantage=True)
        if roll.disadvantage:
            raise Refusal(
                "no_effect", "Only the first die counts while it has disadvantage too. Try a Boost."
            )
        if roll.extra_dice:
            raise Refusal("no_effect", "That check has its extra d20 already. Try a Boost.")
        return d20.with_one_more_d20(roll)

    def tell(self, title: str, was: Roll, roll: Roll) -> str:
        gain = "another d20" if was.advantage else "advantage"
        return f"for a group flashback, which gives {gain} on {title}: {d20.reading(roll)}"
