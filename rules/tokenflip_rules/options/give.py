"""Hand Inspiration to another player, at tables that let players help each other or pass on a spare."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from .. import inspiration
from ..command import Spend
from ..ledger import Flow
from ..refusal import Refusal
from ..table import Table
from ..turn import Turn
from ..values import Id


class Give(Spend, tag="give"):
    who = "player"
    currency = "inspiration"
    place = 7
    label = "Give Inspiration"
    help = "Hand some of your Inspiration to another player."

    to: Id
    points: Annotated[int, Meta(ge=1, le=100)] = 1

    @classmethod
    def is_played(cls, table: Table) -> bool:
        return super().is_played(table) and (table.settings.spend_for_others or table.settings.pass_spare)

    @classmethod
    def explained(cls, table: Table) -> str:
        if table.settings.spend_for_others:
            return cls.help
        return "When you earn Inspiration and can hold no more, pass it to a player who has room."

    def play(self, turn: Turn) -> str:
        self.check_system(turn)
        giver, settings = turn.table.players[turn.seat], turn.table.settings
        spare = giver.spare and settings.pass_spare and self.points == 1
        if not spare and not settings.spend_for_others:
            if settings.pass_spare:
                raise Refusal("not_enough", "Only a spare can be passed on: one earned while at your cap.")
            raise Refusal(
                "forbidden", "Inspiration is not shared here. The DM can turn “Spend for others” on."
            )
        friend = turn.find_player(self.to)
        if self.to == turn.seat:
            raise Refusal("no_effect", "That Inspiration is yours already. Choose another player.")
        if inspiration.capped(turn.table, friend, friend.inspiration + 1) == friend.inspiration:
            raise Refusal("no_effect", f"{friend.name} is at their cap. Choose another player.")

        if spare:
            turn.change(players={turn.seat: replace(giver, spare=False)})
            turn.flows += (Flow(self.op, turn.seat, lost=-1),)  # It was counted as lost to the cap.
            turn.story = self.story
            told = f"{giver.name} passes their spare Inspiration to {friend.name}."
        else:
            told = f"{self.pay(turn, self.points)} as a gift to {friend.name}."
        return told + inspiration.gain(turn, self.op, self.to, friend, self.points)
