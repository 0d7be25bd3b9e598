"""The one way the rules say no."""

from typing import Literal

Code = Literal[
    "invalid",
    "forbidden",
    "not_found",
    "not_enough",
    "no_effect",
    "roll_closed",
    "no_session",
    "conflict",
    "rate_limited",
    "unavailable",
    "stale",
]


class Refusal(Exception):
    """Nothing changed and nothing was paid. The message says what is wrong and what would work."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def at(self, place: str) -> "Refusal":
        """The same, said of one place in a file or a sheet."""
        return Refusal(self.code, f"{place}: {self.message}")

    def __str__(self) -> str:
        return self.message
