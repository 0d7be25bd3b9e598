"""The embedded store: one SQLite file, used from one worker thread."""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from . import Append, Store, StoreError, Uncertain

T = TypeVar("T")

LOCK_SECONDS = 5
ABANDONED_AFTER = 24 * 3600
FAILED_WRITE = "The server's SQLite file failed during a write."

# A ledger with no name is still being staged. Without `fullfsync`, macOS stops at the disk's cache.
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
LINE = "CAST(line AS BLOB)"  # A row that was mended by hand comes back as text.
NAMED = "ledger = (SELECT id FROM ledgers WHERE name = ?)"


class SqliteStore(Store):
    name = "SQLite"

    def __init__(self, folder: Path) -> None:
        self.path = folder / "tokenflip.sqlite3"
        self.flags = ["--data", str(folder.absolute())]
        self._worker = ThreadPoolExecutor(1, "sqlite")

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
        query = f"SELECT {LINE} FROM lines WHERE {NAMED} AND seq BETWEEN ? AND ? ORDER BY seq"
        return await self._column(query, table, first, last)

    async def snapshot(self, table: str) -> bytes | None:
        query = f"SELECT CAST(snapshot AS BLOB) FROM snapshots WHERE {NAMED}"
        return next(iter(await self._column(query, table)), None)

    async def create(self, table: str, pages: Iterable[list[bytes]], snapshot: Callable[[], bytes]) -> bool:
        def stage() -> bool:
            db, now, staged = self._db, time.time(), 0
            db.execute("DELETE FROM ledgers WHERE name IS NULL AND began < ?", (now - ABANDONED_AFTER,))
            ledger = db.execute("INSERT INTO ledgers (began) VALUES (?)", (now,)).lastrowid or 0
            try:
                # A transaction a page, so that a server beside a long import is never kept waiting.
                for page in pages:
                    with self._transaction():
                        self._insert(ledger, staged, page, None)
                    staged += len(page)
                with self._transaction():
                    self._insert(ledger, staged, [], snapshot())
                    naming = "UPDATE OR IGNORE ledgers SET name = ? WHERE id = ?"
                    return bool(db.execute(naming, (table, ledger)).rowcount)
            finally:
                db.execute("DELETE FROM ledgers WHERE id = ? AND name IS NULL", (ledger,))

        return await self._run(stage)

    async def delete(self, table: str) -> bool:
        query = "DELETE FROM ledgers WHERE name = ?"
        return await self._run(lambda: bool(self._db.execute(query, (table,)).rowcount))

    async def tables(self) -> list[str]:
        return await self._column("SELECT name FROM ledgers WHERE name IS NOT NULL ORDER BY name")

    async def ping(self) -> None:
        await self._column("SELECT id FROM ledgers LIMIT 1")

    async def close(self) -> None:
        if "_db" in vars(self):
            await self._run(self._db.close)
        self._worker.shutdown()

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
                raise Uncertain(FAILED_WRITE, error) from error
        finally:
            self._db.rollback()

    async def _column(self, query: str, *values: object) -> list[Any]:
        return await self._run(lambda: [row[0] for row in self._db.execute(query, values)])

    async def _run(self, job: Callable[[], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._worker, job)
        except (sqlite3.Error, OSError) as error:
            raise self._failure(error) from error

    def _failure(self, error: Exception) -> StoreError:
        return StoreError("The server cannot use its SQLite file.", f"{self.path}: {error}")
