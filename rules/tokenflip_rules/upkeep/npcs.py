"""The DM's list of NPCs."""

from typing import Annotated

from msgspec import Meta

from .. import limits
from ..command import Command
from ..reactions import forgetting, put_npc, regard, spoken
from ..table import Npc
from ..turn import Turn, find
from ..words import Id, Name, Reaction, Tier


class SetNpc(Command, tag="set_npc"):
    npc: Id
    name: Name
    tier: Tier
    reaction: Reaction
    bond: Name | None = None
    forget: Annotated[tuple[Id, ...], Meta(max_length=limits.PLAYERS)] = ()

    def play(self, turn: Turn) -> str:
        feeling = regard(self.reaction, self.bond)
        known = turn.table.npcs.get(self.npc)
        toward = forgetting(known, self.forget).toward if known else {}
        put_npc(turn, self.npc, Npc(self.name, self.tier, self.reaction, toward, self.bond))
        return f"{self.name} (tier {self.tier}) is {spoken(feeling)} toward the party."


class RemoveNpc(Command, tag="remove_npc"):
    npc: Id

    def play(self, turn: Turn) -> str:
        npc = find(turn.table.npcs, self.npc, "NPC")
        turn.change(npcs={self.npc: None})
        return f"{npc.name} leaves the story."
