"""The frame that gives a socket its view. A large view is encoded once for all of a seat's sockets."""

import time
from collections.abc import Iterator
from importlib.metadata import version
from itertools import islice
from typing import Any

from msgspec.structs import replace

from tokenflip_rules import BONDS, DM, VIEWER, Entry, Seat, Table, view

from . import framing, limits
from .campaign import Campaign, stored_line
from .encoding import encode
from .frames import Hello
from .ledger_reader import LedgerReader
from .sockets import Socket

VERSION = version("tokenflip")
# The parts of a view that can grow large. How a seat sees one of their records depends on no other.
SECTIONS = ("rolls", "npcs", "proposals", "alterations", "items")
RECORDS_AT_ONCE = 100

Changed = dict[str, set[str]]  # Ids, by section.


class Welcomes:
    """One table's encoded views."""

    def __init__(self) -> None:
        self._views: dict[tuple[Seat, bool], framing.Piece] = {}
        self._table: Table | None = None
        self.used_at = 0.0

    async def first(
        self, socket: Socket, campaign: Campaign, ledger: LedgerReader, hello: Hello
    ) -> list[bytes]:
        """The answer to `hello`. It shows the table as it stands on the call, whatever happens meanwhile."""
        table, fields = campaign.table, _fields(campaign, socket.seat)
        changed = None
        if hello.since is not None:
            fields["missed"], changed = await _since(ledger, hello.since, hello)
        return await self._frames(socket, table, fields, changed)

    async def again(self, socket: Socket, campaign: Campaign) -> list[bytes]:
        return await self._frames(socket, campaign.table, _fields(campaign, socket.seat), None)

    async def _frames(
        self, socket: Socket, table: Table, fields: dict[str, Any], changed: Changed | None
    ) -> list[bytes]:
        self.used_at = began = time.monotonic()
        if table is not self._table:
            self._views, self._table = {}, table
        shared, key = self._views if changed is None else {}, (socket.seat, socket.compress)
        end = shared.get(key) or await framing.ending(
            _view_text(table, socket.seat, changed), socket.compress
        )
        if end.frames:  # A short one is not worth its memory.
            shared[key] = end
        frames = await framing.message(encode(fields)[:-1], socket.compress, end)
        socket.budget.worked(began)
        return frames


def _view_text(table: Table, seat: Seat, changed: Changed | None) -> Iterator[bytes]:
    """The end of a welcome's JSON, a few records at a time. When resuming, an unchanged record is `true`."""
    bare = replace(table, **{name: {} for name in SECTIONS})
    rest = {name: part for name, part in view(bare, seat).items() if name not in SECTIONS}
    resumed = {} if changed is None else {"resumed": SECTIONS}
    yield b"," + encode(resumed | {"view": rest})[1:-2]
    for name in SECTIONS:
        yield f',"{name}":{{'.encode()
        records, comma = iter(getattr(table, name).items()), b""
        while some := dict(islice(records, RECORDS_AT_ONCE)):
            if shown := view(replace(bare, **{name: some}), seat)[name]:
                if changed is not None:
                    shown = {id: record if id in changed[name] else True for id, record in shown.items()}
                yield comma + encode(shown)[1:-1]
                comma = b","
        yield b"}"
    yield b"}}"


def _fields(campaign: Campaign, seat: Seat) -> dict[str, Any]:
    return {
        "type": "welcome",
        "you": {"role": seat} if seat in (DM, VIEWER) else {"role": "player", "player": seat},
        "seq": campaign.table.seq,
        "last": next(reversed(campaign.ids), "").partition("\n")[2],
        "version": VERSION,
        "now": time.time(),
        "bonds": BONDS,
    }


async def _since(ledger: LedgerReader, since: int, hello: Hello) -> tuple[list[Entry], Changed | None]:
    """The entries that a client missed and, if it can resume from its view, the records that they changed."""
    seq, resume = ledger.table.seq, hello.resume
    missed = range(since + 1, seq + 1)[-limits.MISSED :]
    if not resume or resume.version != VERSION or since < 1 or not 0 <= seq - since <= limits.RESUME_REACH:
        return await ledger.entries(missed), None

    entries, same_ledger = [], False
    changed: Changed = {name: set() for name in SECTIONS}
    async for page in ledger.lines(range(since, seq + 1)):
        for line in map(stored_line, page):
            outcome = line.outcome
            if outcome.entry.seq == since:
                same_ledger = line.id == resume.last  # Else it was restored, and has regrown.
                continue
            if outcome.entry.seq in missed:
                entries.append(ledger.seen(outcome))
            changes: dict[str, Any] = dict(outcome.changes)
            for name, ids in changed.items():
                ids.update(changes.get(name, ()))
    return entries, changed if same_ledger else None
