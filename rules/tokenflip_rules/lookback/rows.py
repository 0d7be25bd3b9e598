"""The ledger as a table of figures. Each payment or gain has a row to itself, so sums by seat are true."""

import csv
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..ledger import Flow
from ..values import Seat
from .hindsight import Recalled
from .tally import option_name

FORMULA_MARKS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


class Row(NamedTuple):
    seq: int
    at: float
    session: int
    op: str
    by: str
    player: str | None
    text: str
    story: str | None
    roll: str | None
    tokens: int
    inspiration: int
    lost: int
    players_pool: int | None
    dm_pool: int | None
    undone: bool
    seat: Seat | None
    character: str | None
    option: str | None


# Without the byte order mark, Excel guesses the encoding wrong.
CSV_HEADER = "\ufeff" + ",".join(f'"{column}"' for column in Row._fields) + "\r\n"


def rows(recalled: Recalled) -> Iterator[Row]:
    """A row for each of a named entry's flows, or just one if it has none. The first has the story."""
    entry, story = recalled.entry, recalled.story
    for flow in entry.flows or (Flow("", entry.player or ""),):
        whose = recalled.names.get(flow.by)
        yield Row(
            entry.seq,
            entry.at,
            entry.session,
            entry.op,
            recalled.names[entry.by].name,
            whose.name if whose else None,
            entry.text,
            story,
            entry.roll,
            flow.tokens,
            flow.inspiration,
            flow.lost,
            entry.pool.players if entry.pool else None,
            entry.pool.dm if entry.pool else None,
            recalled.undone,
            flow.by or None,
            whose.character if whose else None,
            option_name(flow) or None,
        )
        story = None


def as_csv(table: Iterable[Row], moment: Callable[[float], object]) -> str:
    """The lines that follow `CSV_HEADER`. `moment` turns seconds since 1970 into a date and time."""
    lines = _Lines()
    csv.writer(lines, quoting=csv.QUOTE_NONNUMERIC).writerows(
        (row.seq, moment(row.at), *[_inert(cell) if type(cell) is str else cell for cell in row[2:]])
        for row in table
    )
    return "".join(lines)


class _Lines(list[str]):
    write = list.append


def _inert(cell: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(FORMULA_MARKS) else cell
