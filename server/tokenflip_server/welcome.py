"""The frame that gives a socket its view. A view is encoded once for all of a seat's sockets."""

import time
from importlib.metadata import version
from typing import Any

from tokenflip_rules import BONDS, DM, VIEWER, Entry, Seat, Table, view

from . import framing, limits
from .campaign import Campaign, encode, stored_line
from .frames import Hello
from .ledger_reader import LedgerReader
from .sockets import Socket

VERSION = version("tokenflip")
RESUMABLE = ("rolls", "npcs", "proposals", "alterations", "items")  # The sections that can grow large.
KEEP_SECONDS = 10


class Welcomes:
    """One table's encoded views, kept for as long as its sockets keep arriving."""

    def __init__(self) -> None:
        self._views: dict[tuple[Seat, bool], framing.Piece] = {}
        self._table: Table | None = None
        self._used_at = 0.0

    async def first(
        self, socket: Socket, campaign: Campaign, ledger: LedgerReader, hello: Hello
    ) -> list[bytes]:
        """The answer to `hello`. It shows the table as it stands on the call, whatever happens meanwhile."""
        table, fields = campaign.table, _fields(campaign, socket.seat)
        changed = None
        if hello.since is not None:
            fields["missed"], changed = await _since(ledger, hello.since, hello)
        if changed is None:
            return await self._whole(socket, table, fields)
        began = time.monotonic()
        shown = view(table, socket.seat)
        for name, ids in changed.items():
            shown[name] = {id: record if id in ids else True for id, record in shown[name].items()}
        frames = await framing.message(
            encode(fields | {"resumed": RESUMABLE, "view": shown}), socket.compress
        )
        socket.budget.worked(began)
        return frames

    async def again(self, socket: Socket, campaign: Campaign) -> list[bytes]:
        return await self._whole(socket, campaign.table, _fields(campaign, socket.seat))

    def forget_stale(self, now: float) -> None:
        if self._table and now - self._used_at > KEEP_SECONDS:
            self._views, self._table = {}, None

    async def _whole(self, socket: Socket, table: Table, fields: dict[str, Any]) -> list[bytes]:
        self._used_at = began = time.monotonic()
        if table is not self._table:
            self._views, self._table = {}, table
        views, key = self._views, (socket.seat, socket.compress)
        if key not in views:
            views[key] = await framing.ending(encode({"view": view(table, socket.seat)})[1:], socket.compress)
        frames = await framing.message(encode(fields)[:-1] + b",", socket.compress, views[key])
        socket.budget.worked(began)
        return frames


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


async def _since(
    ledger: LedgerReader, since: int, hello: Hello
) -> tuple[list[Entry], dict[str, set[str]] | None]:
    """The entries that a client missed and, if it can resume from its view, the records that they changed."""
    seq, resume = ledger.table.seq, hello.resume
    missed = range(since + 1, seq + 1)[-limits.MISSED :]
    if not resume or resume.version != VERSION or since < 1 or not 0 <= seq - since <= limits.RESUME_REACH:
        return await ledger.entries(missed), None

    entries, same_ledger = [], False
    changed: dict[str, set[str]] = {name: set() for name in RESUMABLE}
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
