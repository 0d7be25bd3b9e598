"""The server's dice. They come from the system's secure source, so no run of rolls foretells the next."""

import secrets
from collections.abc import Iterator
from functools import cache

DICE_A_DRAW = 32  # Each draw is a system call.


def roll_die(faces: int) -> int:
    return next(_throws(faces))


@cache
def _throws(faces: int) -> Iterator[int]:
    """The digits of a random number, in that base, are fair dice."""
    while True:
        number = secrets.randbelow(faces**DICE_A_DRAW)
        for _ in range(DICE_A_DRAW):
            number, digit = divmod(number, faces)
            yield digit + 1
