"""What a host pays for: many tables at a real pace, with all that real clients send."""

import asyncio
import time
from collections.abc import Iterator
from itertools import cycle

import uvloop

from .. import hosts, processes
from ..figures import Figure, percentile, require
from ..load import Load, seated
from ..options import Options
from ..sockets import Head, Socket, new_id

TABLES = 1000
SECONDS_A_COMMAND = 10  # At each table.
SECONDS_A_PING = 17  # How often, at that pace, a client has heard nothing for 10 seconds.
SECONDS = 20  # One whole turn of the server's heartbeat.
WARM_UP = 60  # Commands a table, by when it holds all its recent rolls.


class Club(Load):
    """Once it is `chatty`, every seat asks for its offers whenever an open roll changes."""

    chatty = False
    unanswered = 0

    def ask(self, socket: Socket, **request: object) -> None:
        self.unanswered += 1
        socket.send({"id": new_id(), **request})

    def _hear(self, socket: Socket, head: Head, text: bytes) -> None:
        if head.type in ("offered", "pong"):
            self.unanswered -= 1
            return
        sender = self._flying.get(head.id)
        if self.chatty and sender and "roll" in sender.command and sender.command["op"] != "resolve_roll":
            self.ask(socket, type="offers", roll=sender.command["roll"])
        super()._hear(socket, head, text)


def club(options: Options) -> Iterator[Figure]:
    """A club night: 1,000 tables of 6 at a real pace, with offers and pings"""
    yield from uvloop.run(_night(options))


async def _night(options: Options) -> list[Figure]:
    with processes.redis(options) as store:
        async with hosts.tokenflip(options, store) as host, seated(host, TABLES, kind=Club) as load:
            assert isinstance(load, Club)
            await load.flood(WARM_UP * TABLES)
            load.chatty = True
            pinging = asyncio.create_task(_ping(load))
            rate = TABLES / SECONDS_A_COMMAND
            burst = await load.pace(round(SECONDS * rate), rate)
            pinging.cancel()
            await asyncio.sleep(0.5)
            require(not load.unanswered, f"{load.unanswered} offers and pings went unanswered.")
            memory = host.servers[0].memory
    return [
        Figure(
            "club_tables_a_core",
            "Tables for each core, server and Redis together",
            [TABLES * burst.seconds / burst.cpu_seconds],
        ),
        Figure("club_tables_a_gib", "Tables for each GiB of the server's memory", [TABLES * 2**30 / memory]),
        Figure(
            "club_p99_ms",
            "Command to the last seat's update, p99",
            [1000 * percentile(burst.waits, 99)],
            "ms",
        ),
    ]


async def _ping(load: Club) -> None:
    sockets, due = load.sockets, time.monotonic()
    for socket in cycle(sockets):
        due += SECONDS_A_PING / len(sockets)
        if (early := due - time.monotonic()) > 0.001:
            await asyncio.sleep(early)
        load.ask(socket, type="ping")
