"""One seat that asks and waits, for laying tables and for timing single requests."""

import time
from collections.abc import Iterable
from itertools import islice
from typing import Any

from aiohttp import ClientWebSocketResponse
from msgspec import json

from .fight import Command
from .figures import require
from .sockets import new_id

AHEAD = 100  # Well within the entries whose ids the server remembers.


class Caller:
    def __init__(self, ws: ClientWebSocketResponse) -> None:
        self._ws = ws
        self._sent_at = 0.0
        self.seq = 0
        self.waited = 0.0  # Milliseconds from the latest request to its answer, before that was decoded.

    async def hello(self, key: str) -> None:
        await self._send({"type": "hello", "protocol": 1, "key": key})
        await self._until("welcome")

    async def ask(self, request: str, answer: str, **fields: object) -> Any:
        await self._send({"type": request, "id": new_id(), **fields})
        return await self._until(answer)

    async def play(self, command: Command) -> None:
        await self.play_all([command])

    async def play_all(self, commands: Iterable[Command]) -> None:
        remaining = iter(commands)
        while batch := list(islice(remaining, AHEAD)):
            for command in batch:
                await self._send({"type": "command", "id": new_id(), "seen": self.seq, "command": command})
            for _ in batch:
                await self._until("update")

    async def _send(self, frame: object) -> None:
        text = json.encode(frame).decode()
        self._sent_at = time.perf_counter()
        await self._ws.send_str(text)

    async def _until(self, answer: str) -> Any:
        while True:
            text = await self._ws.receive_str()
            self.waited = (time.perf_counter() - self._sent_at) * 1000
            frame = json.decode(text)
            require(frame["type"] != "refused", f"The server refused: {text}")
            self.seq = frame.get("seq", self.seq)
            if frame["type"] == answer:
                return frame
