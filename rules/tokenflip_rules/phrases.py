"""Small pieces of English, shared by entries and refusals."""

from collections.abc import Iterable

from .words import Currency


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def amount(number: int, currency: Currency) -> str:
    return count(number, "token") if currency == "tokens" else f"{number} Inspiration"


def listing(things: Iterable[object], joint: str = "and") -> str:
    *most, last = map(str, things)
    return f"{', '.join(most)} {joint} {last}" if most else last
