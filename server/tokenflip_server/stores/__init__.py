"""Where ledgers are kept. A store knows nothing of the game: a ledger is a list of lines, counted from 1.

Comparing a ledger's last line before appending is the only lock there is.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager
from time import monotonic
from typing import ClassVar, Protocol

from msgspec import Struct

REPLACE_ATTEMPTS = 100
PROBE_GAP = 0.25
PROBE_BYTES = 16 * 1024  # More than most commands need, so that a nearly full store fails its probe first.


class StoreError(Exception):
    """The store did not do it. The message is fit for players; `detail` is for the host alone."""

    def __init__(self, message: str, detail: object = None) -> None:
        super().__init__(message)
        self.message = message
        self.detail = f"{message} ({detail})" if detail else message


class Uncertain(StoreError):
    """The write was sent and no answer came. It may have landed, or may yet."""


class Append(Struct, gc=False):
    """Add `lines` if the ledger's last line starts with `head`. With no lines, it only checks that."""

    table: str
    head: bytes
    lines: list[bytes]
    snapshot: bytes | None = None


# In one step: ends a staged ledger, and gives it the table's id if that is free, or (if true) at that head.
Reveal = Callable[[Append, bool], Awaitable[bool]]


class Listener(Protocol):
    def overhear(self, append: Append) -> None:
        """Another process has stored this."""

    def recheck(self, table: str) -> None:
        """That table may have changed."""


class Store(ABC):
    name: ClassVar[str]
    flags: list[str]  # What names it on a command line. A URL that holds a password is left out.
    _probing: asyncio.Task[None] | None = None
    _probed_at = -PROBE_GAP

    @abstractmethod
    async def append(self, batch: Sequence[Append]) -> Sequence[bool | StoreError]:
        """For each: durable, or the head has moved (or the table is gone), or why not. One call at a time."""

    @abstractmethod
    async def read(self, table: str, first: int, last: int) -> list[bytes]:
        """Lines `first` to `last`, or as many of them as there are."""

    @abstractmethod
    async def snapshot(self, table: str) -> bytes | None:
        """The latest snapshot. It only saves time: a table exists if its ledger does."""

    @abstractmethod
    async def keep_snapshot(self, table: str, snapshot: bytes) -> None:
        """Replace a table's snapshot, if the table is still there."""

    async def create(
        self,
        table: str,
        pages: Iterable[list[bytes]],
        snapshot: Callable[[], bytes],
        *,
        replacing: Callable[[], Awaitable[Append]] | None = None,
    ) -> bool:
        """Stage the pages, then make the table appear whole. False if the id is taken, unless `replacing`.

        That gives the head of the ledger to replace, and the new one's last lines and snapshot. It is asked
        again if the head has moved.
        """
        async with self._staged(pages) as reveal:
            if not replacing:
                return await reveal(Append(table, b"", [], snapshot()), False)
            for _ in range(REPLACE_ATTEMPTS):
                if await reveal(await replacing(), True):
                    return True
        raise StoreError("That table is too busy to replace. Try again.")

    @abstractmethod
    def _staged(self, pages: Iterable[list[bytes]]) -> AbstractAsyncContextManager[Reveal]:
        """Store the pages out of sight, and discard them afterwards unless they were revealed."""

    @abstractmethod
    async def delete(self, table: str) -> bool: ...

    @abstractmethod
    async def tables(self) -> list[str]: ...

    @abstractmethod
    async def note(self, name: str) -> bytes | None:
        """A small value that belongs to no table."""

    @abstractmethod
    async def keep_note(self, name: str, value: bytes) -> None: ...

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def _try_writing(self) -> None: ...

    async def probe(self) -> None:
        """Raise `StoreError` unless a command could be stored now. Callers share one spaced-out write."""
        self._probing = self._probing or asyncio.create_task(self._probe_after_gap())
        await asyncio.shield(self._probing)

    async def _probe_after_gap(self) -> None:
        try:
            await asyncio.sleep(self._probed_at + PROBE_GAP - monotonic())
            await self._try_writing()
        finally:
            self._probing, self._probed_at = None, monotonic()

    async def dangers(self) -> str | None:
        """How the store, as it is set up, could lose an acknowledged write, and how to mend that."""
        return None

    async def listen(self, listener: Listener) -> None:  # noqa: B027
        """Pass on what other processes do, if the store can. Any of it may be lost, late or known already."""

    def watch(self, table: str, wanted: bool) -> None:  # noqa: B027
        """Say whether the listener wants to hear of a table."""
