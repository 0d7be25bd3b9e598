"""Reading a seated socket's frames: each is throttled, then answered at once or queued at its table."""

import asyncio
import time

from aiohttp import WSMsgType

from tokenflip_rules import Refusal, Undo

from .draft import Job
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


async def listen(socket: Socket, room: Room, scribe: Scribe, rate: float) -> None:
    commands, questions = room.throttles.setdefault(socket.seat, (Throttle(rate), Throttle(rate)))
    while True:
        message = await socket.ws.receive()
        socket.silence = 0
        if socket.closing or message.type not in DATA:
            if await socket.is_heartbeat(message.type, message.data):
                continue
            return
        try:
            request = read_request(message.data)
            if type(request) is Play:
                weight = _weight(request, room) if type(request.command) is Undo else 1
                # A refusal means "not stored", so a resent command that was stored is never throttled.
                allowed = commands.allows(weight) or room.campaign.stored_as(socket.seat, request.id)
            else:
                allowed = questions.allows(_weight(request, room))
            if not allowed:
                raise Refusal("rate_limited", f"The limit is {rate:g} a second for each seat. Slow down.")

            if type(request) is Ping:
                socket.send({"type": "pong", "id": request.id, "now": time.time()})
            elif type(request) is AskHistory:
                entries = await room.entries(socket.seat, request.span(room.campaign.table.seq))
                socket.send({"type": "entries", "id": request.id, "entries": entries})
            else:
                room.waiting.append(Job(socket, request))
                scribe.wake(room)
                if len(room.waiting) > CROWDED:
                    await asyncio.sleep(COOL_OFF)
        except (Refusal, StoreError) as error:
            socket.refuse(id_of(message.data), error if isinstance(error, Refusal) else unavailable(error))
            await asyncio.sleep(COOL_OFF)


def _weight(request: Request, room: Room) -> int:
    seq, undo = room.campaign.table.seq, undo_in(request)
    to_read = request.span(seq) if type(request) is AskHistory else undo.needs(seq) if undo else ()
    return 1 + len(to_read) // ENTRIES_A_REQUEST
