"""What a socket has yet to be sent. Writing never waits: a reader that falls too far behind is cut off.

While a client keeps up, frames go straight to its transport. Otherwise they queue here uncopied, so one
update or welcome takes its memory once, however many sockets it waits for.
"""

import asyncio
from collections.abc import Sequence

from . import limits, metrics

BYTES_A_TURN = 64 * 1024  # Of the event loop, so that a large message holds up nobody else.


class Unsent:
    """The frames that wait in all of one seat's outboxes, each counted once."""

    __slots__ = ("_holders", "outboxes", "size")

    def __init__(self) -> None:
        self.size = 0
        self.outboxes: dict[Outbox, None] = {}  # Those with a queue, the longest waiting first.
        self._holders: dict[int, int] = {}

    def add(self, frame: bytes) -> None:
        holders = self._holders[id(frame)] = self._holders.get(id(frame), 0) + 1
        if holders == 1:
            self.size += len(frame)

    def remove(self, frame: bytes) -> None:
        if holders := self._holders.pop(id(frame)) - 1:
            self._holders[id(frame)] = holders
        else:
            self.size -= len(frame)

    def enforce(self) -> None:
        """The longest queue is free, so that a table of any size opens."""
        while (excess := self.size - limits.UNSENT_BYTES) > 0:
            if any(outbox.backlog >= excess for outbox in self.outboxes):
                return
            next(iter(self.outboxes)).cut_off()


class Outbox:
    __slots__ = (
        "_allowance",
        "_emptied",
        "_frames",
        "_full",
        "_held",
        "_pumping",
        "_shut",
        "_transport",
        "_unsent",
        "backlog",
        "sink",
    )

    def __init__(self, transport: asyncio.Transport, unsent: Unsent) -> None:
        # Where to write whole frames. uvloop's transport raises RuntimeError once the link is lost.
        self.sink: asyncio.Transport | Outbox = transport
        self.backlog = 0
        self._transport = transport
        self._unsent = unsent
        self._frames: list[bytes] = []  # A deque would take 700 bytes of every idle socket.
        self._allowance = limits.BACKLOG_BYTES
        self._full = self._held = self._pumping = self._shut = False
        self._emptied: asyncio.Event | None = None

    def write(self, frame: bytes) -> None:
        """Queue one frame."""
        if not self._shut:
            self._frames.append(frame)
            self._count((frame,))

    def send(self, frames: Sequence[bytes]) -> None:
        """Queue one message, which is no sign of a slow reader however large it is."""
        if not self._shut:
            self._allowance = max(self._allowance, sum(map(len, frames)) + limits.BACKLOG_BYTES)
            self._frames.extend(frames)
            self._count(frames)

    def hold(self, unsent: Unsent) -> None:
        """Drop what waits, and keep all else back until `release`. It counts towards `unsent` from now."""
        self._clear()
        self.sink, self._unsent, self._held = self, unsent, True

    def release(self, first: Sequence[bytes]) -> None:
        """Send one message ahead of all that was held."""
        self._held = False
        if not self._shut:
            self._allowance += sum(map(len, first))
            self._frames[:0] = first
            self._count(first)

    def transport_full(self) -> None:
        self.sink, self._full = self, True

    def transport_ready(self) -> None:
        self._full = False
        self._pump_soon()

    async def emptied(self) -> None:
        if self._frames:
            self._emptied = self._emptied or asyncio.Event()
            await self._emptied.wait()

    def shut(self) -> None:
        """Take nothing more. What waits is still sent, unless it waits for a welcome."""
        self.sink, self._shut = self, True
        if self._held:
            self._clear()

    def discard(self) -> None:
        self.shut()
        self._clear()

    def cut_off(self) -> None:
        metrics.SLOW_READERS.inc()
        self.discard()
        self._transport.abort()

    def _count(self, added: Sequence[bytes]) -> None:
        self.sink = self
        self._unsent.outboxes[self] = None
        for frame in added:
            self.backlog += len(frame)
            self._unsent.add(frame)
        if self.backlog > self._allowance:
            self.cut_off()
        self._unsent.enforce()
        self._pump_soon()

    def _pump_soon(self) -> None:
        if not (self._pumping or self._full or self._held):
            self._pumping = True
            asyncio.get_running_loop().call_soon(self._pump)

    def _pump(self) -> None:
        self._pumping = False
        if self._transport.is_closing():
            return self.discard()
        enough = self.backlog - BYTES_A_TURN
        while self._frames and self.backlog > enough and not (self._full or self._held):
            self._transport.write(self._take())
        if self._frames:
            return self._pump_soon()
        self._clear()
        if not (self._full or self._held or self._shut):
            self.sink = self._transport
        return None

    def _take(self) -> bytes:
        frame = self._frames.pop(0)
        self.backlog -= len(frame)
        self._unsent.remove(frame)
        return frame

    def _clear(self) -> None:
        for frame in self._frames:
            self._unsent.remove(frame)
        self._frames, self.backlog = [], 0
        self._allowance = limits.BACKLOG_BYTES
        self._unsent.outboxes.pop(self, None)
        if self._emptied:
            self._emptied.set()
            self._emptied = None
