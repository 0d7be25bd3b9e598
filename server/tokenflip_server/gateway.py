"""A websocket's life: accepted, seated by its key, welcomed, listened to, and closed."""

import asyncio

from aiohttp import web

from tokenflip_rules import Refusal

from . import keys, limits
from .audience import NO_SEAT
from .budget import Budgets
from .frames import PROTOCOL, Hello, Opening, Pair, read_json
from .listening import listen
from .room import Room
from .scribe import Scribe
from .sockets import DATA, Close, Socket
from .stores import StoreError

HEARTBEAT_SECONDS = 20


class Gateway:
    def __init__(self, scribe: Scribe, rate: float) -> None:
        self.scribe = scribe
        self.budgets = Budgets(rate)
        self.sockets: set[Socket] = set()
        self._strangers: dict[Socket, None] = {}  # Yet to say hello, oldest first.

    async def serve(self, request: web.Request, table: str, link: str) -> web.StreamResponse:
        ws: web.WebSocketResponse[bool] = web.WebSocketResponse(
            compress=False,
            decode_text=False,
            autoping=False,
            max_msg_size=limits.FRAME_BYTES + 1,
        )
        await ws.prepare(request)
        if request.transport is None or request.transport.is_closing():
            return ws
        socket = Socket(ws, request.transport, link, self.budgets.strangers)
        self.sockets.add(socket)
        room = None
        try:
            if hello := await self._greet(socket):
                visited = await socket.meter.during(self.scribe.visit(table))
                if self._seat(socket, visited, hello):
                    room = visited
                    await socket.meter.during(_welcome(socket, room, hello))
                    # As a task, each frame wakes it alone, and not every caller up to aiohttp's handler.
                    await asyncio.create_task(listen(socket, room))
        except StoreError as error:
            socket.close(Close.TRY_AGAIN, error.message)
        finally:
            self.sockets.remove(socket)
            if room:
                room.audience.remove(socket)
                socket.budget.sockets -= 1
        if socket.closing:
            await socket.closing
        return ws

    async def heartbeat(self) -> None:
        """One heartbeat for all sockets. aiohttp's keeps a timer for each, and resets it on every frame."""
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            for socket in self.sockets:
                socket.beat()
            self.budgets.forget_rested()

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
                for _ in range(limits.CONTROL_FRAMES_BEFORE_HELLO + 1):
                    message = await socket.ws.receive()
                    if not socket.is_heartbeat(message.type, message.data):
                        break
                else:
                    raise Refusal("invalid", "Only pings have come.")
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

    def _seat(self, socket: Socket, room: Room, hello: Hello) -> bool:
        fingerprint = keys.fingerprint(hello.key.strip(), hello.player or "")
        seat = room.campaign.keys.get(fingerprint)
        if seat is None:
            socket.close(Close.NO_SEAT, NO_SEAT)
            return False
        budget = self.budgets.of(room.id, seat)
        if budget.sockets >= limits.SOCKETS_A_SEAT:
            socket.close(Close.TRY_AGAIN, f"The limit is {limits.SOCKETS_A_SEAT} sockets a seat. Close some.")
            return False
        budget.sockets += 1
        socket.take_seat(seat, fingerprint, budget, hello.compress)
        room.audience.add(socket)
        return True


async def _welcome(socket: Socket, room: Room, hello: Hello) -> None:
    budget = socket.budget
    async with budget.welcoming:
        await budget.rest()
        if not socket.gone:
            socket.outbox.hold(budget.unsent)  # Updates from while it waited are in the view.
            ledger = room.ledger(socket.seat, budget)
            socket.send_welcome(await room.audience.welcomes().first(socket, room.campaign, ledger, hello))
