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
from .room import Room
from .stores import Store, StoreError

log = logging.getLogger("tokenflip")

TABLES_A_BATCH = 256
POLL_SECONDS = 2  # Hints can be lost, and SQLite gives none.
IDLE_SECONDS = 60
COMPLAIN_SECONDS = 10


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
            group.create_task(self.store.listen(self._hint))
            while True:
                await self._stirred.wait()
                while self._ready:
                    await self._write_batch(group)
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
        return room

    def wake(self, room: Room) -> None:
        self._ready[room] = None
        self._stirred.set()

    async def _write_batch(self, group: asyncio.TaskGroup) -> None:
        now = round(time.time(), 3)
        drafts = []
        for room in list(islice(self._ready, TABLES_A_BATCH)):
            del self._ready[room]
            if room.reading or self.rooms.get(room.id) is not room:
                continue
            if room.must_read():
                room.reading = group.create_task(self._read(room))
            else:
                drafts.append((room, room.draft(now)))
        if not drafts:
            return

        batch = [draft.append(room.id) for room, draft in drafts]
        results: Sequence[bool | StoreError]
        began = time.monotonic()
        try:
            results = await self.store.append(batch)
        except StoreError as error:
            results, self._store_down = [error] * len(batch), True
        metrics.APPEND_SECONDS.observe(time.monotonic() - began)

        stored = 0
        for (room, draft), result in zip(drafts, results, strict=True):
            if isinstance(result, StoreError):
                self._complain(room, result)
                room.fail(draft, result)
            elif result:
                room.commit(draft)
                stored += len(draft.written)
            else:
                metrics.CONFLICTS.inc()
                room.retry(draft)
            if room.behind or room.has_work:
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
        if room.has_work:
            self.wake(room)
        if room.exists:
            self.store.watch(room.id)
        else:
            self._drop(room)

    def _hint(self, table: str) -> None:
        if room := self.rooms.get(table):
            room.hinted = True
            self.wake(room)

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            now = time.monotonic()
            for room in list(self.rooms.values()):
                if room.audience.sockets or room.has_work or room.reading:
                    room.used_at = now
                    self.wake(room)  # Even an empty draft checks the head.
                elif now - room.used_at > IDLE_SECONDS:
                    self._drop(room)

    def _drop(self, room: Room) -> None:
        del self.rooms[room.id]
        self.store.unwatch(room.id)

    def _complain(self, room: Room, error: StoreError) -> None:
        metrics.STORE_ERRORS.inc()
        now = time.monotonic()
        if now - self._complained_at.get(error.message, -COMPLAIN_SECONDS) >= COMPLAIN_SECONDS:
            self._complained_at[error.message] = now
            log.error("Table %r: %s", room.id[:64], error.detail)
