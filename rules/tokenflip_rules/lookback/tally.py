"""What each seat has earned, spent and lost, added up from the ledger's flows."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..ledger import Flow
from ..options import OPTIONS
from ..phrases import readable
from ..table import Table
from ..values import DM, Seat
from .hindsight import Recalled
from .roster import THE_DM

SPENDS = {option.op: option for option in OPTIONS}


def option_name(flow: Flow) -> str:
    """What was paid for or gained by: "Good Planning", "Award", or a house spend's name."""
    if flow.name:
        return flow.name
    return SPENDS[flow.op].title() if flow.op in SPENDS else readable(flow.op)


@dataclass
class Tally:
    """`tokens` are by option; the rest is Inspiration. In a whole ledger, earned = spent + lost + held."""

    seat: Seat
    name: str
    held: int = 0
    earned: int = 0
    spent: int = 0
    lost: int = 0
    tokens: Counter[str] = field(default_factory=Counter)

    def add(self, flow: Flow) -> None:
        if flow.tokens:
            self.tokens[option_name(flow)] += flow.tokens
        self.lost += flow.lost
        change = flow.inspiration + flow.lost
        if change < 0 and flow.op in SPENDS:
            self.spent -= change
        else:  # A correction mends what was earned.
            self.earned += change


class Tallies(dict[Seat, Tally]):
    """One for each seat, even if it did nothing, and for each former player who did something."""

    def __init__(self, table: Table) -> None:
        for seat, player in table.players.items():
            self[seat] = Tally(seat, player.name, player.inspiration)
        self[DM] = Tally(DM, THE_DM.name)

    def add(self, recalled: Recalled) -> None:
        for flow in recalled.entry.flows if recalled.stands else ():
            if flow.by not in self:
                self[flow.by] = Tally(flow.by, recalled.names[flow.by].name)
            self[flow.by].add(flow)


def tallies(table: Table, ledger: Iterable[Recalled]) -> list[Tally]:
    so_far = Tallies(table)
    for recalled in ledger:
        so_far.add(recalled)
    return list(so_far.values())
