"""Settling a proposal: the DM approves or rejects it, or its player withdraws it."""

from msgspec.structs import replace

from ..command import Command
from ..options import alter_scene
from ..refusal import Refusal
from ..table import Proposal, ProposedAward
from ..turn import Turn, find
from ..words import DM, Cause, Count, Degree, Effect, Id, Story
from .awards import Award


class Approve(Command, tag="approve"):
    proposal: Id
    narration: Story | None = None
    cause: Cause | None = None
    effect: Effect | None = None
    surcharge: Count = 0
    burden: alter_scene.Burdens | None = None
    degree: Degree | None = None

    def play(self, turn: Turn) -> str:
        proposal = _take(turn, self.proposal)
        if isinstance(proposal, ProposedAward):
            if self.cause or self.effect or self.surcharge or self.burden:
                raise Refusal("invalid", "That is a claim, so only its `degree` can be regraded.")
            story = "\n".join(filter(None, (proposal.story, self.narration))) or None
            return Award(proposal.player, proposal.reason, self.degree or proposal.degree, story).play(turn)
        if self.degree:
            raise Refusal("invalid", "That is an alteration, so regrade its `cause` or `effect`.")
        regraded = replace(
            proposal,
            cause=self.cause or proposal.cause,
            effect=self.effect or proposal.effect,
            burden=proposal.burden if self.burden is None else self.burden,
        )
        return alter_scene.approve(turn, regraded, self.surcharge, self.narration)


class Reject(Command, tag="reject"):
    proposal: Id

    def play(self, turn: Turn) -> str:
        return f"The DM turns down {_title(turn, _take(turn, self.proposal))}."


class Withdraw(Command, tag="withdraw"):
    who = "any"

    proposal: Id

    def play(self, turn: Turn) -> str:
        proposal = _take(turn, self.proposal)
        if turn.seat not in (DM, proposal.player):
            raise Refusal("forbidden", "That proposal is not yours. Ask the DM to reject it.")
        return f"{_title(turn, proposal)} is withdrawn."


def _take(turn: Turn, key: str) -> Proposal:
    proposal = find(turn.table.proposals, key, "pending proposal")
    turn.change(proposals={key: None})
    turn.player = proposal.player
    return proposal


def _title(turn: Turn, proposal: Proposal) -> str:
    if isinstance(proposal, ProposedAward):
        return f"{turn.name(proposal.player)}'s claim for {proposal.points} Inspiration"
    return f"{turn.name(proposal.player)}'s proposal to alter the scene"
