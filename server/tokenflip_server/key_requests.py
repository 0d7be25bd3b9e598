"""Handing out and ending keys, for the DM and the host alike.

A change of keys is a ledger entry, so that every process learns of it in order.
"""

from tokenflip_rules import DM, VIEWER, Entry, Outcome, Refusal, Seat, Table, find

from . import limits
from .campaign import Line, new_line
from .frames import Invite, KeyRequest, Register, Revoke, Rotate
from .keys import KeyChanges, Keys, fingerprint, paired_fingerprint


def key_line(table: Table, keys: Keys, request: KeyRequest, new_key: str, now: float) -> Line | None:
    """The line that carries out a request, unless it would change nothing."""
    text, changes = _decide(table, keys, request, new_key)
    entry = Entry(table.seq + 1, "keys", DM, now, text, table.session.number)
    return new_line(Outcome(entry, {}, cover=entry.stub()), keys=changes) if changes else None


def ending(keys: Keys, *seats: Seat) -> KeyChanges:
    return {hashed: None for hashed, holder in keys.items() if holder in seats}


def _decide(table: Table, keys: Keys, request: KeyRequest, new_key: str) -> tuple[str, KeyChanges]:
    if isinstance(request, Rotate):
        whose, seats = ("Every", keys.values()) if request.everyone else ("The DM's", [DM])
        return f"{whose} key is replaced.", ending(keys, *seats) | {fingerprint(new_key): DM}
    seat = request.player or VIEWER
    whom = find(table.players, seat, "player").name if request.player else "viewers"
    match request:
        case Invite():
            return f"A link is made for {whom}.", _granting(keys, fingerprint(new_key), seat)
        case Register(code=code):
            return f"A browser is paired for {whom}.", _granting(keys, paired_fingerprint(code, seat), seat)
        case Revoke(key=None):
            return f"The keys of {whom} are revoked.", ending(keys, seat)
    ended = fingerprint(str(request.key).strip())
    if keys.get(ended, DM) == DM:
        raise Refusal("not_found", "That is no player's or viewer's key. `rotate` replaces the DM's.")
    return "A link is revoked.", {ended: None}


def _granting(keys: Keys, hashed: str, seat: Seat) -> KeyChanges:
    if hashed in keys:
        return {}
    if sum(holder == seat for holder in keys.values()) >= limits.KEYS_A_SEAT:
        raise Refusal("invalid", f"The limit is {limits.KEYS_A_SEAT} keys a seat. Revoke the old ones first.")
    return {hashed: seat}
