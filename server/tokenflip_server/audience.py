"""The sockets at one table. An update is redacted and encoded once for all who see the same."""

from tokenflip_rules import VIEWER, Seat, Table, updates

from .campaign import Campaign, Line
from .frames import Update
from .framing import framed
from .keys import Keys
from .outbox import Outbox
from .sockets import Close, Socket
from .welcome import Welcomes

KEEP_WELCOMES_SECONDS = 10
NO_SEAT = "That key opens no seat at this table. Check the link, or ask the DM for a new one."

Frames = dict[Seat, bytes]  # A seat that is not in it gets the viewer's.


class Audience:
    def __init__(self) -> None:
        self.sockets: list[Socket] = []
        self.has_gathered = False  # Someone with a key has come.
        self._outboxes: dict[Outbox, Seat] = {}  # All that an update needs of each socket.
        self._untold: Frames | None = None
        self._welcomes: Welcomes | None = None

    def welcomes(self) -> Welcomes:
        """Kept until the table changes, or its sockets stop arriving."""
        self._welcomes = self._welcomes or Welcomes()
        return self._welcomes

    def forget_stale_welcomes(self, now: float) -> None:
        if self._welcomes and now - self._welcomes.used_at > KEEP_WELCOMES_SECONDS:
            self._welcomes = None

    def add(self, socket: Socket) -> None:
        self.sockets.append(socket)
        self._outboxes[socket.outbox], self.has_gathered = socket.seat, True

    def remove(self, socket: Socket) -> None:
        self.sockets.remove(socket)
        del self._outboxes[socket.outbox]

    def announce(self, frames: Frames) -> int:
        """Take a line's updates, and return about how many bytes they will come to.

        `flush` must follow before anything else is sent or awaited.
        """
        size = len(frames[VIEWER]) * len(self._outboxes)
        if untold := self._untold:
            frames = {seat: _for(seat, untold) + _for(seat, frames) for seat in untold | frames}
        self._untold, self._welcomes = frames, None
        return size

    def flush(self) -> None:
        """One write for each socket, however many updates there are."""
        untold, self._untold = self._untold, None
        if not untold:
            return
        public, alike = untold[VIEWER], len(untold) == 1
        for outbox in self._outboxes:
            try:  # noqa: SIM105 (`suppress` would cost as much as the loop)
                outbox.sink.write(public if alike else untold.get(self._outboxes[outbox], public))
            except RuntimeError:
                pass  # Its link is lost, and it is about to leave.

    def evict(self, keys: Keys) -> None:
        self.flush()
        for socket in self.sockets:
            if not socket.is_seated_by(keys):
                socket.close(Close.NO_SEAT, NO_SEAT)

    async def resynchronise(self, campaign: Campaign) -> None:
        for socket in [socket for socket in self.sockets if not socket.gone]:
            socket.send_large(await self.welcomes().again(socket, campaign))


def framed_updates(before: Table, line: Line) -> Frames:
    frames = {}
    for seat, entry, patch in updates(before, line.outcome):
        frames[seat] = framed(Update(entry.seq, line.id, entry, patch))
    return frames


def _for(seat: Seat, frames: Frames) -> bytes:
    return frames.get(seat) or frames[VIEWER]
