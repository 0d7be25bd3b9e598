"""Earning Inspiration: for playing a trait, ideal, bond or flaw, or for being good to the table."""

from .. import inspiration
from ..command import Command
from ..prices import Price
from ..proposals import propose
from ..refusal import Refusal
from ..table import ProposedAward
from ..turn import Turn
from ..words import Degree, Id, Reason, Story

DEGREES = {"played": Price("played", 1), "detriment": Price("detriment", 2)}
FOR_THE_TABLE = Price("table", 1)


class Award(Command, tag="award"):
    player: Id
    reason: Reason
    degree: Degree = "played"
    story: Story | None = None

    def play(self, turn: Turn) -> str:
        turn.check_stacking()
        player = turn.find_player(self.player)
        points, deed = _worth(turn, self.reason, self.degree)
        excess = inspiration.gain(turn, self.op, self.player, player, points)
        turn.player, turn.story = self.player, self.story
        return f"{player.name} earns {points} Inspiration for {deed}.{excess}"


class Claim(Command, tag="claim"):
    who = "player"

    reason: Reason
    degree: Degree = "played"
    story: Story | None = None

    def play(self, turn: Turn) -> str:
        turn.check_stacking()
        if self.reason == "table":
            raise Refusal(
                "invalid",
                "An award for the table is the DM's to give. Claim for a trait, ideal, bond or flaw.",
            )
        points, deed = _worth(turn, self.reason, self.degree)
        text = f"{turn.name()} claims {points} Inspiration for {deed}."
        return propose(turn, ProposedAward(turn.seat, text, self.reason, self.degree, points, self.story))


def _worth(turn: Turn, reason: Reason, degree: Degree) -> tuple[int, str]:
    if reason != "table":
        hurt = " to their detriment" if degree == "detriment" else ""
        return DEGREES[degree].at(turn.table), f"playing their {reason}{hurt}"
    if degree == "detriment":
        raise Refusal("invalid", "An award for the table has no detriment. Leave `degree` out.")
    return FOR_THE_TABLE.at(turn.table), "making the table better"
