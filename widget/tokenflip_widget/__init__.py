"""Run a Tokenflip table from a notebook or a script.

from tokenflip_widget import connect
dm = connect()  # asks for the DM link, unless TOKENFLIP_LINK holds it
dm              # the live panel
"""

from .client import Client
from .connecting import connect
from .errors import BadLink, MissingExtra, OutcomeUnknown, Refused, TokenflipError, Unreachable
from .ledger import Ledger
from .link import Link
from .playtest import Habit, compare, simulate

__all__ = [
    "BadLink",
    "Client",
    "Habit",
    "Ledger",
    "Link",
    "MissingExtra",
    "OutcomeUnknown",
    "Refused",
    "TokenflipError",
    "Unreachable",
    "compare",
    "connect",
    "simulate",
]
