"""One client's websocket. Writing to it never waits: a reader that falls too far behind is cut off."""

import asyncio
from enum import IntEnum
from struct import pack

from aiohttp import web

from tokenflip_rules import VIEWER, Refusal, Seat

from . import limits, metrics
from .campaign import encode

CLOSE_SECONDS = 2
FINAL_TEXT = 0x81


def framed(message: object) -> bytes:
    """A whole text frame (RFC 6455, 5.2). It is neither masked nor compressed, so it suits every socket.

    aiohttp's own sends are coroutines that frame a message anew for each socket, and wait on a slow one.
    """
    text = encode(message)
    size = len(text)
    if size < 126:
        return pack("!BB", FINAL_TEXT, size) + text
    return (
        pack("!BBH", FINAL_TEXT, 126, size) if size < 2**16 else pack("!BBQ", FINAL_TEXT, 127, size)
    ) + text


class Close(IntEnum):
    DONE = 1000
    STOPPING = 1001
    TRY_AGAIN = 1013
    NO_HELLO = 4400
    NO_SEAT = 4401
    TOO_LATE = 4408


class Socket:
    __slots__ = ("_allowance", "_held", "_transport", "_ws", "closing", "fingerprint", "link", "seat")

    def __init__(self, ws: "web.WebSocketResponse[bool]", transport: asyncio.Transport, link: str) -> None:
        self._ws = ws
        self._transport = transport
        self._allowance = limits.BACKLOG_BYTES
        self._held: list[bytes] | None = None
        self.closing: asyncio.Task[None] | None = None
        self.link = link  # A link to the table as this client reaches it, less the key.
        self.seat: Seat = VIEWER
        self.fingerprint = ""

    @property
    def gone(self) -> bool:
        return self.closing is not None or self._transport.is_closing()

    def write(self, frame: bytes) -> None:
        transport = self._transport
        if self._held is not None:
            self._held.append(frame)
        elif not (self.closing or transport.is_closing()):
            if transport.get_write_buffer_size() > self._allowance:
                metrics.SLOW_READERS.inc()
                transport.abort()
            else:
                transport.write(frame)

    def send(self, message: object) -> None:
        frame = framed(message)
        # A large table's welcome is no sign of a slow reader.
        self._allowance = max(self._allowance, len(frame) + limits.BACKLOG_BYTES)
        self.write(frame)

    def refuse(self, id: str | None, refusal: Refusal) -> None:
        metrics.REFUSALS.labels(refusal.code).inc()
        address = {} if id is None else {"id": id}
        self.send({"type": "refused", **address, "code": refusal.code, "message": refusal.message})

    def hold(self) -> None:
        """Keep frames back until `release`, which sends one ahead of them."""
        self._held = []

    def release(self, first: object) -> None:
        held, self._held = self._held or (), None
        self.send(first)
        for frame in held:
            self.write(frame)

    def close(self, code: Close, reason: str = "") -> None:
        if not self.closing:
            metrics.CLOSES.labels(code.value).inc()
            self.closing = asyncio.create_task(self._close(code, reason))

    async def _close(self, code: Close, reason: str) -> None:
        fitting = reason.encode()[:123].decode(errors="ignore").encode()  # All that a close frame holds.
        try:
            async with asyncio.timeout(CLOSE_SECONDS):
                await self._ws.close(code=code, message=fitting)
        except TimeoutError:
            self._transport.abort()
