"""The DM's list of NPCs. Nothing of a hidden one reaches a player."""

from typing import Annotated

from msgspec import Meta

from .. import limits
from ..command import Command
from ..ids import id_named
from ..reactions import forgetting, new_npc_id, put_npc, regard, spoken
from ..table import Npc
from ..turn import Turn, find
from ..values import Id, Name, Reaction, Tier


class SetNpc(Command, tag="set_npc", kw_only=True):
    npc: Id | None = None
    name: Name
    tier: Tier
    reaction: Reaction
    bond: Name | None = None
    forget: Annotated[tuple[Id, ...], Meta(max_length=limits.PLAYERS)] = ()
    hidden: bool | None = None

    def play(self, turn: Turn) -> str:
        feeling = regard(self.reaction, self.bond)
        key = self.npc or id_named(turn.table.npcs, self.name) or new_npc_id(turn)
        known = turn.table.npcs.get(key)
        toward = forgetting(known, self.forget).toward if known else {}
        hidden = bool(known and known.hidden) if self.hidden is None else self.hidden
        put_npc(turn, key, Npc(self.name, self.tier, self.reaction, toward, self.bond, hidden))
        told = f"{self.name} (tier {self.tier}) is {spoken(feeling)} toward the party"
        return f"{told}, and hidden from the players." if hidden else f"{told}."


class RemoveNpc(Command, tag="remove_npc"):
    npc: Id

    def play(self, turn: Turn) -> str:
        npc = find(turn.table.npcs, self.npc, "NPC")
        turn.change(npcs={self.npc: None})
        turn.secret = npc.hidden
        return f"{npc.name} leaves the story."
