"""Flashback: a story from the past changes how an NPC regards your character.

It costs the steps along the ladder times the NPC's tier. One Intense reaction turns into the other in a
single step: love and hate lie close together.
"""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from ..command import Spend
from ..prices import Price
from ..reactions import BONDS, LADDER, put_npc, regard, spoken
from ..refusal import Refusal
from ..table import Npc, Regard
from ..tiers import own_tier, tier_of
from ..turn import Turn
from ..words import DM, Id, Name, Reaction, Tier

A_STEP = Price("flashback", 1)
INTENSE_TO_INTENSE = Price("intense_swap", 1)


class Flashback(Spend, tag="flashback"):
    npc: Id
    to: Reaction
    bond: Name | None = None
    toward: Id | None = None
    # For an NPC whom the flashback introduces:
    name: Name | None = None
    reaction: Reaction | None = None
    tier: Tier | None = None
    challenge: Annotated[float, Meta(ge=0, le=100)] | None = None

    def play(self, turn: Turn) -> str:
        self.check_system(turn)
        if turn.seat != DM and self.toward not in (None, turn.seat):
            raise Refusal("forbidden", "Your flashback is about your own character. Leave `toward` out.")
        player = turn.player = self.toward or turn.own_player
        whom = turn.find_player(player).character.name if player else "the party"
        npc = turn.table.npcs.get(self.npc) or self.newcomer(turn, player)

        was = npc.toward.get(player or "") or Regard(npc.reaction, npc.bond)
        now = regard(self.to, self.bond)
        if now.reaction == was.reaction:
            raise Refusal("no_effect", f"{npc.name} is {spoken(was)} already. Choose another reaction.")
        opening = self.pay(turn, self.steps(turn, was.reaction) * npc.tier * A_STEP.at(turn.table))

        if player:
            put_npc(turn, self.npc, replace(npc, toward=npc.toward | {player: now}))
        else:
            put_npc(turn, self.npc, replace(npc, reaction=now.reaction, bond=now.bond))
        return (
            f"{opening} for a flashback: {npc.name} turns from {spoken(was)} to {spoken(now)} toward {whom}."
        )

    def steps(self, turn: Turn, start: Reaction) -> int:
        if start in BONDS and self.to in BONDS:
            return INTENSE_TO_INTENSE.at(turn.table)
        return abs(LADDER.index(self.to) - LADDER.index(start))

    def newcomer(self, turn: Turn, player: str | None) -> Npc:
        if self.name is None or self.reaction is None:
            raise Refusal(
                "not_found", f"There is no NPC {self.npc!r}. To introduce them, give a `name` and `reaction`."
            )
        rated = own_tier(turn.table, player) if self.challenge is None else tier_of(self.challenge)
        return Npc(self.name, self.tier or rated, self.reaction, {})
