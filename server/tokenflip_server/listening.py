"""Reading a seated socket's frames: each is charged to its seat, then answered or queued at its table."""

import asyncio
import logging
import time
from collections.abc import Awaitable
from time import monotonic

from tokenflip_rules import Refusal

from . import framing, limits
from .budget import SHORT_STEP
from .draft import FAILED, Job
from .encoding import encode
from .frames import AskHistory, Ping, Play, Request, id_of, needs, read_request, reads_ledger
from .ledger_reader import LedgerQuestion
from .room import Room, unavailable
from .sockets import DATA, Socket
from .stores import StoreError

log = logging.getLogger("tokenflip")

ENTRIES_A_REQUEST = 100  # Reading this much of the ledger counts as one more request.
CROWDED = 1000  # Requests waiting at one table.
COOL_OFF = 0.002  # Not reading for a moment pushes back on a flood.


async def listen(socket: Socket, room: Room) -> None:
    budget = socket.budget
    lookbacks: set[asyncio.Task[None]] = set()
    try:
        while True:
            kind, data, _ = await socket.ws.receive()
            if budget.rested_at > (now := monotonic()):
                await socket.meter.during(budget.rest())
                now = monotonic()
            if socket.closing or kind not in DATA:
                if socket.closing or not socket.is_heartbeat(kind, data):
                    return
                budget.worked(now)
            elif wait := _take(data, socket, room, lookbacks, now):
                await socket.meter.during(wait)
            del data  # Or an idle socket would hold its last frame.
    finally:
        for task in lookbacks:
            task.cancel()


def _take(
    data: bytes, socket: Socket, room: Room, lookbacks: set[asyncio.Task[None]], now: float
) -> Awaitable[None] | None:
    """Answer or queue one request. Returns what the socket's next one must wait for, if anything."""
    wait = None
    try:
        request = read_request(data)
        recalls = reads_ledger(request, socket.seat)
        _admit(request, recalls, socket, room, now)
        if type(request) is Play or not isinstance(request, Ping | LedgerQuestion):
            if room.submit(Job(socket, request, recalls)) > CROWDED:
                wait = asyncio.sleep(COOL_OFF)
        elif isinstance(request, Ping):
            socket.send({"type": "pong", "id": request.id, "now": time.time()})
        elif isinstance(request, AskHistory):
            wait = _answer(request, socket, room, socket.budget.answering)
        else:
            _look_back(request, socket, room, lookbacks)
    except Refusal as refusal:
        socket.refuse(id_of(data), refusal)
        socket.budget.worked(now)
        return asyncio.sleep(COOL_OFF) if refusal.code == "rate_limited" else None
    if monotonic() - now > SHORT_STEP:
        socket.budget.worked(now)
    return wait


def _admit(request: Request, recalls: bool, socket: Socket, room: Room, now: float) -> None:
    budget, weight = socket.budget, 1
    if recalls:
        weight += len(needs(request, room.campaign.table.seq)) // ENTRIES_A_REQUEST
    elif type(request) is AskHistory:
        weight += len(request.span(room.campaign.table.seq)) // ENTRIES_A_REQUEST
    if type(request) is Play:
        # A refusal means "not stored", so a resent command that was stored is never throttled.
        if budget.commands.allows(weight, now) or room.campaign.stored_as(socket.seat, request.id):
            return
    elif budget.requests.allows(weight, now):
        return
    raise Refusal("rate_limited", f"The limit is {budget.rate:g} a second for each seat. Slow down.")


def _look_back(question: LedgerQuestion, socket: Socket, room: Room, tasks: set[asyncio.Task[None]]) -> None:
    """A recap can take seconds, so the socket's other requests go on beside it."""
    budget = socket.budget
    if budget.lookbacks >= limits.LOOKBACKS_A_SEAT:
        raise Refusal(
            "rate_limited",
            f"The limit is {limits.LOOKBACKS_A_SEAT} recaps and searches at once. Wait for their answers.",
        )

    def finished(task: asyncio.Task[None]) -> None:
        budget.lookbacks -= 1
        tasks.remove(task)

    budget.lookbacks += 1
    tasks.add(task := asyncio.create_task(_answer(question, socket, room, budget.looking_back)))
    task.add_done_callback(finished)


async def _answer(question: LedgerQuestion, socket: Socket, room: Room, turn: asyncio.Lock) -> None:
    try:
        await socket.outbox.emptied()  # One large answer at a time, however slow the link.
        async with turn:
            if socket.gone:
                return
            answer = await question.answer(room.ledger(socket.seat, socket.budget))
            began = monotonic()
            socket.send_large(await framing.message(encode(answer), socket.compress))
            socket.budget.worked(began)
    except Refusal as refusal:
        socket.refuse(question.id, refusal)
    except StoreError as error:
        socket.refuse(question.id, unavailable(error))
    except Exception:
        log.exception("A %s request failed.", type(question).__name__)
        socket.refuse(question.id, Refusal("invalid", FAILED))
