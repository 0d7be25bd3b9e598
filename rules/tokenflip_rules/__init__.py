"""Tokenflip's rules, as pure functions over frozen types. There is no I/O, clock or global die in here.

`decide` plays a command, `quote` and `offers` preview one, and `view` and `updates` say what a seat may see.
"""

from .command import Command
from .d20 import Dice
from .guide import Guide, guide
from .ledger import Entry, Flow, Outcome
from .odds import Odds
from .patches import merge
from .quotes import Offer, Quote, Upcoming, offers, quote, quote_proposal
from .reactions import BONDS
from .reading import read
from .referee import COMMANDS, AnyCommand, decide, founding, new_table, parse, replay
from .refusal import Code, Refusal
from .settings import AwardReason, HouseSpend, Settings
from .sight import seen_entry, updates, view
from .table import (
    BLANK,
    Alteration,
    Changes,
    Character,
    Item,
    Npc,
    Paid,
    Personality,
    Player,
    Pool,
    Proposal,
    ProposedAlteration,
    ProposedAward,
    ProposedFlashback,
    Regard,
    Roll,
    Session,
    Table,
)
from .turn import find
from .upkeep.undo import Undo
from .values import DM, VIEWER, Cause, Currency, Degree, Effect, Kind, Reaction, Reason, Seat, Visibility

__all__ = [
    "BLANK",
    "BONDS",
    "COMMANDS",
    "DM",
    "VIEWER",
    "Alteration",
    "AnyCommand",
    "AwardReason",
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
    "Guide",
    "HouseSpend",
    "Item",
    "Kind",
    "Npc",
    "Odds",
    "Offer",
    "Outcome",
    "Paid",
    "Personality",
    "Player",
    "Pool",
    "Proposal",
    "ProposedAlteration",
    "ProposedAward",
    "ProposedFlashback",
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
    "find",
    "founding",
    "guide",
    "merge",
    "new_table",
    "offers",
    "parse",
    "quote",
    "quote_proposal",
    "read",
    "replay",
    "seen_entry",
    "updates",
    "view",
]
