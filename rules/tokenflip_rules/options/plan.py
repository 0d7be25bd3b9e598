"""Good Planning: you have had just the right item all along, and you say who it came from."""

from .. import limits
from ..command import Spend
from ..prices import Price
from ..table import Item
from ..turn import Turn
from ..words import Name, Story

MUNDANE = Price("plan", 1)
MAGIC = Price("plan_magic", 2)


class Plan(Spend, tag="plan"):
    item: Name
    npc: Name
    npc_description: Story | None = None
    magic: bool = False

    def play(self, turn: Turn) -> str:
        self.check_system(turn)
        limits.check_room(turn.table.items, limits.ITEMS, "items", "Remove one that is used up.")
        opening = self.pay(turn, (MAGIC if self.magic else MUNDANE).at(turn.table))
        item = Item(self.item, self.npc, self.npc_description, self.magic, turn.own_player, self.story)
        turn.change(items={f"item-{turn.seq}": item})
        kind = " (a common magic item)" if self.magic else ""
        return f"{opening} for Good Planning: {self.item}{kind}, from {self.npc}."
