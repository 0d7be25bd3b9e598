"""Keeps every room's ledger: drafts what is waiting, stores it all in one call, and only then tells.

There is one call in flight and no timer. Whatever arrives during a call makes up the next, so a batch is one
command on a quiet server and hundreds on a busy one.
"""

import asyncio
import logging
import time
from collections.abc import Iterable, Sequence
from itertools import islice

from . import metrics
from .audience import Audience
from .campaign import entry_time
from .draft import Draft
from .room import READING, Room
from .stores import Append, Store, StoreError

log = logging.getLogger("tokenflip")

BUSY_TABLES = 8  # With fewer waiting, a fuller batch is not worth their wait.
QUICK_SECONDS = 0.01  # After a longer call, the next batch has had its time to fill.
FILL_SECONDS = 0.003  # Or, while long work slows the loop, one more would always have come.
TABLES_A_BATCH = 256
POLL_SECONDS = 2  # News from other processes can be lost, and SQLite gives none.
IDLE_SECONDS = 60
COMPLAIN_SECONDS = 10
SLOW_SECONDS = 0.1  # Time enough for a client to give up and come back by another process.


class Scribe:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.rooms: dict[str, Room] = {}
        self._ready: dict[Room, None] = {}
        self._snapshotting: set[Room] = set()
        self._stirred = asyncio.Event()
        self._store_down = False
        self._was_quick = True
        self._complained_at: dict[str, float] = {}

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._poll())
            group.create_task(self.store.listen(self))
            while True:
                await self._stirred.wait()
                while self._ready:
                    if len(self._ready) >= BUSY_TABLES and self._was_quick:
                        await self._fill_batch()
                    # All the system calls together: between them, the interpreter would lose its caches.
                    for audience in await self._store(self._draft(group), group):
                        audience.flush()
                self._stirred.clear()

    async def visit(self, table: str) -> Room:
        """A table's room, as current as the store. Raises `StoreError`."""
        if table not in self.rooms:
            self.rooms[table] = Room(table, self.store, self._wake)
        room = self.rooms[table]
        await room.confirm()
        self.store.watch(table, room.exists)
        return room

    def tables_in_use(self) -> int:
        """Not those that only a wrong key has tried, or the count would tell that they exist."""
        return sum(room.audience.has_gathered for room in self.rooms.values())

    def overhear(self, append: Append) -> None:
        if room := self.rooms.get(append.table):
            room.overhear(append)

    def recheck(self, table: str) -> None:
        if room := self.rooms.get(table):
            room.doubt()

    def _wake(self, room: Room) -> None:
        if not self._ready:
            self._stirred.set()
        self._ready[room] = None

    async def _fill_batch(self) -> None:
        """Take in requests that have already arrived. Each batch costs a sync, whatever its size."""
        waiting, until = 0, time.monotonic() + FILL_SECONDS
        while waiting < len(self._ready) < TABLES_A_BATCH and time.monotonic() < until:
            waiting = len(self._ready)
            await asyncio.sleep(0)  # One turn of the loop reads the sockets,
            await asyncio.sleep(0)  # and the next queues what they sent.

    def _draft(self, group: asyncio.TaskGroup) -> dict[Room, Draft]:
        now = entry_time()
        drafts = {}
        for room in list(islice(self._ready, TABLES_A_BATCH)):
            del self._ready[room]
            step = room.step(now)
            if type(step) is Draft:
                drafts[room] = step
            elif step is READING:
                group.create_task(self._read(room))
        return drafts

    async def _store(self, drafts: dict[Room, Draft], group: asyncio.TaskGroup) -> list[Audience]:
        """Settle each draft, and return the audiences to flush."""
        if not drafts:
            return []
        batch = [draft.append for draft in drafts.values()]
        results: Sequence[bool | StoreError]
        asyncio.get_running_loop().call_soon(_frame_updates, drafts.values())  # While the store works.
        began = time.monotonic()
        try:
            results = await self.store.append(batch)
        except StoreError as error:
            results, self._store_down = [error] * len(batch), True
        took = time.monotonic() - began
        self._was_quick = took < QUICK_SECONDS
        if took > SLOW_SECONDS:
            for room in self.rooms.values():
                room.drop_departed()

        stored = 0
        for (room, draft), result in zip(drafts.items(), results, strict=True):
            if result is True:
                stored += len(draft.append.lines)
                if draft.large_snapshot and room not in self._snapshotting:
                    self._snapshotting.add(room)
                    group.create_task(self._keep_snapshot(room, draft.large_snapshot))
            elif isinstance(result, StoreError):
                self._complain(room, result)
            room.settle(draft, result)
        if stored:
            metrics.ENTRIES.inc(stored)
            metrics.APPEND_SECONDS.observe(took)
        if self._store_down and True in results:
            self._store_down = False
            log.info("%s answers again.", self.store.name)
        return [room.audience for room in drafts]

    async def _read(self, room: Room) -> None:
        try:
            await room.read()
        except StoreError as error:
            self._complain(room, error)
        if not room.exists:
            self.rooms.pop(room.id).close()
            self.store.watch(room.id, False)

    async def _keep_snapshot(self, room: Room, snapshot: bytes) -> None:
        """Without it the table only takes longer to load."""
        try:
            await self.store.keep_snapshot(room.id, snapshot)
        except StoreError as error:
            self._complain(room, error)
        self._snapshotting.remove(room)

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            now = time.monotonic()
            for room in list(self.rooms.values()):
                self.store.watch(room.id, bool(room.audience.sockets))
                if not (idle := room.idle_for(now)):
                    self.recheck(room.id)
                elif idle > IDLE_SECONDS:
                    self.rooms.pop(room.id).close()

    def _complain(self, room: Room, error: StoreError) -> None:
        metrics.STORE_ERRORS.inc()
        now = time.monotonic()
        if now - self._complained_at.get(error.message, -COMPLAIN_SECONDS) >= COMPLAIN_SECONDS:
            self._complained_at[error.message] = now
            log.error("Table %r: %s", room.id[:64], error.detail)


def _frame_updates(drafts: Iterable[Draft]) -> None:
    """Only a head start: a room frames what this has not, and deals with any fault."""
    for draft in drafts:
        for job in draft.jobs:
            if job.written:
                job.written.frames()
