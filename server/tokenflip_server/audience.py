"""The sockets at one table. An update is redacted and encoded once for all who see the same."""

import time
from typing import Any

from tokenflip_rules import BONDS, DM, VIEWER, Seat, Table, excerpt, updates, view

from .campaign import Line
from .frames import Update
from .keys import Keys
from .sockets import Close, Socket, framed

CHECK_BACKLOGS_EVERY = 32 * 1024
NO_SEAT = "That key opens no seat at this table. Check the link, or ask the DM for a new one."

Frames = dict[Seat, bytes]  # A seat that is not in it gets the viewer's.


class Audience:
    def __init__(self) -> None:
        self.sockets: list[Socket] = []
        self._unchecked_bytes = 0
        self._untold: Frames | None = None

    def announce(self, before: Table, line: Line) -> None:
        """Prepare a line's updates. `flush` must follow before anything else is sent or awaited."""
        frames = {}
        for seat, entry, patch in updates(excerpt(before, line.outcome.changes), line.outcome):
            frames[seat] = framed(Update(entry.seq, line.id, entry, patch))
        if untold := self._untold:
            frames = {seat: _for(seat, untold) + _for(seat, frames) for seat in untold | frames}
        self._untold = frames

    def flush(self) -> None:
        """One write for each socket, however many updates there are."""
        untold, self._untold = self._untold, None
        if not untold:
            return
        public = untold[VIEWER]
        self._unchecked_bytes += len(untold.get(DM, public))
        if self._unchecked_bytes > CHECK_BACKLOGS_EVERY:
            self._unchecked_bytes = 0
            for socket in self.sockets:
                socket.check_backlog()
        for socket in self.sockets:
            try:  # noqa: SIM105 (`suppress` would cost as much as the loop)
                socket.write(untold.get(socket.seat, public))
            except RuntimeError:
                pass  # Its link is lost, and it is about to leave.

    def evict(self, keys: Keys) -> None:
        self.flush()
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


def _for(seat: Seat, frames: Frames) -> bytes:
    return frames.get(seat) or frames[VIEWER]
