"""Stands between a websocket's transport and aiohttp, and reads no faster than the server answers.

aiohttp alone parses a quarter of a megabyte at a time, and queues half a megabyte for each socket. Here a
flood stays in the kernel's buffers, and so slows only its sender.
"""

import asyncio
from collections.abc import Awaitable
from time import monotonic
from typing import TypeVar, cast

from .outbox import Outbox
from .throttle import Throttle

T = TypeVar("T")

SMALL_READ = 1024  # An ordinary request, which the other budgets cover.
_buffer = memoryview(bytearray(2048))  # One for all sockets: each read is copied out at once.


class Meter(asyncio.BufferedProtocol):
    __slots__ = ("_aiohttp", "_busy", "_outbox", "_timer", "_transport", "heard", "throttle")

    def __init__(self, transport: asyncio.Transport, outbox: Outbox, throttle: Throttle) -> None:
        self.throttle = throttle
        self.heard = True  # The client has sent or taken something since the last heartbeat.
        self._transport = transport
        self._outbox = outbox
        self._aiohttp = cast(asyncio.Protocol, transport.get_protocol())
        self._busy = False
        self._timer: asyncio.TimerHandle | None = None
        transport.pause_reading()  # uvloop chooses how to read when it starts to.
        transport.set_protocol(self)
        transport.resume_reading()

    async def during(self, waiting: Awaitable[T]) -> T:
        """Await something other than the next frame, and let no frames pile up meanwhile."""
        self._busy = True
        try:
            return await waiting
        finally:
            self._busy = False
            # By then the caller has either run out of frames, or is busy again.
            asyncio.get_running_loop().call_soon(self._resume)

    @staticmethod
    def get_buffer(sizehint: int) -> memoryview:
        return _buffer

    def buffer_updated(self, nbytes: int) -> None:
        self.heard = True
        self._aiohttp.data_received(_buffer[:nbytes].tobytes())
        if (nbytes > SMALL_READ or self._busy) and not self._transport.is_closing():
            self._transport.pause_reading()
            self.throttle.spend(nbytes, now := monotonic())
            self._timer = asyncio.get_running_loop().call_later(self.throttle.free_at - now, self._rested)

    def _rested(self) -> None:
        self._timer = None
        self._resume()

    def _resume(self) -> None:
        if not (self._busy or self._timer or self._transport.is_closing()):
            self._transport.resume_reading()

    def pause_writing(self) -> None:
        self._outbox.transport_full()

    def resume_writing(self) -> None:
        self.heard = True
        self._outbox.transport_ready()

    def eof_received(self) -> bool | None:
        return self._aiohttp.eof_received()

    def connection_lost(self, exc: Exception | None) -> None:
        self._outbox.discard()
        self._aiohttp.connection_lost(exc)
