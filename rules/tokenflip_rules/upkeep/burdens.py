"""A burden that ends without a reported roll: the DM lifts it, or its player bore it with real dice."""

from ..burdens import shed_burden
from ..command import Command
from ..turn import Turn
from ..values import Id


class ClearBurden(Command, tag="clear_burden"):
    player: Id

    def play(self, turn: Turn) -> str:
        shed_burden(turn, self.player)
        turn.player = self.player
        return f"The DM lifts a burden from {turn.name(self.player)}."


class BearBurden(Command, tag="bear_burden"):
    who = "player"

    def play(self, turn: Turn) -> str:
        shed_burden(turn, turn.seat)
        return f"{turn.name()} has borne a burden."
