"""The Settings tab: the rules in play, their prices, and the table's links."""

from msgspec.structs import asdict

from ..names import spoken
from .controls import Desk, Form, Order, heading
from .fields import Field, Flag, Number
from .links import table_links
from .parts import Group, Part

# In the order shown. A setting or price that is not here comes last, under its own name.
LABELS = {
    "pool": "The token pool",
    "stacking": "Stacking Inspiration",
    "level_cap": "Inspiration is capped at level",
    "spend_for_others": "Players may spend for each other",
    "extra_dice": "Inspiration piles on d20s",
    "inspire_after_roll": "Inspire after seeing the die",
    "tokens_on_saves": "Tokens work on saving throws",
    "require_story": "Token spends need a typed story",
    "roll_window": "Seconds open",
    "boost": "Boost, a die",
    "advantage": "Advantage",
    "disadvantage": "Disadvantage",
    "plan": "Good Planning",
    "plan_magic": "Planning, magic",
    "flashback": "Flashback, a step",
    "group_flashback": "Group, a tier",
    "intense_swap": "Intense swap, steps",
    "mundane": "Cause: mundane",
    "unusual": "Cause: unusual",
    "supernatural": "Cause: supernatural",
    "random": "Effect: random",
    "tenuous": "Effect: tenuous",
    "lasting": "Effect: lasting",
    "alter_minimum": "Alteration, at least",
    "inspire": "Inspire",
    "succeed": "Succeed",
    "played": "Award: played",
    "detriment": "Award: detriment",
    "died": "Award: died of it",
    "table": "Award: the table",
}


def settings(desk: Desk) -> Part:
    def setting(name: str, value: object) -> Field:
        kind = Flag if isinstance(value, bool) else Number
        return kind(LABELS.get(name, spoken(name)), lambda table: getattr(table.settings, name))

    def price(name: str) -> Field:
        return Number(LABELS.get(name, spoken(name)), lambda table: table.settings.prices[name])

    def touched(fields: dict[str, Field], typed: Order) -> Order:
        """Only these are sent, so that a change made elsewhere meanwhile stands."""
        return {name: value for name, value in typed.items() if fields[name].in_use}

    held = asdict(desk.table.settings)
    priced = held.pop("prices")
    prices = {name: price(name) for name in LABELS | priced if name in priced}
    rules = {name: setting(name, value) for name, value in held.items()}
    return Group(
        "column settings",
        heading("Rules in play"),
        Form(desk, "Save rules", lambda typed: {"op": "configure", "settings": touched(rules, typed)}, rules),
        heading("Prices and awards"),
        Form(
            desk,
            "Save prices",
            lambda typed: {"op": "configure", "settings": {"prices": touched(prices, typed)}},
            prices,
        ),
        heading("Links"),
        table_links(desk),
    )
