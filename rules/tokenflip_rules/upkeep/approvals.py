"""Settling a proposal: the DM approves or rejects it, or its player withdraws it."""

from msgspec.structs import replace

from ..command import Command, Option
from ..options import alter_scene, claim, flashback
from ..proposals import find_proposal
from ..refusal import Refusal
from ..table import Proposal, ProposedAlteration, ProposedAward, ProposedFlashback
from ..tiers import given_tier
from ..turn import Turn
from ..values import DM, Cause, Challenge, Count, Degree, Effect, Id, Story, Tier
from .awards import Award

PROPOSED_BY: dict[type[Proposal], type[Option]] = {
    ProposedAlteration: alter_scene.AlterScene,
    ProposedAward: claim.Claim,
    ProposedFlashback: flashback.Flashback,
}
REGRADES = {
    ProposedAlteration: "That is an alteration, so regrade its `cause` or `effect`.",
    ProposedAward: "That is a claim, so only its `degree` can be regraded.",
    ProposedFlashback: "That is a flashback, so only its `tier` can be regraded.",
}


class Approve(Command, tag="approve"):
    proposal: Id
    narration: Story | None = None
    cause: Cause | None = None
    effect: Effect | None = None
    surcharge: Count = 0
    burden: alter_scene.Burdens | None = None
    degree: Degree | None = None
    tier: Tier | None = None
    challenge: Challenge | None = None

    def play(self, turn: Turn) -> str:
        proposal = _take(turn, self.proposal)
        PROPOSED_BY[type(proposal)].check_system(turn)
        tier = given_tier(self.tier, self.challenge)
        regraded = {
            ProposedAlteration: self.cause or self.effect or self.surcharge or self.burden,
            ProposedAward: self.degree,
            ProposedFlashback: tier,
        }
        if any(grade for kind, grade in regraded.items() if kind is not type(proposal)):
            raise Refusal("invalid", REGRADES[type(proposal)])

        match proposal:
            case ProposedAward():
                turn.narrate(proposal.story, self.narration)
                award = Award(proposal.player, proposal.reason, self.degree or proposal.degree)
                return award.play(turn)
            case ProposedFlashback():
                return flashback.approve(turn, proposal, tier, self.narration)
        proposal = replace(
            proposal,
            cause=self.cause or proposal.cause,
            effect=self.effect or proposal.effect,
            burden=proposal.burden if self.burden is None else self.burden,
        )
        return alter_scene.approve(turn, proposal, self.surcharge, self.narration)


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


def restated(turn: Turn, proposal: Proposal) -> Proposal:
    """A waiting proposal on today's terms. Raises the `Refusal` that keeps it waiting."""
    PROPOSED_BY[type(proposal)].check_system(turn)
    match proposal:
        case ProposedAward():
            return claim.restated(turn, proposal)
        case ProposedFlashback():
            return flashback.restated(turn, proposal)
    return alter_scene.restated(turn, proposal)


def _take(turn: Turn, key: str) -> Proposal:
    proposal = find_proposal(turn.table, key)
    turn.change(proposals={key: None})
    turn.player = proposal.player
    return proposal


def _title(turn: Turn, proposal: Proposal) -> str:
    if isinstance(proposal, ProposedAward):
        return f"{turn.name(proposal.player)}'s claim for {proposal.points} Inspiration"
    if isinstance(proposal, ProposedFlashback):
        return f"{turn.name(proposal.player)}'s flashback with {proposal.name}"
    return f"{turn.name(proposal.player)}'s proposal to alter the scene"
