"""A key grants one seat at one table. Only its fingerprint is stored."""

import secrets
from collections.abc import Mapping
from hashlib import sha256

from tokenflip_rules import Seat

Keys = Mapping[str, Seat]
KeyChanges = dict[str, Seat | None]  # `None` ends a key.


def new_key() -> str:
    return secrets.token_hex(16)


def link(origin: str, table: str, key: str = "") -> str:
    return f"{origin}/t/{table}#{key}"


def pairing_code(key: str) -> str:
    return sha256(key.encode(errors="surrogateescape")).hexdigest()


def paired_fingerprint(code: str, player: str) -> str:
    # Bound to the player, so that a code copied onto another seat matches nothing.
    return sha256(f"{code}:{player}".encode()).hexdigest()


def fingerprint(key: str, player: str = "") -> str:
    return paired_fingerprint(pairing_code(key), player)


def with_changes(keys: Keys, changes: KeyChanges) -> Keys:
    return {hashed: seat for hashed, seat in {**keys, **changes}.items() if seat is not None}
