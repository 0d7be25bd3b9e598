"""Reading a seated socket's frames: each is throttled, then answered at once or queued at its table."""

import asyncio
import time

from aiohttp import WSMsgType, web

from tokenflip_rules import Refusal

from .frames import AskHistory, Ping, Play, Request, id_of, read_request, undo_in
from .room import Room, unavailable
from .scribe import Scribe
from .sockets import Socket
from .stores import StoreError
from .throttle import Throttle

DATA = (WSMsgType.TEXT, WSMsgType.BINARY)
ENTRIES_A_REQUEST = 100  # Reading this much of the ledger counts as one more request.
CROWDED = 1000  # Requests waiting at one table.
COOL_OFF = 0.002  # Not reading for a moment pushes back on a flood, and lets other tables play.


async def listen(
    ws: "web.WebSocketResponse[bool]", socket: Socket, room: Room, scribe: Scribe, rate: float
) -> None:
    commands, questions = room.throttles.setdefault(socket.seat, (Throttle(rate), Throttle(rate)))
    while (message := await ws.receive()).type in DATA and not socket.closing:
        try:
            request = read_request(message.data)
            weight = 1 + _entries_read(request, room) // ENTRIES_A_REQUEST
            if type(request) is Play:
                # A refusal means "not stored", so a resent command that was stored is never throttled.
                allowed = commands.allows(weight) or room.campaign.stored_as(socket.seat, request.id)
            else:
                allowed = questions.allows(weight)
            if not allowed:
                raise Refusal("rate_limited", f"The limit is {rate:g} a second for each seat. Slow down.")

            if type(request) is Ping:
                socket.send({"type": "pong", "id": request.id, "now": time.time()})
            elif type(request) is AskHistory:
                entries = await room.entries(socket.seat, request.span(room.campaign.table.seq))
                socket.send({"type": "entries", "id": request.id, "entries": entries})
            else:
                room.waiting.append((socket, request))
                scribe.wake(room)
                if len(room.waiting) > CROWDED:
                    await asyncio.sleep(COOL_OFF)
        except (Refusal, StoreError) as error:
            socket.refuse(id_of(message.data), error if isinstance(error, Refusal) else unavailable(error))
            await asyncio.sleep(COOL_OFF)


def _entries_read(request: Request, room: Room) -> int:
    if type(request) is AskHistory:
        return len(request.span(room.campaign.table.seq))
    undo = undo_in(request)
    return len(undo.needs(room.campaign.table.seq)) if undo else 0
