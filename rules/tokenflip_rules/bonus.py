"""Dice or a plain number, to add to a roll or take from it."""

import re
from functools import cache
from itertools import accumulate
from typing import Self

from . import limits
from .d20 import Dice
from .phrases import listing
from .record import Record
from .refusal import Refusal

SIDES = (2, 3, 4, 6, 8, 10, 12, 20)


class Bonus(Record):
    number: int
    sides: int = 0  # 0 for a plain number.

    @classmethod
    def read(cls, typed: str) -> Self:
        """From "1d10", "d8" or "2"."""
        if found := re.fullmatch(r"\+?(\d{0,3})(?:d(\d{1,3}))?", "".join(typed.lower().split())):
            number, sides = int(found[1] or bool(found[2])), int(found[2] or 0)
            most = limits.DICE_A_SPEND if found[2] else limits.NUMBER_A_SPEND
            if 1 <= number <= most and (sides in SIDES or not found[2]):
                return cls(number, sides)
        raise Refusal(
            "invalid",
            f"“{typed}” is not an amount. Give a number from 1 to {limits.NUMBER_A_SPEND}, or up to "
            f"{limits.DICE_A_SPEND} dice of {listing(SIDES, 'or')} sides, such as 1d10.",
        )

    def __str__(self) -> str:
        return f"{self.number}d{self.sides}" if self.sides else str(self.number)

    def throw(self, dice: Dice) -> tuple[int, ...]:
        return tuple(map(dice, (self.sides,) * self.number)) if self.sides else (self.number,)

    def ways_to_reach(self, needed: int) -> int:
        """Of all the ways that it can fall, those that come to at least `needed`."""
        ways = _ways_to_reach(self)
        return ways[max(needed, 0)] if needed < len(ways) else 0


@cache
def _ways_to_reach(bonus: Bonus) -> list[int]:
    if not bonus.sides:
        return [1] * (bonus.number + 1)
    ways = [1]  # To throw each total.
    for _ in range(bonus.number):
        ways = [sum(ways[max(0, total - bonus.sides) : total]) for total in range(len(ways) + bonus.sides)]
    return list(accumulate(reversed(ways)))[::-1]
