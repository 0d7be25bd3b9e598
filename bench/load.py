"""The load, the same for every server: tables of six sockets, whose every update is accounted for.

A command is done when the last socket of its table has its update. A refusal, a gap, a repeat or a closed
socket ends the run, and so does a ledger that differs from what the sockets heard.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import cycle
from random import Random

from msgspec import Struct, json

from .fight import SEATS, Command, Fight, Move
from .figures import Unsound, require
from .hosts import Host, Keys, Sizes
from .processes import Service
from .sockets import Head, Socket, new_id

PATIENCE = 120  # Seconds, before an update counts as lost.
AT_ONCE = 50  # Tables being laid.


class Stored(Struct):
    id: str


@dataclass(frozen=True)
class Burst:
    commands: int
    seconds: float
    cpu_seconds: float
    own_cpu_seconds: float  # The load's.
    waits: list[float]  # In seconds, from each command to its last update.


@dataclass
class Table:
    keys: Keys
    sockets: dict[str, Socket] = field(default_factory=dict)
    heard: dict[int, str] = field(default_factory=dict)  # Each command's id, by its update's seq.


class Sender(Struct):
    """Has at most one command in flight."""

    table: Table
    moves: Iterator[Move]
    sent_at: float = 0
    command: Command = {}
    deaf: int = 0  # Sockets that have yet to hear of it.


class Load:
    def __init__(self, host: Host, servers: Sequence[Service]) -> None:
        self.host, self.servers = host, servers
        self.tables: list[Table] = []
        self._senders: list[Sender] = []
        self._flying: dict[str, Sender] = {}
        self._waits: list[float] = []
        self._due = 0
        self._free: Callable[[Sender], None] = self._send
        self._over = asyncio.Event()
        self._fault: str | None = None

    async def add_table(self, seed: int, *, hot: bool, sticky: bool) -> None:
        table = Table(await self.host.lay_table())
        self.tables.append(table)
        servers = [self.servers[seed % len(self.servers)]] if sticky else self.servers
        for seat, server in zip(SEATS, cycle(servers)):
            socket = self.host.socket(table.keys.table, table.keys.seats[seat], self._hear, self._fail)
            await socket.open(server.port)
            table.sockets[seat] = socket
        fight = Fight(seed)
        strands = [fight.moves([seat]) for seat in SEATS] if hot else [fight.moves()]
        self._senders += [Sender(table, moves) for moves in strands]

    async def flood(self, commands: int) -> Burst:
        """Each sender sends its next command as soon as its last is done."""

        def send(sender: Sender) -> None:
            if len(self._waits) + len(self._flying) < commands:
                self._send(sender)

        finish = self._begin(commands, send)
        for sender in self._senders:
            send(sender)
        await self._end()
        return finish()

    async def pace(self, commands: int, rate: float) -> Burst:
        """Commands arrive at random, `rate` a second, however slowly they are answered."""
        idle: asyncio.Queue[Sender] = asyncio.Queue()
        for sender in self._senders:
            idle.put_nowait(sender)
        finish = self._begin(commands, idle.put_nowait)
        random, due = Random(commands), time.perf_counter()
        async with asyncio.timeout(PATIENCE):
            for _ in range(commands):
                due += random.expovariate(rate)
                if (early := due - time.perf_counter()) > 0:
                    await asyncio.sleep(max(early, 0.001))  # uvloop spins on a shorter sleep.
                starved = idle.empty()
                self._send(sender := await idle.get())
                if starved:
                    sender.sent_at = due
        await self._end()
        return finish()

    async def audit(self) -> Sizes:
        """Check every ledger against what was heard, and return the sizes of what was sent and stored."""
        self.check()
        entry_bytes = 0
        for table in self.tables:
            if (ledger := await self.host.ledger(table.keys)) is None:
                continue
            played = ledger[min(table.heard) - 1 :]
            stored = {
                seq: json.decode(raw, type=Stored).id for seq, raw in enumerate(played, min(table.heard))
            }
            require(stored == table.heard, f"{self.host.name} stored something other than what it told.")
            entry_bytes += sum(map(len, played))
        commands = sum(len(table.heard) for table in self.tables)
        update_bytes = sum(socket.bytes_heard for socket in self.sockets)
        return Sizes(round(update_bytes / commands / len(SEATS)), round(entry_bytes / commands))

    def check(self) -> None:
        require(not self._fault, f"{self.host.name}: {self._fault}")

    @property
    def sockets(self) -> list[Socket]:
        return [socket for table in self.tables for socket in table.sockets.values()]

    def _begin(self, commands: int, free: Callable[[Sender], None]) -> Callable[[], Burst]:
        self._waits, self._due, self._free = [], commands, free
        if not self._fault:
            self._over.clear()
        cpu, own, began = self.host.cpu_seconds, time.process_time(), time.perf_counter()
        return lambda: Burst(
            commands,
            time.perf_counter() - began,
            round(self.host.cpu_seconds - cpu, 6),  # So that as many clock ticks compare as equal.
            time.process_time() - own,
            self._waits,
        )

    async def _end(self) -> None:
        try:
            await asyncio.wait_for(self._over.wait(), PATIENCE)
        except TimeoutError:
            raise Unsound(f"{self.host.name} lost updates of {len(self._flying)} commands.") from None
        self.check()

    def _send(self, sender: Sender) -> None:
        seat, command = next(sender.moves)
        socket, id = sender.table.sockets[seat], new_id()
        self._flying[id], sender.command = sender, command
        sender.deaf, sender.sent_at = len(SEATS), time.perf_counter()
        socket.send({"type": "command", "id": id, "seen": socket.seq, "command": command})

    def _hear(self, socket: Socket, head: Head, text: bytes) -> None:
        sender = self._flying.get(head.id)
        if (
            sender is None
            or head.type != "update"
            or head.seq != socket.seq + 1
            or sender.table.heard.setdefault(head.seq, head.id) != head.id
        ):
            self._fail(f"After update {socket.seq}, a socket heard {text[:300]!r}")
            return
        socket.seq = head.seq
        sender.deaf -= 1
        if not sender.deaf:
            self._waits.append(time.perf_counter() - sender.sent_at)
            del self._flying[head.id]
            self._free(sender)
            if len(self._waits) == self._due:
                self._over.set()

    def _fail(self, fault: str) -> None:
        self._fault = self._fault or fault
        self._over.set()


@asynccontextmanager
async def seated(
    host: Host,
    tables: int,
    *,
    hot: bool = False,
    sticky: bool = False,
    at: Service | None = None,
    kind: type[Load] = Load,
) -> AsyncIterator[Load]:
    """At a hot table all six seats send at once. At any other they take turns.

    Each table's sockets are dealt out among the host's servers, unless they are `sticky` (the tables are
    dealt out instead) or all `at` one.
    """
    load = kind(host, [at] if at else host.servers)
    try:
        for first in range(0, tables, AT_ONCE):
            seeds = range(tables)[first:][:AT_ONCE]
            await asyncio.gather(*(load.add_table(seed, hot=hot, sticky=sticky) for seed in seeds))
        yield load
        load.check()
    finally:
        for socket in load.sockets:
            socket.transport.abort()
