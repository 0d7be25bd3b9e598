"""The worst that one link can do to the benchmark's server. Each runs briefly, in a process of its own."""

import asyncio
import os
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from typing import Any, Literal

import uvloop
from aiohttp import ClientSession, ClientWebSocketResponse, TCPConnector, WSCloseCode, WSMessageTypeError
from websockets.frames import Frame, Opcode

from tests.support.raw_socket import PING, RawSocket, text
from tokenflip_server.campaign import SNAPSHOT_EVERY
from tokenflip_server.limits import SOCKETS_A_SEAT

from .prose import prose
from .sockets import new_id, read_head

Client = ClientWebSocketResponse[Literal[False]]

SECONDS = 2.5
CUT_OFF = (None, WSCloseCode.OK, WSCloseCode.ABNORMAL_CLOSURE)  # aiohttp's codes, when no close frame came.
EMPTY_FRAGMENT = Frame(Opcode.CONT, b"", fin=False).serialize(mask=True)


def pings_before_hello(link: str) -> None:
    """6 MB of pings before `hello`, again and again"""
    flood, until = PING * 1_000_000, time.monotonic() + SECONDS
    while time.monotonic() < until:
        with RawSocket(link) as stranger, suppress(OSError):
            stranger.settimeout(0.2)
            stranger.sendall(flood)


def junk(link: str) -> None:
    """250 sockets send pings, empty fragments and bad frames"""
    opening = Frame(Opcode.TEXT, b"", fin=False).serialize(mask=True)
    kinds = [(b"", PING), (opening, EMPTY_FRAGMENT), (b"", text(0)), (b"", text([[]] * 15_000))]
    with ExitStack() as stack:
        floods = {}
        for number in range(SOCKETS_A_SEAT):
            (flooder := stack.enter_context(RawSocket(link))).hello()
            first, frame = kinds[number % len(kinds)]
            floods[flooder] = memoryview(first + frame * (2**20 // len(frame)))
            flooder.setblocking(False)
        until = time.monotonic() + SECONDS
        while time.monotonic() < until:
            for flooder, rest in floods.items():
                with suppress(OSError):
                    floods[flooder] = rest[flooder.send(rest[:65536]) :]
            time.sleep(0.01)


def deaf_viewers(link: str) -> None:
    """250 sockets read nothing, at a table of 1,000 long stories"""
    with ExitStack() as stack:
        for _ in range(SOCKETS_A_SEAT):
            stack.enter_context(RawSocket(link)).hello(wait=False, since=0)
        time.sleep(2 * SECONDS)


def long_stories(link: str) -> None:
    """A player repeats `claim` and `withdraw` with long stories"""

    async def repeat(ws: Client, seq: int) -> None:
        claim = {"op": "claim", "reason": "bond", "story": "🐉" * 4000}
        while True:
            answer = await _ask(ws, type="command", seen=seq, command=claim)
            for proposal in answer.get("patch", {}).get("proposals", ()):
                seq = answer["seq"]
                await _ask(ws, type="command", seen=seq, command={"op": "withdraw", "proposal": proposal})

    _together(link, 10, repeat)


def long_reads(link: str) -> None:
    """30 sockets ask for history, recaps and searches of 100,000 entries"""

    async def repeat(ws: Client, seq: int) -> None:
        while True:
            await _ask(ws, type="history", limit=500, after=seq // 2)
            await ws.send_json({"type": "recap", "id": new_id(), "campaign": True})
            await ws.send_json({"type": "search", "id": new_id(), "words": prose(30)})

    _together(link, 30, repeat)


def reconnects(link: str) -> None:
    """100 sockets reconnect at once to 100,000 entries, again and again"""

    async def leave(ws: Client, seq: int) -> None:
        await ws.close()

    _together(link, 100, leave)


def restless(link: str) -> None:
    """The DM changes a table at every limit, and keeps reconnecting"""

    async def change(ws: Client, seq: int) -> None:
        for seen in range(seq, seq + SNAPSHOT_EVERY):
            await _ask(ws, type="command", seen=seen, command={"op": "rename_table", "name": prose(20)})
            await asyncio.sleep(0.003)  # Or it would be refused for its rate.

    _together(link, 1, change, 2 * SECONDS)


def exports(link: str) -> None:
    """The DM starts 30 exports of 100,000 entries"""
    page, _, key = link.partition("#")

    async def download(http: ClientSession) -> None:
        async with http.get(f"{page}/export", headers={"Authorization": f"Bearer {key}"}) as response:
            async for _ in response.content.iter_any():
                pass

    uvloop.run(_for_a_while(30, download, SECONDS))


def _together(
    link: str, sockets: int, act: Callable[[Client, int], Awaitable[None]], seconds: float = SECONDS
) -> None:
    page, _, key = link.partition("#")

    async def visit(http: ClientSession) -> None:
        async with http.ws_connect(f"{page}/ws", max_msg_size=0, decode_text=False) as ws:
            await ws.send_json({"type": "hello", "protocol": 1, "key": key, "since": 0})
            try:
                await act(ws, read_head(await ws.receive_str()).seq)
            except (WSMessageTypeError, ConnectionError):
                if ws.close_code not in CUT_OFF:  # Its own flood can earn it that, and it comes back.
                    raise

    uvloop.run(_for_a_while(sockets, visit, seconds))


async def _for_a_while(copies: int, act: Callable[[ClientSession], Awaitable[None]], seconds: float) -> None:
    async def repeat(http: ClientSession) -> None:
        while True:
            await act(http)

    async with ClientSession(connector=TCPConnector(limit=0), raise_for_status=True) as http:
        tasks = [asyncio.create_task(repeat(http)) for _ in range(copies)]
        failed, _ = await asyncio.wait(tasks, timeout=seconds, return_when=asyncio.FIRST_EXCEPTION)
        for task in failed:
            task.result()
        os._exit(0)  # Without the courtesy of closing.


async def _ask(ws: Client, **request: object) -> Any:
    await ws.send_json(request | {"id": (id := new_id())})
    while (answer := await ws.receive_json()).get("id") != id:
        pass
    return answer


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2])
