"""A table's ledger as it is stored, and the state that its lines add up to."""

import random
import re
from collections.abc import AsyncIterator
from typing import Annotated

from msgspec import DecodeError, Meta, Struct, json
from msgspec.structs import replace

from tokenflip_rules import BLANK, Outcome, Table, replay

from .keys import KeyChanges, Keys, with_changes
from .stores import Store, StoreError

FORMAT = 1
IDS_REMEMBERED = 256
SNAPSHOT_EVERY = 256
PAGE = 500
TABLE_ID = r"\A[a-z0-9][a-z0-9_-]{0,63}\Z"

encode = json.Encoder().encode


class Line(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    # Random, and first: a line's opening bytes tell it from one with the same number after a rollback.
    mark: Annotated[int, Meta(ge=10**14, lt=10**15)]
    id: str
    outcome: Outcome
    keys: KeyChanges | None = None


HEAD_BYTES = len(b'{"mark":') + 15
decode_line = json.Decoder(Line).decode


def new_line(outcome: Outcome, id: str | None = None, keys: KeyChanges | None = None) -> Line:
    mark = 10**14 + random.getrandbits(49)
    return Line(mark, f"server-{mark}" if id is None else id, outcome, keys)


class Campaign(Struct):
    """Where a ledger stands. Encoded, this is the snapshot."""

    format: int = FORMAT
    head: bytes = b""
    table: Table = BLANK
    keys: Keys = {}
    ids: dict[str, int] = {}  # The latest commands' seats and ids, oldest first.

    def enter(self, line: Line, raw: bytes, table: Table | None = None) -> None:
        """Add the next line. `table` is its result, where that is known already."""
        self.table = table or replay(self.table, line.outcome)
        self.head = raw[:HEAD_BYTES]
        if line.keys:
            self.keys = with_changes(self.keys, line.keys)
        self.ids[f"{line.outcome.entry.by}\n{line.id}"] = self.table.seq
        if self.table.seq % SNAPSHOT_EVERY == 0:
            self.ids = dict(list(self.ids.items())[-IDS_REMEMBERED:])

    def stored_as(self, seat: str, id: str) -> int | None:
        return self.ids.get(f"{seat}\n{id}")

    def snapshot(self) -> bytes:
        return encode(self)

    def fork(self) -> "Campaign":
        return replace(self, ids=dict(self.ids))


class AnySnapshot(Struct):
    format: int


class Diverged(Exception):
    """The stored ledger does not continue this campaign: it was deleted, replaced or rolled back."""


async def load(store: Store, table: str) -> Campaign | None:
    if not re.match(TABLE_ID, table):  # Only a plain id ever becomes part of a store's key.
        return None
    for _ in range(3):  # The table may be replaced between the two reads.
        snapshot = await store.snapshot(table)
        if snapshot is None:
            return None
        campaign = _from_snapshot(snapshot)
        try:
            async for line, raw in lines_after(store, table, campaign):
                campaign.enter(line, raw)
        except Diverged:
            continue
        return campaign
    raise StoreError("This table's snapshot does not match its ledger. Restore it from a backup.")


async def lines_after(store: Store, table: str, campaign: Campaign) -> AsyncIterator[tuple[Line, bytes]]:
    """The stored lines after the campaign's head. The caller enters each."""
    while True:
        seq = campaign.table.seq
        page = await store.read(table, seq, seq + PAGE)
        if not page or not page[0].startswith(campaign.head):
            raise Diverged
        for raw in page[1:]:
            yield stored_line(raw), raw
        if len(page) <= PAGE:
            return


async def outcomes(store: Store, table: str, span: range) -> list[Outcome]:
    found: list[Outcome] = []
    for first in span[::PAGE]:
        page = await store.read(table, first, min(first + PAGE, span.stop) - 1)
        found += [stored_line(raw).outcome for raw in page]
    return found


def _from_snapshot(snapshot: bytes) -> Campaign:
    try:
        if (found := json.decode(snapshot, type=AnySnapshot).format) != FORMAT:
            raise StoreError(f"This table is stored in format {found}. Upgrade Tokenflip to open it.")
        return json.decode(snapshot, type=Campaign)
    except DecodeError as error:
        raise StoreError("This table's snapshot is damaged. Restore it from a backup.", error) from error


def stored_line(raw: bytes) -> Line:
    try:
        return decode_line(raw)
    except DecodeError as error:
        raise StoreError("This table has an entry that this server cannot read.", error) from error
