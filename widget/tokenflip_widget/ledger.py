"""A copy of a table's ledger, and what can be made of it."""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from tokenflip_rules import DM, Entry, Table
from tokenflip_rules.lookback import CSV_HEADER, Recalled, Row, as_csv, rows, tallies

from .downloads import PRIVATE
from .errors import Refused
from .extra import require
from .recap import Recap, session_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

# Each of the other columns is text.
TYPES = {"at": "datetime64[ms, UTC]", "players_pool": "Int64", "dm_pool": "Int64", "undone": "bool"}
TYPES |= dict.fromkeys(("seq", "session", "tokens", "inspiration", "lost"), "int64")


class Ledger:
    """The `entries` that `Client.ledger` read. It does not follow later ones."""

    def __init__(self, table: Table, recalled: Sequence[Recalled], recap: Callable[[int], Recap]) -> None:
        self.table = table
        self.entries = [one.entry for one in recalled]
        self._recalled, self._recap = recalled, recap

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __repr__(self) -> str:
        return f"<Ledger of {self.table.name!r}, {len(self):,} entries>"

    def frame(self) -> "DataFrame":
        """A pandas DataFrame with a row for each payment or gain, and one for each entry that has none.

        An undo's amounts are the opposite of what it undid, so sums are true.
        """
        require("pandas")
        from pandas import DataFrame

        cells = [(row.seq, _moment(row.at), *row[2:]) for row in self._rows()]
        types = dict.fromkeys(Row._fields, "string") | TYPES
        return DataFrame(cells, columns=list(Row._fields)).astype(types).set_index("seq")

    def totals(self) -> "DataFrame":
        """Each seat's tokens spent, and Inspiration earned, spent, lost and held: the plots' figures."""
        require("pandas")
        from pandas import DataFrame

        cells = [
            (tally.name, tally.tokens.total(), tally.earned, tally.spent, tally.lost, tally.held)
            for tally in tallies(self.table, self._recalled)
        ]
        return DataFrame(cells, columns=["player", "tokens", "earned", "spent", "lost", "held"]).set_index(
            "player"
        )

    def to_csv(self, path: str | PathLike[str]) -> Path:
        """Write `frame`'s columns for a spreadsheet. Text that could pass for a formula gets a ' in front."""
        path = Path(path).expanduser()
        path.touch(PRIVATE)
        path.write_bytes((CSV_HEADER + as_csv(self._rows(), _moment)).encode())
        return path

    def recap(self, session: int | None = None) -> Recap:
        """Ask the server for a session's recap, by default the latest here."""
        return self._recap(self._session(session)[0].session)

    def plot_pool(self, session: int | None = None) -> "Figure":
        """Who held the tokens through a session, by default the latest here."""
        require("matplotlib")
        from . import plots

        return plots.pool(self._session(session))

    def plot_spends(self) -> "Figure":
        """Tokens spent, by option and by who spent them."""
        require("matplotlib")
        from . import plots

        return plots.spends(tallies(self.table, self._recalled))

    def plot_inspiration(self) -> "Figure":
        """Each player's Inspiration earned, spent, lost and held: who hoards, and who is overlooked."""
        require("matplotlib")
        from . import plots

        return plots.inspiration([tally for tally in tallies(self.table, self._recalled) if tally.seat != DM])

    def _session(self, session: int | None) -> list[Entry]:
        """Its entries, from the start that was not undone."""
        starts = {
            one.entry.session: one.entry.seq
            for one in self._recalled
            if one.entry.op == "start_session" and one.stands
        }
        number = max(starts, default=0) if session is None else session_number(session)
        if number in starts:
            return [entry for entry in self if entry.session == number and entry.seq >= starts[number]]
        if not (latest := self.table.session.number):
            raise Refused("no_session", "No session has been played yet. Start one first.")
        raise Refused("not_found", f"This ledger has no session {number}. The table's latest is {latest}.")

    def _rows(self) -> Iterator[Row]:
        return (row for recalled in self._recalled for row in rows(recalled))


def _moment(at: float) -> datetime:
    return datetime.fromtimestamp(int(at), UTC)
