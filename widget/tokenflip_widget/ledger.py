"""A copy of a table's ledger, and what can be made of it."""

import csv
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from tokenflip_rules import DM, Entry, Table

from . import recap
from .errors import Refused
from .extra import require
from .names import seat_name
from .tally import Tally

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

COLUMNS = {
    "seq": "int64",
    "at": "datetime64[ms, UTC]",
    "session": "int64",
    "op": "string",
    "by": "string",
    "player": "string",
    "text": "string",
    "story": "string",
    "roll": "string",
    "tokens": "int64",
    "inspiration": "int64",
    "lost": "int64",
    "players_pool": "Int64",
    "dm_pool": "Int64",
    "undone": "bool",
}
FORMULA_MARKS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


class Ledger:
    """The `entries` that `Client.ledger` read. It does not follow later ones."""

    def __init__(self, table: Table, entries: Sequence[Entry]) -> None:
        self.table = table
        self.entries = entries
        self._undone = {entry.undoes for entry in entries}

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __repr__(self) -> str:
        return f"<Ledger of {self.table.name!r}, {len(self):,} entries>"

    def frame(self) -> "DataFrame":
        """A pandas DataFrame with a row for each entry. An undo's amounts are negative, so sums are true."""
        require("pandas")
        from pandas import DataFrame

        return DataFrame(list(self._rows()), columns=list(COLUMNS)).astype(COLUMNS).set_index("seq")

    def to_csv(self, path: str | PathLike[str]) -> Path:
        """Write `frame`'s columns for a spreadsheet. Text that could pass for a formula gets a ' in front."""
        path = Path(path).expanduser()
        # Without the byte order mark, Excel guesses the encoding wrong.
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            sheet = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            sheet.writerow(COLUMNS)
            sheet.writerows(map(_as_text, row) for row in self._rows())
        return path

    def recap(self, session: int | None = None) -> recap.Recap:
        """A session in Markdown, by default the latest here. What was undone is left out."""
        entries = self._session(session)
        return recap.write(self.table, entries[0], self._standing(entries))

    def plot_pool(self, session: int | None = None) -> "Figure":
        """Who held the tokens through a session, by default the latest here."""
        require("matplotlib")
        from . import plots

        return plots.pool(self._session(session))

    def plot_spends(self) -> "Figure":
        """Tokens spent, by option and by who spent them."""
        require("matplotlib")
        from . import plots

        return plots.spends(self._tallies())

    def plot_inspiration(self) -> "Figure":
        """Each player's Inspiration earned, spent, lost and held: who hoards, and who is overlooked."""
        require("matplotlib")
        from . import plots

        return plots.inspiration([tally for tally in self._tallies() if tally.seat != DM])

    def _session(self, number: int | None) -> list[Entry]:
        if number is None:
            number = self.entries[-1].session if self.entries else 0
        if not number:
            raise Refused("no_session", "No session has been played yet. Start one first.")
        if entries := [entry for entry in self.entries if entry.session == number]:
            return entries
        latest = self.table.session.number
        raise Refused("not_found", f"This ledger has no session {number!r}. The table's latest is {latest}.")

    def _standing(self, entries: Sequence[Entry]) -> list[Entry]:
        return [entry for entry in entries if entry.seq not in self._undone and entry.undoes is None]

    def _tallies(self) -> list[Tally]:
        return Tally.of(self.table, self._standing(self.entries))

    def _rows(self) -> Iterator[tuple[object, ...]]:
        for entry in self.entries:
            yield (
                entry.seq,
                datetime.fromtimestamp(int(entry.at), UTC),
                entry.session,
                entry.op,
                seat_name(self.table, entry.by),
                entry.player and seat_name(self.table, entry.player),
                entry.text,
                entry.story,
                entry.roll,
                sum(flow.tokens for flow in entry.flows),
                sum(flow.inspiration for flow in entry.flows),
                sum(flow.lost for flow in entry.flows),
                entry.pool and entry.pool.players,
                entry.pool and entry.pool.dm,
                entry.seq in self._undone,
            )


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_MARKS) else cell
