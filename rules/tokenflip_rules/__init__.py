"""Tokenflip's rules, as pure functions over frozen types. There is no I/O, clock or global die in here.

`decide` plays a command, `quote` and `offers` preview one, and `view` and `updates` say what a seat may see.
"""

from .command import Command
from .d20 import Dice
from .ledger import Entry, Flow, Outcome
from .odds import Odds
from .patches import merge
from .quotes import Offer, Quote, Upcoming, offers, quote
from .reactions import BONDS
from .reading import read
from .referee import COMMANDS, AnyCommand, decide, founding, new_table, parse, replay
from .refusal import Code, Refusal
from .sight import seen_entry, updates, view
from .table import (
    BLANK,
    Alteration,
    Changes,
    Character,
    Item,
    Npc,
    Paid,
    Player,
    Pool,
    Proposal,
    ProposedAlteration,
    ProposedAward,
    Regard,
    Roll,
    Session,
    Settings,
    Table,
    excerpt,
)
from .turn import find
from .upkeep.undo import Undo
from .words import DM, VIEWER, Cause, Currency, Degree, Effect, Kind, Reaction, Reason, Seat, Visibility

__all__ = [
    "BLANK",
    "BONDS",
    "COMMANDS",
    "DM",
    "VIEWER",
    "Alteration",
    "AnyCommand",
    "Cause",
    "Changes",
    "Character",
    "Code",
    "Command",
    "Currency",
    "Degree",
    "Dice",
    "Effect",
    "Entry",
    "Flow",
    "Item",
    "Kind",
    "Npc",
    "Odds",
    "Offer",
    "Outcome",
    "Paid",
    "Player",
    "Pool",
    "Proposal",
    "ProposedAlteration",
    "ProposedAward",
    "Quote",
    "Reaction",
    "Reason",
    "Refusal",
    "Regard",
    "Roll",
    "Seat",
    "Session",
    "Settings",
    "Table",
    "Undo",
    "Upcoming",
    "Visibility",
    "decide",
    "excerpt",
    "find",
    "founding",
    "merge",
    "new_table",
    "offers",
    "parse",
    "quote",
    "read",
    "replay",
    "seen_entry",
    "updates",
    "view",
]
