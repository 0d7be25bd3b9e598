"""The DM hands out Inspiration, to one player or to all."""

from .. import inspiration
from ..command import Command
from ..earning import worth
from ..refusal import Refusal
from ..turn import Turn
from ..values import Degree, Id, Name, Story


class Award(Command, tag="award"):
    player: Id | None = None
    reason: Name | None = None
    degree: Degree = "played"
    story: Story | None = None
    everyone: bool = False

    def play(self, turn: Turn) -> str:
        turn.check_plays("inspiration")
        if self.everyone == (self.player is not None):
            raise Refusal("invalid", "Name the `player` to award, or else set `everyone`.")
        if self.player:
            name, earners = turn.find_player(self.player).name, [self.player]
        else:
            name, earners = "Everyone", _everyone(turn)
        points, deed = worth(turn.table, self.reason, self.degree)
        excess = "".join(inspiration.earn(turn, self.op, key, points) for key in earners)
        turn.player = self.player
        turn.narrate(self.story)
        return f"{name} earns {points} Inspiration{deed}.{excess}"


def _everyone(turn: Turn) -> list[str]:
    """Those who are here or, between sessions, the whole party."""
    table = turn.table
    if here := [key for key, player in table.players.items() if player.present or not table.session.open]:
        return here
    raise Refusal("no_effect", "Nobody is here to award. Mark a player present first.")
