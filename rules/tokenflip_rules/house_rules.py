"""A table's rules as one bundle, and the checks on what a DM types into it."""

from collections.abc import Mapping
from functools import cache
from typing import Any, get_type_hints

from msgspec import inspect
from msgspec.structs import replace

from .bonus import Bonus
from .earning import REASONS
from .ids import folded
from .options import BUILT_IN
from .prices import PRICES
from .reading import choose, read
from .record import Record
from .refusal import Refusal
from .settings import ALL_KINDS, HouseSpend, Settings
from .values import Count

SETTING_TYPES = get_type_hints(Settings, include_extras=True)


class Rules(Record):
    settings: Settings
    spends: dict[str, HouseSpend]


@cache
def described(setting: str) -> tuple[str, str, inspect.Type]:
    """A setting's title, description and type."""
    shape = inspect.type_info(SETTING_TYPES[setting])
    assert isinstance(shape, inspect.Metadata)
    words = shape.extra_json_schema or {}
    return words["title"], words["description"], shape.type


def with_settings(settings: Settings, typed: Mapping[str, Any]) -> Settings:
    """`settings`, but for those that `typed` names. Its `prices` may be partial too."""
    new: dict[str, Any] = {}
    for key, value in typed.items():
        name = choose(key, SETTING_TYPES, "a setting")
        if name == "prices" and isinstance(value, dict):
            new[name] = settings.prices | dict(_price(*item) for item in value.items())
        else:
            new[name] = read(value, SETTING_TYPES[name], described(name)[0])
    if "off" in new:
        off = {choose(op, BUILT_IN, "an option to turn off") for op in new["off"]}
        new["off"] = tuple(op for op in BUILT_IN if op in off)
    names = [*REASONS, *(folded(reason.name) for reason in new.get("reasons", ()))]
    if twice := [name for name in names if names.count(name) > 1]:
        raise Refusal("invalid", f"There is a reason called “{twice[0]}” already. Choose another name.")
    return replace(settings, **new)


def _price(typed: str, value: object) -> tuple[str, int]:
    name = choose(typed, PRICES, "a price")
    return name, read(value, Count, PRICES[name].label)


def checked(spend: HouseSpend) -> HouseSpend:
    """The spend in its one stored form, if it can ever be bought."""
    sized = spend.effect in ("add", "subtract")
    if sized and not spend.amount:
        raise Refusal("invalid", f"Give an amount to {spend.effect}: dice such as 1d10, or a number.")
    if spend.amount and not sized:
        raise Refusal("invalid", "Only adding and subtracting take an amount. Leave it out.")
    if spend.currency == "inspiration" and spend.who == "dm":
        raise Refusal("invalid", "The DM holds no Inspiration. Price it in tokens, or let players buy it.")
    if not set(spend.kinds) - ({"initiative"} if spend.effect == "succeed" else set()):
        raise Refusal("invalid", "That works on no kind of roll. Choose at least one.")
    return replace(
        spend,
        amount=str(Bonus.read(spend.amount)) if spend.amount else None,
        who="players" if spend.currency == "inspiration" else spend.who,
        kinds=tuple(kind for kind in ALL_KINDS if kind in spend.kinds),
    )
