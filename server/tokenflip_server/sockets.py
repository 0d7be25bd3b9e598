"""One client's websocket: whose it is, what it is sent, and how it ends."""

import asyncio
from collections.abc import Sequence
from enum import IntEnum

from aiohttp import WSMsgType, web

from tokenflip_rules import VIEWER, Refusal, Seat

from . import metrics
from .budget import Budget
from .framing import FINAL, PING, PONG, frame, framed
from .keys import Keys
from .meter import Meter
from .outbox import Outbox

CLOSE_SECONDS = 2
SILENT_BEATS = 2
BYTES_A_BEAT = 128 * 1024  # What even the slowest link carries between two heartbeats.
DATA = (WSMsgType.TEXT, WSMsgType.BINARY)


class Close(IntEnum):
    DONE = 1000
    STOPPING = 1001
    TRY_AGAIN = 1013
    NO_HELLO = 4400
    NO_SEAT = 4401
    TOO_LATE = 4408


class Socket:
    __slots__ = (
        "_beats_left",
        "_keys",
        "_transport",
        "budget",
        "closing",
        "compress",
        "fingerprint",
        "link",
        "meter",
        "outbox",
        "seat",
        "ws",
    )

    def __init__(
        self, ws: "web.WebSocketResponse[bool]", transport: asyncio.Transport, link: str, budget: Budget
    ) -> None:
        self.ws = ws
        self.link = link  # A link to the table as this client reaches it, less the key.
        self.budget = budget
        self.outbox = Outbox(transport, budget.unsent)
        self.meter = Meter(transport, self.outbox, budget.read)
        self.seat: Seat = VIEWER
        self.fingerprint = ""
        self.compress = False
        self.closing: asyncio.Task[None] | None = None
        self._transport = transport
        self._beats_left = SILENT_BEATS
        self._keys: Keys | None = None

    @property
    def gone(self) -> bool:
        return self.closing is not None or self._transport.is_closing()

    def take_seat(self, seat: Seat, fingerprint: str, budget: Budget, compress: bool) -> None:
        """From now until its welcome, it is sent nothing."""
        self.seat, self.fingerprint, self.budget, self.compress = seat, fingerprint, budget, compress
        self.meter.throttle = budget.read
        self.outbox.hold(budget.unsent)

    def is_seated_by(self, keys: Keys) -> bool:
        """A table's keys are replaced and never altered, so each set is looked into once."""
        if keys is not self._keys and keys.get(self.fingerprint) == self.seat:
            self._keys = keys
        return keys is self._keys

    def send(self, message: object) -> None:
        self._write(framed(message))

    def send_large(self, frames: Sequence[bytes]) -> None:
        self._allow_for(frames)
        self.outbox.send(frames)

    def send_welcome(self, frames: Sequence[bytes]) -> None:
        self._allow_for(frames)
        self.outbox.release(frames)

    def refuse(self, id: str | None, refusal: Refusal) -> None:
        metrics.REFUSALS.labels(refusal.code).inc()
        address = {} if id is None else {"id": id}
        self.send({"type": "refused", **address, "code": refusal.code, "message": refusal.message})

    def is_heartbeat(self, kind: WSMsgType, data: bytes) -> bool:
        """Whether this is only a ping, which is answered, or a pong."""
        if kind is WSMsgType.PING:
            self._write(frame(FINAL | PONG, bytes(data)))
        return kind in (WSMsgType.PING, WSMsgType.PONG)

    def beat(self) -> None:
        """Ping a quiet socket, and cut off one that stays silent."""
        self._beats_left -= 1
        if self.meter.heard:
            self.meter.heard, self._beats_left = False, max(self._beats_left, SILENT_BEATS)
        elif self._beats_left > 0:
            self._write(frame(FINAL | PING, b""))
        else:
            self._transport.abort()

    def close(self, code: Close, reason: str = "") -> None:
        if not self.closing:
            metrics.CLOSES.labels(code.value).inc()
            self.outbox.shut()
            self.closing = asyncio.create_task(self._close(code, reason))

    def _write(self, data: bytes) -> None:
        if not self.gone:
            self.budget.wrote(len(data))
            self.outbox.sink.write(data)

    def _allow_for(self, frames: Sequence[bytes]) -> None:
        size = sum(map(len, frames))
        self.budget.wrote(size)
        # A ping waits behind it, in buffers that the server cannot see into.
        self._beats_left = max(self._beats_left, SILENT_BEATS + size // BYTES_A_BEAT)

    async def _close(self, code: Close, reason: str) -> None:
        fitting = reason.encode()[:123].decode(errors="ignore").encode()  # All that a close frame holds.
        try:
            async with asyncio.timeout(CLOSE_SECONDS):
                await self.outbox.emptied()
                await self.ws.close(code=code, message=fitting)
                while self._transport.get_write_buffer_size():  # noqa: ASYNC110 (no event tells of it)
                    await asyncio.sleep(CLOSE_SECONDS / 20)
        except TimeoutError:
            self._transport.abort()
