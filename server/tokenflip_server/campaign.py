"""A table's ledger as it is stored, and the state that its lines add up to."""

import logging
import random
import re
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated
from zlib import crc32

from msgspec import DecodeError, Meta, Raw, Struct, json
from msgspec.structs import replace

from tokenflip_rules import BLANK, Changes, Outcome, Table, replay

from .encoding import encode
from .keys import KeyChanges, Keys, with_changes
from .stores import Store, StoreError

log = logging.getLogger("tokenflip")

FORMAT = 2  # Lines of format 1 read as they are. Its snapshots lack what `replay` now derives.
IDS_REMEMBERED = 256
SNAPSHOT_EVERY = 256
PAGE = 500
TABLE_ID = r"\A[a-z0-9][a-z0-9_-]{0,63}\Z"
NOT_PLAY = ("create", "keys")
UNREADABLE = "This table has an entry that this server cannot read."


class Line(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    # Random, and first: a line's opening bytes tell it from one with the same number after a rollback.
    mark: Annotated[int, Meta(ge=10**14, lt=10**15)]
    id: str
    outcome: Outcome
    keys: KeyChanges | None = None
    # Stops an older server, which would skip the parts of a table that it does not know and play on.
    format: Annotated[int, Meta(ge=1, le=FORMAT)] = 1


class ChangedParts(Struct, gc=False):
    changes: dict[str, Raw]
    before: dict[str, Raw] | None = None


class Outline(Struct, gc=False):
    """Which parts of the table a line names. Decoding a `Line` drops unknown ones without a word."""

    outcome: ChangedParts


HEAD_BYTES = len(b'{"mark":') + 15
decode_line = json.Decoder(Line).decode
_decode_outline = json.Decoder(Outline).decode


def entry_time() -> float:
    """Now, as an entry stores it: finer than a millisecond would only lengthen each line."""
    return round(time.time(), 3)


def new_line(outcome: Outcome, id: str | None = None, keys: KeyChanges | None = None) -> Line:
    mark = 10**14 + random.getrandbits(49)
    return Line(mark, f"server-{mark}" if id is None else id, outcome, keys, FORMAT)


class Campaign(Struct, gc=False):
    """Where a ledger stands."""

    head: bytes = b""
    table: Table = BLANK
    keys: Keys = {}
    ids: dict[str, int] = {}  # The latest commands' seats and ids, oldest first.
    played_at: float | None = None

    def enter(self, line: Line, raw: bytes, table: Table | None = None) -> None:
        """Add the next line. `table` is its result, where that is known already."""
        entry = line.outcome.entry
        self.table = table or replay(self.table, line.outcome)
        self.head = raw[:HEAD_BYTES]
        if line.keys:
            self.keys = with_changes(self.keys, line.keys)
        if entry.op not in NOT_PLAY:
            self.played_at = entry.at
        self.ids[f"{entry.by}\n{line.id}"] = entry.seq
        if entry.seq % SNAPSHOT_EVERY == 0:
            self.ids = dict(list(self.ids.items())[-IDS_REMEMBERED:])

    def stored_as(self, seat: str, id: str) -> int | None:
        return self.ids.get(f"{seat}\n{id}")

    def snapshot(self) -> bytes:
        campaign = encode(self)
        return encode(Snapshot(FORMAT, crc32(campaign, FORMAT), Raw(campaign)))

    def fork(self) -> "Campaign":
        return replace(self, ids=dict(self.ids))


class Snapshot(Struct):
    """A campaign as it is stored. It is a short cut: if anything is wrong with it, the ledger is replayed."""

    format: int
    check: int | None = None
    campaign: Raw = Raw()


class Damaged(StoreError):
    """The store answered, and what it holds is not a whole ledger."""


class Diverged(Exception):
    """The stored ledger does not continue this campaign: it was deleted, replaced or rolled back."""


async def load(store: Store, table: str, *, mend: bool = True) -> Campaign | None:
    """A table as its ledger has it. `mend` stores a snapshot in place of one that was no use."""
    if not re.match(TABLE_ID, table):  # Only a plain id ever becomes part of a store's key.
        return None
    if campaign := _from_snapshot(await store.snapshot(table)):
        with suppress(Diverged):
            return await _caught_up(store, table, campaign)
    try:
        campaign = await _caught_up(store, table, Campaign())
    except Diverged:
        raise StoreError("This table was replaced while it was being read. Try again.") from None
    if not campaign.head:
        return None
    if mend:
        log.info("Rebuilt the table %s from its ledger of %d entries.", table, campaign.table.seq)
        with suppress(StoreError):  # A full store can still be read.
            await store.keep_snapshot(table, campaign.snapshot())
    return campaign


async def _caught_up(store: Store, table: str, campaign: Campaign) -> Campaign:
    async for line, raw in lines_after(store, table, campaign):
        campaign.enter(line, raw)
    return campaign


async def lines_after(store: Store, table: str, campaign: Campaign) -> AsyncIterator[tuple[Line, bytes]]:
    """The stored lines after the campaign's head. The caller enters each."""
    while True:
        seq = campaign.table.seq
        page = await store.read(table, seq or 1, seq + PAGE)
        if seq and not (page and page.pop(0).startswith(campaign.head)):
            raise Diverged
        for due, raw in enumerate(page, seq + 1):
            yield numbered_line(raw, due), raw
        if len(page) < PAGE:
            return


def _from_snapshot(stored: bytes | None) -> Campaign | None:
    with suppress(DecodeError, UnicodeError):
        snapshot = json.decode(stored or b"", type=Snapshot)
        if snapshot.check == crc32(snapshot.campaign, FORMAT):
            return json.decode(snapshot.campaign, type=Campaign)
        if snapshot.format > FORMAT:
            raise StoreError(
                f"This table is stored in format {snapshot.format}. Upgrade Tokenflip to open it."
            )
    return None


def stored_line(raw: bytes) -> Line:
    try:
        return decode_line(raw)
    except (DecodeError, UnicodeError) as error:
        raise Damaged(UNREADABLE, error) from error


def numbered_line(raw: bytes, due: int) -> Line:
    try:
        line = stored_line(raw)
    except Damaged as error:
        raise Damaged(UNREADABLE, f"entry {due}: {error.__cause__}") from error
    if line.outcome.entry.seq != due:
        raise Damaged("This table's ledger has a gap. Restore it from a backup.", f"entry {due} is missing")
    if fault := stray_change(raw):
        raise Damaged(UNREADABLE, f"entry {due}: {fault}")
    return line


def stray_change(raw: bytes | str) -> str | None:
    """What is wrong, if a line changes something that no table has."""
    parts = _decode_outline(raw).outcome
    unknown = {*parts.changes, *(parts.before or ())} - Changes.__optional_keys__
    return f"it changes {min(unknown)[:60]!r}, which is no part of a table" if unknown else None
