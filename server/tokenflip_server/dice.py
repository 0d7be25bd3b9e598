"""The server's dice. They come from the system's secure source, so no run of rolls foretells the next."""

import secrets
from itertools import chain, repeat

_noise = chain.from_iterable(map(secrets.token_bytes, repeat(4096)))  # Spares each die a system call.


def roll_die(faces: int) -> int:
    while (byte := next(_noise)) >= 256 - 256 % faces:
        pass  # These last few values would favour the low faces.
    return byte % faces + 1
