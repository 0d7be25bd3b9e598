"""The sockets at one table. An update is redacted and encoded once for all who see the same."""

import time
from typing import Any

from tokenflip_rules import (
    BONDS,
    DM,
    VIEWER,
    Changes,
    Seat,
    Table,
    excerpt,
    insiders,
    patch,
    seen_entry,
    view,
)

from .campaign import Line
from .frames import Update
from .keys import Keys
from .sockets import Close, Socket, framed

NO_SEAT = "That key opens no seat at this table. Check the link, or ask the DM for a new one."


class Audience:
    def __init__(self) -> None:
        self.sockets: list[Socket] = []

    def announce(self, before: Table, line: Line) -> None:
        old = excerpt(before, line.outcome.changes)
        public = _update(old, line, VIEWER)
        private = {seat: _update(old, line, seat) for seat in insiders(old, line.outcome)}
        for socket in self.sockets:
            socket.write(private.get(socket.seat, public))

    def evict(self, keys: Keys) -> None:
        for socket in self.sockets:
            if keys.get(socket.fingerprint) != socket.seat:
                socket.close(Close.NO_SEAT, NO_SEAT)

    def resynchronise(self, table: Table) -> None:
        for socket in self.sockets:
            socket.send(welcome(table, socket.seat))


def welcome(table: Table, seat: Seat) -> dict[str, Any]:
    you = {"role": seat} if seat in (DM, VIEWER) else {"role": "player", "player": seat}
    return {
        "type": "welcome",
        "you": you,
        "seq": table.seq,
        "view": view(table, seat),
        "now": time.time(),
        "bonds": BONDS,
    }


def _update(old: Changes, line: Line, seat: Seat) -> bytes:
    entry = seen_entry(line.outcome, seat)
    return framed(Update(entry.seq, line.id, entry, patch(old, line.outcome.changes, seat)))
