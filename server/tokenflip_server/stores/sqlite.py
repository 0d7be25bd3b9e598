"""The embedded store: one SQLite file, used from one worker thread.

SQLite commits to a log beside the file. People copy only the file, so the log is folded into it soon after
each write, and on closing.
"""

import asyncio
import os
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, nullcontext, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from . import PROBE_BYTES, Append, Reveal, Store, StoreError, Uncertain

T = TypeVar("T")

LOCK_SECONDS = 5
FOLD_SECONDS = 0.25
ABANDONED_AFTER = 24 * 3600
LINES_A_SWEEP = 500
FAILED_WRITE = "The server's SQLite file failed during a write."
# The commit never reached the log whole. After any other failure, such as the sync's, it may have.
UNWRITTEN = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE)

# A ledger with no name is being staged or swept away. Without `fullfsync`, macOS stops at the disk's cache.
SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;
PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS ledgers (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, began REAL NOT NULL
);
CREATE TABLE IF NOT EXISTS snapshots (
    ledger INTEGER PRIMARY KEY REFERENCES ledgers ON DELETE CASCADE, snapshot BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS lines (
    ledger INTEGER NOT NULL REFERENCES ledgers ON DELETE CASCADE,
    seq INTEGER NOT NULL, line BLOB NOT NULL, PRIMARY KEY (ledger, seq)
);
"""
NOTES = "CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value BLOB NOT NULL)"
DISCARD = "UPDATE ledgers SET name = NULL, began = 0 WHERE name = ?"
LINE = "CAST(line AS BLOB)"  # A row that was mended by hand comes back as text.
NAMED = "ledger = (SELECT id FROM ledgers WHERE name = ?)"


class SqliteStore(Store):
    name = "SQLite"

    def __init__(self, folder: Path) -> None:
        self.path = folder.absolute() / "tokenflip.sqlite3"
        self.flags = ["--data", str(self.path.parent)]
        self._worker = ThreadPoolExecutor(1, "sqlite")
        self._fold_timer: asyncio.TimerHandle | None = None
        self._unfolded = False

    def exists(self) -> bool:
        try:
            return self.path.exists()
        except OSError as error:
            raise self._failure(error) from error

    async def append(self, batch: Sequence[Append]) -> Sequence[bool | StoreError]:
        return await self._run(lambda: self._append_all(batch))

    def _append_all(self, batch: Sequence[Append]) -> list[bool | StoreError]:
        try:
            with self._transaction() if any(append.lines for append in batch) else nullcontext():
                return list(map(self._append, batch))
        except sqlite3.OperationalError:
            raise  # The file is locked, full or out of reach, for every table alike.
        except sqlite3.DatabaseError as error:
            if len(batch) == 1:
                return [self._failure(error)]
        # One table's rows are damaged, and the others must not fail with it.
        try:
            return [result for append in batch for result in self._append_all([append])]
        except sqlite3.Error as error:
            raise Uncertain(FAILED_WRITE, error) from error

    def _append(self, append: Append) -> bool:
        query = f"SELECT ledger, seq, {LINE} FROM lines WHERE {NAMED} ORDER BY seq DESC LIMIT 1"
        last = self._db.execute(query, (append.table,)).fetchone()
        if last is None or not last[2].startswith(append.head):
            return False
        self._insert(last[0], last[1], append.lines, append.snapshot)
        return True

    def _insert(self, ledger: int, after: int, lines: list[bytes], snapshot: bytes | None) -> None:
        rows = [(ledger, seq, line) for seq, line in enumerate(lines, after + 1)]
        if rows:
            self._db.executemany("INSERT INTO lines VALUES (?, ?, ?)", rows)
        if snapshot:
            self._db.execute("REPLACE INTO snapshots VALUES (?, ?)", (ledger, snapshot))

    async def read(self, table: str, first: int, last: int) -> list[bytes]:
        # By count, as from a list: a lost row must show as a wrong number, and never pass for the end.
        query = f"SELECT {LINE} FROM lines WHERE {NAMED} AND seq >= ? ORDER BY seq LIMIT ?"
        return await self._column(query, table, first, len(range(first, last + 1)))

    async def snapshot(self, table: str) -> bytes | None:
        query = f"SELECT CAST(snapshot AS BLOB) FROM snapshots WHERE {NAMED}"
        return next(iter(await self._column(query, table)), None)

    async def keep_snapshot(self, table: str, snapshot: bytes) -> None:
        query = "REPLACE INTO snapshots SELECT id, ? FROM ledgers WHERE name = ?"
        await self._run(lambda: self._change(query, snapshot, table))

    @asynccontextmanager
    async def _staged(self, pages: Iterable[list[bytes]]) -> AsyncIterator[Reveal]:
        ledger = staged = 0
        try:
            # A transaction a page, so that a server beside a long import is never kept waiting.
            for page in pages:
                ledger = await self._run(partial(self._stage, ledger, staged, page))
                staged += len(page)
            yield lambda last, replace: self._run(partial(self._reveal, ledger, staged, last, replace))
        finally:
            if ledger:
                with suppress(StoreError):
                    unless_revealed = "UPDATE ledgers SET began = 0 WHERE id = ? AND name IS NULL"
                    await self._run(lambda: self._change(unless_revealed, ledger))
                await self._sweep()

    def _stage(self, ledger: int, after: int, page: list[bytes]) -> int:
        with self._transaction():
            if not ledger:
                ledger = (
                    self._db.execute("INSERT INTO ledgers (began) VALUES (?)", (time.time(),)).lastrowid or 0
                )
            self._insert(ledger, after, page, None)
        return ledger

    def _reveal(self, ledger: int, length: int, last: Append, replace: bool) -> bool:
        with self._transaction():
            if last.head and not self._append(Append(last.table, last.head, [])):
                return False
            self._insert(ledger, length, last.lines, last.snapshot)
            if replace:
                self._db.execute(DISCARD, (last.table,))
            naming = "UPDATE OR IGNORE ledgers SET name = ? WHERE id = ?"
            return bool(self._db.execute(naming, (last.table, ledger)).rowcount)

    async def delete(self, table: str) -> bool:
        found = await self._run(lambda: bool(self._change(DISCARD, table).rowcount))
        await self._sweep()
        return found

    async def _sweep(self) -> None:
        """Remove discarded ledgers a little at a time. What a failure leaves goes with the next sweep."""
        discarded = "SELECT id FROM ledgers WHERE name IS NULL AND began < ?"
        with suppress(StoreError):
            for ledger in await self._column(discarded, time.time() - ABANDONED_AFTER):
                began = time.monotonic()
                while await self._run(partial(self._sweep_some, ledger)):
                    # SQLite keeps no queue for its lock: a server gets it only by finding it free.
                    await asyncio.sleep(2 * (time.monotonic() - began))
                    began = time.monotonic()

    def _sweep_some(self, ledger: int) -> bool:
        some = "DELETE FROM lines WHERE rowid IN (SELECT rowid FROM lines WHERE ledger = ? LIMIT ?)"
        if self._change(some, ledger, LINES_A_SWEEP).rowcount == LINES_A_SWEEP:
            return True
        self._change("DELETE FROM ledgers WHERE id = ?", ledger)
        return False

    async def tables(self) -> list[str]:
        return await self._column("SELECT name FROM ledgers WHERE name IS NOT NULL ORDER BY name")

    async def note(self, name: str) -> bytes | None:
        # Made by the first note, since opening a store of format 1 must work on a full disk.
        if not await self._column("SELECT name FROM sqlite_master WHERE name = 'notes'"):
            return None
        return next(iter(await self._column("SELECT value FROM notes WHERE name = ?", name)), None)

    async def keep_note(self, name: str, value: bytes) -> None:
        await self._run(lambda: self._change(NOTES))
        await self._run(lambda: self._change("REPLACE INTO notes VALUES (?, ?)", name, value))

    async def _try_writing(self) -> None:
        await self.keep_note("probe", os.urandom(PROBE_BYTES))

    async def close(self) -> None:
        if self._fold_timer:
            self._fold_timer.cancel()
        if "_db" in vars(self):
            await asyncio.wrap_future(self._worker.submit(self._fold))
            await asyncio.wrap_future(self._worker.submit(self._db.close))
        self._worker.shutdown()

    def _fold_soon(self) -> None:
        if self._unfolded and not self._fold_timer:
            self._fold_timer = asyncio.get_running_loop().call_later(FOLD_SECONDS, self._fold_now)

    def _fold_now(self) -> None:
        self._worker.submit(self._fold)
        self._fold_timer = None
        self._fold_soon()  # Until it is seen to have worked.

    def _fold(self) -> None:
        # A full disk or another process's reading only puts this off. The log keeps all that it holds.
        with suppress(sqlite3.Error):
            busy, logged, folded = self._db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
            self._unfolded = bool(busy) or folded < logged

    @cached_property
    def _db(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path.touch(mode=0o600)
        db = sqlite3.connect(self.path, isolation_level=None, timeout=LOCK_SECONDS)
        deadline = time.monotonic() + LOCK_SECONDS
        while True:
            try:
                db.executescript(SCHEMA)
                return db
            except sqlite3.OperationalError as error:
                # Of two processes that turn a new file to WAL at once, one fails without waiting.
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        # A deferred transaction would fail at once, not wait, if another process wrote first.
        self._db.execute("BEGIN IMMEDIATE")
        try:
            yield
            try:
                self._db.commit()
            except sqlite3.Error as error:
                if error.sqlite_errorcode in UNWRITTEN:
                    raise
                raise Uncertain(FAILED_WRITE, error) from error
        finally:
            self._unfolded = True
            self._db.rollback()

    def _change(self, query: str, *values: object) -> sqlite3.Cursor:
        with self._transaction():
            return self._db.execute(query, values)

    async def _column(self, query: str, *values: object) -> list[Any]:
        return await self._run(lambda: [row[0] for row in self._db.execute(query, values)])

    async def _run(self, job: Callable[[], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._worker, job)
        except (sqlite3.Error, OSError) as error:
            raise self._failure(error) from error
        finally:
            self._fold_soon()

    def _failure(self, error: Exception) -> StoreError:
        if getattr(error, "sqlite_errorcode", None) in UNWRITTEN:
            return StoreError("The server's disk is full, or failing.", f"{self.path}: {error}")
        return StoreError("The server cannot use its SQLite file.", f"{self.path}: {error}")
