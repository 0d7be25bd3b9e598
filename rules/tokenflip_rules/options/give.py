"""Hand Inspiration to another player, at tables that let players help each other."""

from typing import Annotated

from msgspec import Meta

from .. import inspiration
from ..command import Spend
from ..refusal import Refusal
from ..turn import Turn
from ..words import Id


class Give(Spend, tag="give"):
    who = "player"
    currency = "inspiration"

    to: Id
    points: Annotated[int, Meta(ge=1, le=100)] = 1

    def play(self, turn: Turn) -> str:
        self.check_system(turn)
        if not turn.table.settings.spend_for_others:
            raise Refusal(
                "forbidden", "Inspiration is not shared here. The DM can turn “spend for others” on."
            )
        friend = turn.find_player(self.to)
        if self.to == turn.seat:
            raise Refusal("no_effect", "That Inspiration is yours already. Choose another player.")
        if inspiration.capped(turn.table, friend, friend.inspiration + 1) == friend.inspiration:
            raise Refusal("no_effect", f"{friend.name} is at their cap. Spend on their rolls instead.")
        opening = self.pay(turn, self.points)
        excess = inspiration.gain(turn, self.op, self.to, friend, self.points)
        return f"{opening} as a gift to {friend.name}.{excess}"
