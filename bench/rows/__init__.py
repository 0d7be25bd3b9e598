"""The measurements. Each is a function from `Options` to its figures, and its docstring is their heading."""

from collections.abc import Callable, Iterator

from ..figures import Figure
from ..options import Options
from .growth import growth
from .idle import idle
from .latency import latency
from .ledger import ledger
from .module import module
from .offers import offers
from .screens import screens
from .spends import spends
from .throughput import everysec, hot, split, sqlite, sticky, throughput
from .waits import playtest, start

Row = Callable[[Options], Iterator[Figure]]

ROWS: dict[str, Row] = {
    row.__name__: row
    for row in (
        throughput,
        hot,
        sticky,
        split,
        everysec,
        sqlite,
        latency,
        idle,
        ledger,
        growth,
        offers,
        screens,
        module,
        spends,
        start,
        playtest,
    )
}
