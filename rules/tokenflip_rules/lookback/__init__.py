"""Looking back over a ledger: the recap, the search, and the figures for a spreadsheet.

Everything here takes entries one at a time, as their reader may see them, and holds no more for a long
campaign than for a short one.
"""

from .hindsight import AHEAD, Hindsight, Recalled
from .markdown import markdown
from .recap import Recap, Recapper, for_recap
from .roster import Roster
from .rows import CSV_HEADER, Row, as_csv, rows
from .search import Search, Subject
from .tally import Tally, tallies

__all__ = [
    "AHEAD",
    "CSV_HEADER",
    "Hindsight",
    "Recalled",
    "Recap",
    "Recapper",
    "Roster",
    "Row",
    "Search",
    "Subject",
    "Tally",
    "as_csv",
    "for_recap",
    "markdown",
    "rows",
    "tallies",
]
