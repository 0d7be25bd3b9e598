"""One client's websocket. Writing to it never waits: a reader that falls too far behind is cut off."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from struct import pack

from aiohttp import WSMsgType, web

from tokenflip_rules import VIEWER, Refusal, Seat

from . import limits, metrics
from .campaign import encode

CLOSE_SECONDS = 2
FINAL_TEXT = 0x81
PING = b"\x89\x00"


def framed(message: object) -> bytes:
    """A whole text frame (RFC 6455, 5.2). It is neither masked nor compressed, so it suits every socket.

    aiohttp's own sends are coroutines that frame a message anew for each socket, and wait on a slow one.
    """
    text = encode(message)
    size = len(text)
    if size < 126:
        return pack("!BB", FINAL_TEXT, size) + text
    if size < 2**16:
        return pack("!BBH", FINAL_TEXT, 126, size) + text
    return pack("!BBQ", FINAL_TEXT, 127, size) + text


class Close(IntEnum):
    DONE = 1000
    STOPPING = 1001
    TRY_AGAIN = 1013
    NO_HELLO = 4400
    NO_SEAT = 4401
    TOO_LATE = 4408


class Socket:
    __slots__ = (
        "_allowance",
        "_transport",
        "closing",
        "fingerprint",
        "link",
        "seat",
        "silence",
        "write",
        "ws",
    )

    def __init__(self, ws: "web.WebSocketResponse[bool]", transport: asyncio.Transport, link: str) -> None:
        self.ws = ws
        self._transport = transport
        self._allowance = limits.BACKLOG_BYTES
        # Takes whole frames. Under uvloop it raises RuntimeError once the link is lost.
        self.write: Callable[[bytes], object] = transport.write
        self.closing: asyncio.Task[None] | None = None
        self.silence = 0  # Heartbeats since its last frame.
        self.link = link  # A link to the table as this client reaches it, less the key.
        self.seat: Seat = VIEWER
        self.fingerprint = ""

    @property
    def gone(self) -> bool:
        return self.closing is not None or self._transport.is_closing()

    def send(self, message: object) -> None:
        frame = framed(message)
        # A large table's welcome is no sign of a slow reader.
        self._allowance = max(self._allowance, len(frame) + limits.BACKLOG_BYTES)
        self._send_frame(frame)

    def _send_frame(self, frame: bytes) -> None:
        self.check_backlog()
        if not self.gone:
            self.write(frame)

    def check_backlog(self) -> None:
        if not self.gone and self._transport.get_write_buffer_size() > self._allowance:
            metrics.SLOW_READERS.inc()
            self._transport.abort()

    def beat(self) -> None:
        """Ping a quiet socket, and cut off one that has not answered since the last beat."""
        self.silence += 1
        if self.silence > 2:
            self._transport.abort()
        elif self.silence == 2:
            self._send_frame(PING)

    async def is_heartbeat(self, kind: WSMsgType, data: bytes) -> bool:
        """Whether this is only a ping, which is answered, or a pong."""
        if kind is WSMsgType.PING:
            with suppress(ConnectionError):
                await self.ws.pong(data)
        return kind in (WSMsgType.PING, WSMsgType.PONG)

    def refuse(self, id: str | None, refusal: Refusal) -> None:
        metrics.REFUSALS.labels(refusal.code).inc()
        address = {} if id is None else {"id": id}
        self.send({"type": "refused", **address, "code": refusal.code, "message": refusal.message})

    def hold(self) -> list[bytes]:
        """Keep frames back until `release`, which sends one ahead of them."""
        held: list[bytes] = []
        self.write = held.append
        return held

    def release(self, first: object, held: list[bytes]) -> None:
        if not self.closing:
            self.write = self._transport.write
            self.send(first)
            self._send_frame(b"".join(held))

    def close(self, code: Close, reason: str = "") -> None:
        if not self.closing:
            metrics.CLOSES.labels(code.value).inc()
            self.write = lambda frame: None
            self.closing = asyncio.create_task(self._close(code, reason))

    async def _close(self, code: Close, reason: str) -> None:
        fitting = reason.encode()[:123].decode(errors="ignore").encode()  # All that a close frame holds.
        try:
            async with asyncio.timeout(CLOSE_SECONDS):
                await self.ws.close(code=code, message=fitting)
        except TimeoutError:
            self._transport.abort()
