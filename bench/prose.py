"""Text that differs in every run, and compresses about as well as English."""

import random
from itertools import accumulate

_LETTERS = "eeeeetttaaaoooiiinnnssshhrrddllucmfwygpbvk"
WORDS = [
    "".join(random.choices(_LETTERS, k=random.randint(2, 4 + rank.bit_length() // 2))) for rank in range(5000)
]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def prose(characters: int) -> str:
    return " ".join(random.choices(WORDS, cum_weights=_ZIPF, k=characters // 3 + 1))[: characters - 1] + "."
