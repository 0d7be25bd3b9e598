"""What the table is called."""

from ..command import Command
from ..refusal import Refusal
from ..turn import Turn
from ..values import Name


class RenameTable(Command, tag="rename_table"):
    name: Name

    def play(self, turn: Turn) -> str:
        if self.name == turn.table.name:
            raise Refusal("no_effect", "That is the table's name already. Type another.")
        turn.change(name=self.name)
        return f"The table is now called {self.name}."
