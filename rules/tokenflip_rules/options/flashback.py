"""Flashback: a story from the past changes how an NPC regards your character.

It costs the fewest steps along the ladder, times the NPC's tier. One Intense reaction turns into the other
in a single step: love and hate lie close together. A player who brings in someone new makes a proposal, since
only the DM knows that NPC's tier.
"""

from collections.abc import Callable

from msgspec.structs import replace

from .. import payments
from ..command import Spend
from ..ids import id_named
from ..phrases import count
from ..prices import Price
from ..proposals import propose
from ..reactions import LADDER, known_npc, new_npc_id, put_npc, regard, spoken
from ..refusal import Refusal
from ..table import Npc, ProposedFlashback, Regard, Table
from ..tiers import given_tier
from ..turn import Turn
from ..words import DM, Challenge, Id, Name, Reaction, Tier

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
        if key := _find(turn.table, self.npc, self.name, hidden_too=turn.seat == DM):
            npc = turn.table.npcs[key]
        elif self.name is None or self.reaction is None:
            raise Refusal(
                "not_found", "Nobody like that is known. To bring them in, give a name and reaction."
            )
        elif turn.seat == DM:
            key = self.npc or new_npc_id(turn)
            npc = Npc(self.name, given_tier(self.tier, self.challenge) or 1, self.reaction, {})
        else:
            self.check_story(turn)
            draft = ProposedFlashback(
                turn.seat, "", self.name, self.reaction, self.to, 0, self.npc, self.bond, self.story
            )
            proposal = restated(turn, draft)
            payments.check_balance(turn, turn.seat, "tokens", proposal.cost)
            turn.proposed = proposal.cost
            return propose(turn, proposal)
        return _turn_npc(turn, key, npc, player, feeling, lambda cost: self.pay(turn, cost))


def steps(table: Table, start: Reaction, end: Reaction) -> int:
    low, high = sorted((LADDER.index(start), LADDER.index(end)))
    round_the_ends = low + INTENSE_TO_INTENSE.at(table) + len(LADDER) - 1 - high
    return min(high - low, round_the_ends)


def restated(turn: Turn, proposal: ProposedFlashback) -> ProposedFlashback:
    """With the price and words that hold now."""
    _, npc = _subject(turn, proposal)
    cost, change = _change(turn, npc, proposal.player, Regard(proposal.to, proposal.bond))
    text = f"{turn.name(proposal.player)} proposes a flashback, for {count(cost, 'token')} at tier {npc.tier}"
    return replace(proposal, cost=cost, text=f"{text}: {change}.")


def approve(turn: Turn, proposal: ProposedFlashback, tier: int | None, narration: str | None) -> str:
    turn.check_pool()
    key, npc = _subject(turn, proposal)
    if prepared := _find(turn.table, key, proposal.name, hidden_too=True):
        # They come into the open under the name that the player used, which may not be the DM's.
        known = turn.table.npcs[prepared]
        key, npc = prepared, replace(npc, tier=known.tier) if known.hidden else known
    turn.story = "\n".join(filter(None, (proposal.story, narration))) or None
    told = _turn_npc(
        turn,
        key or new_npc_id(turn),
        replace(npc, tier=tier or npc.tier),
        proposal.player,
        Regard(proposal.to, proposal.bond),
        lambda cost: payments.pay(turn, proposal.player, "tokens", cost, Flashback.op),
    )
    return f"The DM approves, and {told}"


def _find(table: Table, key: str | None, name: str | None, *, hidden_too: bool) -> str | None:
    if key in table.npcs and (hidden_too or not table.npcs[str(key)].hidden):
        return key
    if name is None:
        return None
    return known_npc(table, name) or (id_named(table.npcs, name) if hidden_too else None)


def _subject(turn: Turn, proposal: ProposedFlashback) -> tuple[str | None, Npc]:
    """The NPC as the players know them. They may have met since it was proposed."""
    if key := _find(turn.table, proposal.npc, proposal.name, hidden_too=False):
        return key, turn.table.npcs[key]
    return proposal.npc, Npc(proposal.name, 1, proposal.reaction, {})


def _change(turn: Turn, npc: Npc, player: str | None, now: Regard) -> tuple[int, str]:
    whom = turn.find_player(player).character.name if player else "the party"
    was = npc.toward.get(player or "") or Regard(npc.reaction, npc.bond)
    if now.reaction == was.reaction:
        raise Refusal("no_effect", f"{npc.name} is {spoken(was)} already. Choose another reaction.")
    cost = steps(turn.table, was.reaction, now.reaction) * npc.tier * A_STEP.at(turn.table)
    return cost, f"{npc.name} turns from {spoken(was)} to {spoken(now)} toward {whom}"


def _turn_npc(
    turn: Turn, key: str, npc: Npc, player: str | None, now: Regard, pay: Callable[[int], str]
) -> str:
    cost, change = _change(turn, npc, player, now)
    opening = pay(cost)
    if player:
        put_npc(turn, key, replace(npc, toward=npc.toward | {player: now}))
    else:
        put_npc(turn, key, replace(npc, reaction=now.reaction, bond=now.bond))
    if npc.hidden:
        turn.cover = "The DM spends out of sight."
    return f"{opening} for a flashback: {change}."
