"""A player asks for the Inspiration that they have earned, and the DM decides."""

from msgspec.structs import replace

from ..command import Option
from ..earning import DEGREES, reason_meant, worth
from ..proposals import propose
from ..refusal import Refusal
from ..table import ProposedAward, Table
from ..turn import Turn
from ..values import Degree, Name


class Claim(Option, tag="claim"):
    who = "player"
    currency = "inspiration"
    place = 7
    label = "Claim Inspiration"
    help = "You played a trait, ideal, bond or flaw. Ask the DM for the Inspiration."

    reason: Name
    degree: Degree = "played"

    @classmethod
    def priced(cls, table: Table) -> str:
        return "Earns " + " or ".join(dict.fromkeys(str(price.at(table)) for price in DEGREES.values()))

    def play(self, turn: Turn) -> str:
        self.check_system(turn)
        reason = reason_meant(turn.table, self.reason)
        if reason == "table":
            raise Refusal(
                "invalid",
                "An award for the table is the DM's to give. Claim for a trait, ideal, bond or flaw.",
            )
        return propose(turn, restated(turn, ProposedAward(turn.seat, "", reason, self.degree, 0, self.story)))


def restated(turn: Turn, claim: ProposedAward) -> ProposedAward:
    """With the points and words that hold now."""
    points, deed = worth(turn.table, claim.reason, claim.degree)
    return replace(claim, points=points, text=f"{turn.name(claim.player)} claims {points} Inspiration{deed}.")
