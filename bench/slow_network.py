"""A phone's network, as a relay on loopback. Chromium's own throttling cannot let a socket die in silence."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Thread
from time import monotonic

from .processes import HOST, Service

ROUND_TRIP = 0.150
DOWN, UP = 1_600_000 / 8, 750_000 / 8  # Bytes a second.
CHUNK = 4096
IN_FLIGHT = 16  # Chunks, which is more than a round trip's worth.


class Direction:
    """All connections share its bandwidth."""

    def __init__(self, speed: float) -> None:
        self._speed, self._free_at = speed, 0.0

    def arrival(self, size: int) -> float:
        self._free_at = max(self._free_at, monotonic()) + size / self._speed
        return self._free_at + ROUND_TRIP / 2


class SlowNetwork:
    def __init__(self, server: Service) -> None:
        self.url = ""
        self._port = server.port
        self._down, self._up = Direction(DOWN), Direction(UP)
        self._silenced_at = 0.0

    def silence(self) -> None:
        """Every open connection carries nothing from now on, and neither end is told."""
        self._silenced_at = monotonic()

    async def carry(self, near_reader: asyncio.StreamReader, near: asyncio.StreamWriter) -> None:
        opened_at = monotonic()
        with suppress(OSError, asyncio.CancelledError):
            await asyncio.sleep(ROUND_TRIP)  # TCP's handshake.
            far_reader, far = await asyncio.open_connection(HOST, self._port)
            await asyncio.gather(
                self._pump(near_reader, far, self._up, opened_at),
                self._pump(far_reader, near, self._down, opened_at),
            )

    async def _pump(
        self, source: asyncio.StreamReader, sink: asyncio.StreamWriter, way: Direction, opened_at: float
    ) -> None:
        flying: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue(IN_FLIGHT)

        async def take() -> None:
            with suppress(OSError):
                while data := await source.read(CHUNK):
                    await flying.put((way.arrival(len(data)), data))
            await flying.put((way.arrival(0), b""))

        taking, data = asyncio.create_task(take()), b"any"
        while data:
            due, data = await flying.get()
            await asyncio.sleep(due - monotonic())
            if opened_at > self._silenced_at and not sink.is_closing():
                sink.write(data) if data else sink.close()
        await taking


@contextmanager
def slow_network(server: Service) -> Iterator[SlowNetwork]:
    network, loop, stop = SlowNetwork(server), asyncio.new_event_loop(), asyncio.Event()

    async def run(listener: asyncio.Server) -> None:
        await stop.wait()
        listener.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    (thread := Thread(target=loop.run_forever, daemon=True)).start()
    listener = asyncio.run_coroutine_threadsafe(asyncio.start_server(network.carry, HOST, 0), loop).result()
    network.url = f"http://{HOST}:{listener.sockets[0].getsockname()[1]}"
    running = asyncio.run_coroutine_threadsafe(run(listener), loop)
    try:
        yield network
    finally:
        loop.call_soon_threadsafe(stop.set)
        running.result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
