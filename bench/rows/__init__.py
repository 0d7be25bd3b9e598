"""The measurements. Each is a function from `Options` to its figures, and its docstring is their heading."""

from collections.abc import Callable, Iterator

from ..figures import Figure
from ..options import Options
from .chores import backups, looking_back, setting_up
from .club import club
from .idle import idle
from .latency import latency
from .ledger import ledger
from .module import module
from .neighbours import neighbours
from .offers import offers
from .phone import campaign_on_phone, every_limit, opening
from .screens import screens
from .spends import spends
from .throughput import hot, sqlite, sticky, throughput
from .waits import playtest, start

Row = Callable[[Options], Iterator[Figure]]

ROWS: dict[str, Row] = {
    row.__name__: row
    for row in (
        opening,
        campaign_on_phone,
        every_limit,
        screens,
        module,
        offers,
        spends,
        looking_back,
        setting_up,
        playtest,
        club,
        neighbours,
        throughput,
        hot,
        sticky,
        sqlite,
        latency,
        idle,
        ledger,
        backups,
        start,
    )
}
