"""A flashback aimed at a group: advantage on Persuasion or Performance, or a third d20 if it has that."""

from .. import d20
from ..effects import GainAdvantage, OneMoreD20, RollEffect
from ..prices import Price
from ..refusal import Refusal
from ..roll_spend import RollSpend
from ..table import Roll, Table
from ..tiers import own_tier
from ..turn import Turn
from ..values import Tier

A_TIER = Price("group_flashback", 1, "Group flashback, a tier")
SKILLS = ("persuasion", "performance")


class GroupFlashback(RollSpend, tag="group_flashback"):
    help = "A story from your past sways a crowd: advantage on Persuasion or Performance."
    price = A_TIER

    tier: Tier | None = None

    @classmethod
    def priced(cls, table: Table) -> str:
        return f"{super().priced(table)} a tier"

    def cost(self, turn: Turn) -> int:
        return (self.tier or own_tier(turn.table, turn.own_player)) * A_TIER.at(turn.table)

    def check_standing(self, turn: Turn, roll: Roll) -> None:
        super().check_standing(turn, roll)
        if roll.kind != "check" or (roll.skill or "").lower() not in SKILLS:
            raise Refusal("forbidden", "A group flashback needs a Persuasion or Performance check.")

    def effect(self, table: Table, roll: Roll | None) -> RollEffect:
        if not roll or not roll.advantage:
            return GainAdvantage()
        if roll.disadvantage:
            raise Refusal(
                "no_effect", "Only the first die counts while it has disadvantage too. Try a Boost."
            )
        if roll.extra_dice:
            raise Refusal("no_effect", "That check has its extra d20 already. Try a Boost.")
        return OneMoreD20()

    def tell(self, effect: RollEffect, table: Table, title: str, was: Roll, roll: Roll) -> str:
        gain = "another d20" if was.advantage else "advantage"
        return f"for a group flashback, which gives {gain} on {title}: {d20.reading(roll)}"

    def todo(self, table: Table) -> str:
        return "Roll one more d20 on Persuasion or Performance, and keep the highest."
