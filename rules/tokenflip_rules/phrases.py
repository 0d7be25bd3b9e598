"""Small pieces of English, shared by entries and refusals."""

from collections.abc import Iterable
from functools import cache

from .values import Currency


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def amount(number: int, currency: Currency) -> str:
    return count(number, "token") if currency == "tokens" else f"{number} Inspiration"


def listing(things: Iterable[object], joint: str = "and") -> str:
    *most, last = map(str, things)
    return f"{', '.join(most)} {joint} {last}" if most else last


@cache
def readable(name: str) -> str:
    """Makes "Plan magic" of `plan_magic`."""
    return name.replace("_", " ").capitalize()


def opening_words(text: str, most: int = 60) -> str:
    text = " ".join(text.split())
    if len(text) <= most:
        return text
    # Many languages put no spaces between words.
    space = text.rfind(" ", most // 2, most)
    return text[: space if space > 0 else most - 1] + "…"
