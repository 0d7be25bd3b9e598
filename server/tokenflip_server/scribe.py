"""Keeps every room's ledger: drafts what is waiting, stores it all in one call, and only then tells.

There is one call in flight and no timer. Whatever arrives during a call makes up the next, so a batch is one
command on a quiet server and hundreds on a busy one.
"""

import asyncio
import logging
import time
from collections.abc import Sequence
from itertools import islice

from . import metrics
from .draft import Draft
from .room import Room
from .stores import Append, Store, StoreError

log = logging.getLogger("tokenflip")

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
        self._stirred = asyncio.Event()
        self._store_down = False
        self._complained_at: dict[str, float] = {}

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._poll())
            group.create_task(self.store.listen(self))
            while True:
                await self._stirred.wait()
                while self._ready:
                    if drafts := self._draft(group):
                        await self._store(drafts)
                self._stirred.clear()

    async def visit(self, table: str) -> Room:
        """A table's room, as current as the store. Raises `StoreError`."""
        if table not in self.rooms:
            self.rooms[table] = Room(table, self.store)
        room = self.rooms[table]
        room.used_at = time.monotonic()
        room.checks.append(check := asyncio.get_running_loop().create_future())
        self.wake(room)
        await check
        self.store.watch(table, room.exists)
        return room

    def wake(self, room: Room) -> None:
        if not self._ready:
            self._stirred.set()
        self._ready[room] = None

    def overhear(self, append: Append) -> None:
        if room := self.rooms.get(append.table):
            room.news.append(append)
            self.wake(room)

    def recheck(self, table: str) -> None:
        if (room := self.rooms.get(table)) and room.exists:
            room.unchecked = True
            self.wake(room)

    def _draft(self, group: asyncio.TaskGroup) -> list[tuple[Room, Draft]]:
        now = round(time.time(), 3)
        rooms = list(islice(self._ready, TABLES_A_BATCH))
        drafts, told = [], []
        for room in rooms:
            del self._ready[room]
            if room.reading or self.rooms.get(room.id) is not room:
                continue
            if room.news:
                room.take_news()
                told.append(room)
            if room.must_read():
                room.reading = group.create_task(self._read(room))
            elif room.has_work:
                drafts.append((room, room.draft(now)))
        for room in told:
            room.audience.flush()
        return drafts

    async def _store(self, drafts: list[tuple[Room, Draft]]) -> None:
        batch = [draft.append for _, draft in drafts]
        results: Sequence[bool | StoreError]
        began = time.monotonic()
        try:
            results = await self.store.append(batch)
        except StoreError as error:
            results, self._store_down = [error] * len(batch), True
        took = time.monotonic() - began
        metrics.APPEND_SECONDS.observe(took)
        if took > SLOW_SECONDS:
            for room in self.rooms.values():
                room.drop_departed()

        stored = 0
        for (room, draft), result in zip(drafts, results, strict=True):
            if result is True:
                try:
                    room.commit(draft)
                except Exception:
                    room.start_over()
                stored += len(draft.append.lines)
            elif isinstance(result, StoreError):
                self._complain(room, result)
                room.fail(draft, result)
            else:
                metrics.CONFLICTS.inc()
                room.retry(draft)
            if room.waiting or room.behind:
                self._ready[room] = None
        # All the system calls together: between them, the interpreter would keep losing its caches.
        for room, _ in drafts:
            room.audience.flush()
        metrics.ENTRIES.inc(stored)
        if self._store_down and True in results:
            self._store_down = False
            log.info("%s answers again.", self.store.name)

    async def _read(self, room: Room) -> None:
        try:
            await room.read()
        except StoreError as error:
            self._complain(room, error)
        room.reading = None
        if not room.exists:
            del self.rooms[room.id]
            self.store.watch(room.id, False)
        elif room.has_work or room.news:
            self.wake(room)

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            now = time.monotonic()
            for room in list(self.rooms.values()):
                self.store.watch(room.id, bool(room.audience.sockets))
                if room.audience.sockets or room.has_work or room.reading:
                    room.used_at = now
                    self.recheck(room.id)
                elif now - room.used_at > IDLE_SECONDS:
                    del self.rooms[room.id]

    def _complain(self, room: Room, error: StoreError) -> None:
        metrics.STORE_ERRORS.inc()
        now = time.monotonic()
        if now - self._complained_at.get(error.message, -COMPLAIN_SECONDS) >= COMPLAIN_SECONDS:
            self._complained_at[error.message] = now
            log.error("Table %r: %s", room.id[:64], error.detail)
