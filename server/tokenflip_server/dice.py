"""The server's dice. They come from the system's secure source, so no run of rolls foretells the next."""

import secrets


def roll_die(faces: int) -> int:
    return secrets.randbelow(faces) + 1
