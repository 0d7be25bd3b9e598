"""A websocket's life: let in, seated by its key, welcomed, and shown out."""

import asyncio

from aiohttp import web

from tokenflip_rules import Refusal

from . import keys, limits
from .audience import NO_SEAT, welcome
from .frames import PROTOCOL, Hello, Opening, Pair, read_json
from .listening import DATA, listen
from .room import Room
from .scribe import Scribe
from .sockets import Close, Socket
from .stores import StoreError

HEARTBEAT_SECONDS = 20


class Door:
    def __init__(self, scribe: Scribe, rate: float) -> None:
        self.scribe = scribe
        self.rate = rate
        self.sockets: set[Socket] = set()
        self._strangers: dict[Socket, None] = {}  # Yet to say hello, oldest first.

    async def attend(self, request: web.Request, table: str, link: str) -> web.StreamResponse:
        ws: web.WebSocketResponse[bool] = web.WebSocketResponse(
            compress=False,
            decode_text=False,
            autoping=False,
            max_msg_size=limits.FRAME_BYTES + 1,
        )
        await ws.prepare(request)
        if request.transport is None:
            return ws
        socket = Socket(ws, request.transport, link)
        self.sockets.add(socket)
        room = None
        try:
            if (hello := await self._greet(socket)) and (room := await self._seat(socket, table, hello)):
                await self._welcome(room, socket, hello.since)
                # As a task, each frame wakes it alone, and not every caller up to aiohttp's handler.
                await asyncio.create_task(listen(socket, room, self.scribe, self.rate))
        except StoreError as error:
            socket.close(Close.TRY_AGAIN, error.message)
        finally:
            self.sockets.remove(socket)
            if room:
                room.audience.sockets.remove(socket)
        if socket.closing:
            await socket.closing
        return ws

    async def keep_time(self) -> None:
        """One heartbeat for all sockets. aiohttp's keeps a timer for each, and resets it on every frame."""
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            for socket in self.sockets:
                socket.beat()

    async def close(self) -> None:
        for socket in self.sockets:
            socket.close(Close.STOPPING, "The server is stopping. Reconnect in a moment.")
        await asyncio.gather(*(socket.closing for socket in self.sockets if socket.closing))

    async def _greet(self, socket: Socket) -> Hello | None:
        if len(self.sockets) > limits.SOCKETS:
            socket.close(Close.TRY_AGAIN, f"The server is at its limit of {limits.SOCKETS} sockets.")
            return None
        if len(self._strangers) >= limits.SOCKETS_BEFORE_HELLO:
            # The oldest goes, or silent sockets could keep every player out.
            del self._strangers[oldest := next(iter(self._strangers))]
            oldest.close(Close.TRY_AGAIN, "Too many sockets have yet to say hello.")
        self._strangers[socket] = None
        try:
            async with asyncio.timeout(limits.HELLO_SECONDS):
                message = await socket.ws.receive()
                while await socket.is_heartbeat(message.type, message.data):
                    message = await socket.ws.receive()
            if message.type not in DATA:
                return None
            opening: Opening = read_json(message.data, Opening)
        except TimeoutError:
            socket.close(Close.TOO_LATE, f"Send `hello` within {limits.HELLO_SECONDS} seconds.")
            return None
        except Refusal as refusal:
            socket.close(Close.NO_HELLO, f"Send `hello` first. {refusal}")
            return None
        finally:
            self._strangers.pop(socket, None)

        if isinstance(opening, Pair):
            socket.send({"type": "pairing", "code": keys.pairing_code(opening.key)})
            socket.close(Close.DONE)
        elif opening.protocol != PROTOCOL:
            socket.close(
                Close.NO_HELLO, f"This server speaks protocol {PROTOCOL}. Update the client or the server."
            )
        else:
            return opening
        return None

    async def _seat(self, socket: Socket, table: str, hello: Hello) -> Room | None:
        room = await self.scribe.visit(table)
        socket.fingerprint = keys.fingerprint(hello.key.strip(), hello.player or "")
        seat = room.campaign.keys.get(socket.fingerprint)
        if seat is None:
            socket.close(Close.NO_SEAT, NO_SEAT)
            return None
        if sum(other.seat == seat for other in room.audience.sockets) >= limits.SOCKETS_A_SEAT:
            socket.close(Close.TRY_AGAIN, f"The limit is {limits.SOCKETS_A_SEAT} sockets a seat. Close some.")
            return None
        socket.seat = seat
        room.audience.sockets.append(socket)
        return room

    async def _welcome(self, room: Room, socket: Socket, since: int | None) -> None:
        table = room.campaign.table
        frame = welcome(table, socket.seat)
        held = socket.hold()
        if since is not None:
            frame["missed"] = await room.entries(
                socket.seat, range(since + 1, table.seq + 1)[-limits.MISSED :]
            )
        socket.release(frame, held)
