"""What a table may choose for itself. A field's title and description are what every screen shows for it."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, field

from . import limits
from .prices import PRICES
from .record import Record
from .values import Buyers, Count, Currency, Kind, Name, SpendEffect, Timing

ALL_KINDS: tuple[Kind, ...] = get_args(Kind)


def shown(title: str, description: str) -> Meta:
    return Meta(title=title, description=description)


class AwardReason(Record, omit_defaults=False):
    name: Name
    points: Count = 1


class Settings(Record, omit_defaults=False):
    pool: Annotated[bool, shown("Token pool", "Tokens that flip between the players and the DM.")] = True
    stacking: Annotated[bool, shown("Inspiration", "Points that each player earns and keeps.")] = True
    level_cap: Annotated[bool, shown("Cap at level", "Inspiration never exceeds the character's level.")] = (
        True
    )
    cap: Annotated[Count, shown("Fixed cap", "The most Inspiration that anyone holds. 0 is no such cap.")] = 0
    session_grant: Annotated[
        Count, shown("Inspiration each session", "Given to each player who is there, as it starts.")
    ] = 0
    session_reset: Annotated[
        bool, shown("Reset each session", "Everyone's Inspiration goes back to 0 as a session starts.")
    ] = False
    heir_levels: Annotated[
        bool,
        shown("Inspiration lifts the heir", "If off, the next character starts at the dead one's level."),
    ] = True
    pass_spare: Annotated[
        bool, shown("Pass on a spare", "A player who earns Inspiration at their cap may give it away.")
    ] = False
    spend_for_others: Annotated[
        bool, shown("Spend for others", "Players may spend on each other's rolls, and give Inspiration.")
    ] = False
    extra_dice: Annotated[bool, shown("Extra dice", "Inspire adds a d20 to a roll with advantage.")] = False
    inspire_after_roll: Annotated[
        bool, shown("Inspire after the roll", "If off, it must be declared first.")
    ] = True
    tokens_on_saves: Annotated[
        bool, shown("Tokens on saves", "Boost, advantage and disadvantage work on saving throws.")
    ] = False
    require_story: Annotated[bool, shown("Require a story", "A token spend needs its story typed.")] = False
    boost_die: Annotated[Literal[4, 6, 8, 10, 12, 20], shown("Boost die", "What each Boost adds.")] = 6
    roll_window: Annotated[
        int, Meta(ge=1, le=86_400), shown("Seconds a roll stays open", "Only an open roll takes spends.")
    ] = 300
    off: Annotated[
        tuple[Name, ...], Meta(max_length=50), shown("Options turned off", "Neither offered nor sold.")
    ] = ()
    reasons: Annotated[
        tuple[AwardReason, ...],
        Meta(max_length=limits.AWARD_REASONS),
        shown("Your own award reasons", "Offered beside trait, ideal, bond and flaw."),
    ] = ()
    prices: Annotated[dict[str, Count], shown("Prices and awards", "Each from 0 to 100.")] = field(
        default_factory=dict
    )

    def __post_init__(self) -> None:
        # A table that is older than a price plays it at its default.
        for name, price in PRICES.items():
            self.prices.setdefault(name, price.default)

    def plays(self, currency: Currency) -> bool:
        return self.pool if currency == "tokens" else self.stacking


class HouseSpend(Record):
    """A spend that the table made up."""

    name: str
    currency: Currency
    price: int
    effect: SpendEffect
    who: Buyers
    kinds: tuple[Kind, ...]
    when: Timing
    amount: str | None = None
    text: str | None = None
