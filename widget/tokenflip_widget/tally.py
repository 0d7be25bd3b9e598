"""What each seat has earned, spent and lost, added up from the ledger's flows."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from tokenflip_rules import DM, Entry, Flow, Table

from .names import seat_name


@dataclass
class Tally:
    """`tokens` are by option; the rest is Inspiration. In a whole ledger, earned = spent + lost + held."""

    seat: str
    name: str
    held: int = 0
    earned: int = 0
    spent: int = 0
    lost: int = 0
    tokens: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, table: Table, entries: Iterable[Entry]) -> list[Self]:
        """One for each seat, even if it did nothing, and for each former player who did something."""
        tallies = {key: cls(key, player.name, player.inspiration) for key, player in table.players.items()}
        tallies[DM] = cls(DM, seat_name(table, DM))
        for entry in entries:
            for flow in entry.flows:
                if flow.by not in tallies:
                    tallies[flow.by] = cls(flow.by, seat_name(table, flow.by))
                tallies[flow.by].add(flow)
        return list(tallies.values())

    def add(self, flow: Flow) -> None:
        if flow.tokens:
            self.tokens[flow.op] += flow.tokens
        self.lost += flow.lost
        change = flow.inspiration + flow.lost
        if change > 0 or flow.op == "adjust_inspiration":  # A correction mends what was earned.
            self.earned += change
        else:
            self.spent -= change
