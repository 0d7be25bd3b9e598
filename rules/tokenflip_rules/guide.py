"""The rules as one table plays them, for its menus and its help."""

from msgspec.structs import replace

from .command import Listing
from .earning import DEGREES, FOR_THE_TABLE
from .options import OPTIONS
from .options.alter_scene import CAUSES, EFFECTS, AlterScene
from .options.flashback import Flashback
from .phrases import amount
from .prices import Price
from .record import Record
from .settings import Settings
from .table import Table
from .values import DM, Currency, Seat
from .vocabulary import CHOICES, TOPICS, Choice, Topic


class Guide(Record):
    options: list[Listing]
    topics: list[Topic]
    choices: dict[str, list[Choice]]


def guide(table: Table, seat: Seat) -> Guide:
    settings = table.settings
    topics = [
        settings.pool and TOPICS["pool"],
        settings.stacking and _inspiration(settings),
        AlterScene.is_played(table) and TOPICS["burden"],
        Flashback.is_played(table) and TOPICS["reactions"],
        settings.stacking and settings.heir_levels and TOPICS["heir"],
    ]
    own = [Choice(own.name, own.name, price=amount(own.points, "inspiration")) for own in settings.reasons]
    reasons = _priced(table, "reason", "inspiration", FOR_THE_TABLE) + own
    return Guide(
        [listed for option in OPTIONS for listed in option.listings(table, seat)],
        [topic for topic in topics if isinstance(topic, Topic)],
        {
            "cause": _priced(table, "cause", "tokens", *CAUSES.values()),
            "effect": _priced(table, "effect", "tokens", *EFFECTS.values()),
            "degree": _priced(table, "degree", "inspiration", *DEGREES.values()),
            "reason": [reason for reason in reasons if seat == DM or reason.value != "table"],
        },
    )


def _priced(table: Table, kind: str, currency: Currency, *prices: Price) -> list[Choice]:
    words: dict[object, str] = {price.name: amount(price.at(table), currency) for price in prices}
    return [replace(choice, price=words.get(choice.value)) for choice in CHOICES[kind]]


def _inspiration(settings: Settings) -> Topic:
    topic = TOPICS["inspiration"]
    sentences = [
        topic.text,
        settings.level_cap and "You hold no more than your character's level.",
        settings.cap and f"You hold {settings.cap} at most.",
        "It is reset as each session starts." if settings.session_reset else "It lasts between sessions.",
        settings.session_grant and f"You gain {settings.session_grant} at each session.",
    ]
    return replace(topic, text=" ".join(words for words in sentences if isinstance(words, str)))
