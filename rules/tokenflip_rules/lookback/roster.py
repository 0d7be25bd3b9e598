"""Who was called what. Players are renamed and leave, and characters die, so today's table cannot say."""

from msgspec.structs import replace

from ..ledger import Outcome
from ..table import Player
from ..values import DM, Seat
from .hindsight import Named, Recalled

THE_DM = Named("The DM")


class Roster:
    """Give it every outcome in order, from the ledger's first."""

    def __init__(self) -> None:
        self._names: dict[Seat, Named] = {DM: THE_DM}
        self._seated: set[Seat] = set()

    def name(self, recalled: Recalled, outcome: Outcome) -> Recalled:
        """Adds the names that held as the entry began, so a death bears the name of the dead."""
        changed = outcome.changes.get("players", {})
        self._learn({seat: player for seat, player in changed.items() if seat not in self._seated})
        entry = recalled.entry
        concerned = (entry.by, entry.player or entry.by, *(flow.by for flow in entry.flows))
        names = {seat: self._names[seat] for seat in concerned}
        self._learn(changed)
        return replace(recalled, names=names)

    def _learn(self, players: dict[str, Player | None]) -> None:
        for seat, player in players.items():
            if player:
                self._names[seat] = Named(player.name, player.character.name)
                self._seated.add(seat)
            else:
                self._seated.discard(seat)
