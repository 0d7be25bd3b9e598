"""Good Planning: you have had just the right item all along, and you say who it came from."""

from .. import limits
from ..command import Spend
from ..prices import Price
from ..reactions import known_npc, new_npc_id, put_npc
from ..table import Item, Npc, Table
from ..turn import Turn
from ..values import Name, Story

MUNDANE = Price("plan", 1, "Good Planning")
MAGIC = Price("plan_magic", 2, "Planning a magic item")


class Plan(Spend, tag="plan"):
    place = 4
    label = "Good Planning"
    help = "You brought just the thing. Say what it is, and who it came from."
    price = MUNDANE

    item: Name
    npc: Name
    npc_description: Story | None = None
    magic: bool = False

    @classmethod
    def priced(cls, table: Table) -> str:
        return f"{super().priced(table)}, or {MAGIC.at(table)} if it is magic"

    def play(self, turn: Turn) -> str:
        self.check_system(turn)
        limits.check_room(turn.table.items, limits.ITEMS, "items", "Remove one that is used up.")
        opening = self.pay(turn, (MAGIC if self.magic else MUNDANE).at(turn.table))
        item = Item(self.item, self.npc, self.npc_description, self.magic, turn.own_player, self.story)
        turn.change(items={f"item-{turn.seq}": item})
        if not known_npc(turn.table, self.npc) and len(turn.table.npcs) < limits.NPCS:
            put_npc(
                turn,
                new_npc_id(turn),
                Npc(self.npc, tier=1, reaction="indifferent", toward={}, ungraded=True),
            )
        kind = " (a common magic item)" if self.magic else ""
        return f"{opening} for Good Planning: {self.item}{kind}, from {self.npc}."
