"""A key grants one seat at one table. Only its fingerprint is stored.

These functions return changes to a table's keys, in which `None` ends one.
"""

import secrets
from collections.abc import Mapping
from hashlib import sha256

from tokenflip_rules import DM, Refusal, Seat

from . import limits

Keys = Mapping[str, Seat]
KeyChanges = dict[str, Seat | None]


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


def granting(keys: Keys, hashed: str, seat: Seat) -> KeyChanges:
    if sum(holder == seat for holder in keys.values()) >= limits.KEYS_A_SEAT:
        raise Refusal("invalid", f"The limit is {limits.KEYS_A_SEAT} keys a seat. Revoke the old ones first.")
    return {hashed: seat}


def revoking(keys: Keys, seat: Seat) -> KeyChanges:
    return {hashed: None for hashed, holder in keys.items() if holder == seat}


def rotating(keys: Keys, dm_key: str) -> KeyChanges:
    return revoking(keys, DM) | {fingerprint(dm_key): DM}


def with_changes(keys: Keys, changes: KeyChanges) -> Keys:
    return {hashed: seat for hashed, seat in {**keys, **changes}.items() if seat is not None}
