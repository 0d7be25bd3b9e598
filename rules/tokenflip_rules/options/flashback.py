"""Flashback: a story from the past changes how an NPC regards your character.

It costs the fewest steps along the ladder, times the NPC's tier. One Intense reaction turns into the other
in a single step: love and hate lie close together. Only the DM says an NPC's tier, so a player's
flashback with someone whom the DM has not graded is a proposal.
"""

from msgspec.structs import replace

from .. import payments
from ..command import Spend
from ..ids import id_named
from ..phrases import count
from ..prices import Price
from ..proposals import propose
from ..reactions import LADDER, known_npc, new_npc_id, put_npc, regard, spoken
from ..record import Record
from ..refusal import Refusal
from ..table import Npc, ProposedFlashback, Regard, Table
from ..tiers import given_tier
from ..turn import Turn
from ..values import DM, Challenge, Id, Name, Reaction, Tier

A_STEP = Price("flashback", 1, "Flashback, a step and tier")
INTENSE_TO_INTENSE = Price("intense_swap", 1, "Steps from Intense to Intense")


class Flashback(Spend, tag="flashback", kw_only=True):
    label = "Flashback"
    help = "You two have met before. Tell the story, and change how an NPC regards you."
    price = A_STEP

    npc: Id | None = None
    to: Reaction
    bond: Name | None = None
    toward: Id | None = None
    # For an NPC whom the flashback introduces. Only the DM's word on the tier counts.
    name: Name | None = None
    reaction: Reaction | None = None
    tier: Tier | None = None
    challenge: Challenge | None = None

    @classmethod
    def priced(cls, table: Table) -> str:
        return f"{super().priced(table)} a step, times the NPC's tier"

    def play(self, turn: Turn) -> str:
        self.check_system(turn)
        if turn.seat != DM and self.toward not in (None, turn.seat):
            raise Refusal("forbidden", "Your flashback is about your own character. Leave `toward` out.")
        player = turn.player = self.toward or turn.own_player
        feeling = regard(self.to, self.bond)
        if key := _npc_meant(turn.table, self.npc, self.name, hidden_too=turn.seat == DM):
            npc = turn.table.npcs[key]
            if npc.ungraded and turn.seat != DM:
                return self.propose(turn, key, npc.name, npc.reaction)
        elif self.name is None or self.reaction is None:
            raise Refusal(
                "not_found", "Nobody like that is known. To bring them in, give a name and reaction."
            )
        elif turn.seat != DM:
            return self.propose(turn, self.npc, self.name, self.reaction)
        else:
            key = self.npc or new_npc_id(turn)
            npc = Npc(self.name, given_tier(self.tier, self.challenge) or 1, self.reaction, {})

        shift = _shift(turn, npc, player, feeling)
        opening = self.pay(turn, shift.cost)
        put_npc(turn, key, shift.npc)
        if npc.hidden:
            turn.cover = "The DM spends out of sight."
        return f"{opening} for a flashback: {shift.told}."

    def propose(self, turn: Turn, key: str | None, name: str, reaction: Reaction) -> str:
        self.check_story(turn)
        draft = ProposedFlashback(turn.seat, "", name, reaction, self.to, 0, key, self.bond, self.story)
        proposal = restated(turn, draft)
        turn.proposed = proposal.cost
        return propose(turn, proposal)


class Shift(Record):
    """What a flashback would cost, and make of its NPC."""

    cost: int
    npc: Npc
    told: str


def steps(table: Table, start: Reaction, end: Reaction) -> int:
    low, high = sorted((LADDER.index(start), LADDER.index(end)))
    round_the_ends = low + INTENSE_TO_INTENSE.at(table) + len(LADDER) - 1 - high
    return min(high - low, round_the_ends)


def _shift(turn: Turn, npc: Npc, player: str | None, now: Regard) -> Shift:
    """Toward that player's character or, given none, the whole party."""
    was = Regard(npc.reaction, npc.bond)
    if player:
        whom, was = turn.find_player(player).character.name, npc.toward.get(player, was)
        shifted = replace(npc, toward=npc.toward | {player: now})
    else:
        whom, shifted = "the party", replace(npc, reaction=now.reaction, bond=now.bond)
    if now.reaction == was.reaction:
        raise Refusal("no_effect", f"{npc.name} is {spoken(was)} already. Choose another reaction.")
    cost = steps(turn.table, was.reaction, now.reaction) * npc.tier * A_STEP.at(turn.table)
    return Shift(cost, shifted, f"{npc.name} turns from {spoken(was)} to {spoken(now)} toward {whom}")


def restated(turn: Turn, proposal: ProposedFlashback) -> ProposedFlashback:
    """With the price and words that hold now, as far as this seat knows."""
    key, shift = _proposed_shift(turn, proposal)
    payments.check_balance(turn, proposal.player, "tokens", shift.cost)
    price = f"{count(shift.cost, 'token')} at tier {shift.npc.tier}"
    text = f"{turn.name(proposal.player)} proposes a flashback, for {price}: {shift.told}."
    if key and turn.table.npcs[key].hidden:
        text += f" This is your hidden NPC, {turn.table.npcs[key].name}."
    return replace(proposal, cost=shift.cost, text=text)


def approve(turn: Turn, proposal: ProposedFlashback, tier: int | None, narration: str | None) -> str:
    key, shift = _proposed_shift(turn, proposal, tier)
    opening = payments.pay(turn, proposal.player, "tokens", shift.cost, Flashback.op)
    put_npc(turn, key or proposal.npc or new_npc_id(turn), shift.npc)
    turn.narrate(proposal.story, narration)
    return f"The DM approves, and {opening} for a flashback: {shift.told}."


def _proposed_shift(
    turn: Turn, proposal: ProposedFlashback, tier: int | None = None
) -> tuple[str | None, Shift]:
    """The newcomer's id, if the players have met them since or the DM has them hidden, and their shift."""
    npc = Npc(proposal.name, 1, proposal.reaction, {})
    if key := _npc_meant(turn.table, proposal.npc, proposal.name, hidden_too=turn.seat == DM):
        known = turn.table.npcs[key]
        # A hidden one comes into the open under the name that the player used, which may not be the DM's.
        npc = replace(npc, tier=known.tier) if known.hidden else known
    npc = replace(npc, tier=tier or npc.tier, ungraded=False)
    return key, _shift(turn, npc, proposal.player, Regard(proposal.to, proposal.bond))


def _npc_meant(table: Table, key: str | None, name: str | None, *, hidden_too: bool) -> str | None:
    if key and key in table.npcs and (hidden_too or not table.npcs[key].hidden):
        return key
    if name is None:
        return None
    return known_npc(table, name) or (id_named(table.npcs, name) if hidden_too else None)
