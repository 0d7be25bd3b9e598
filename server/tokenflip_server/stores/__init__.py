"""Where ledgers are kept. A store knows nothing of the game: a ledger is a list of lines, counted from 1.

Comparing a ledger's last line before appending is the only lock there is.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, Protocol

from msgspec import Struct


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


class Listener(Protocol):
    def overhear(self, append: Append) -> None:
        """Another process has stored this."""

    def recheck(self, table: str) -> None:
        """That table may have changed."""


class Store(ABC):
    name: ClassVar[str]
    flags: list[str]  # What names it on a command line, unless that would show a password.

    @abstractmethod
    async def append(self, batch: Sequence[Append]) -> Sequence[bool | StoreError]:
        """For each: durable, or the head has moved (or the table is gone), or why not. One call at a time."""

    @abstractmethod
    async def read(self, table: str, first: int, last: int) -> list[bytes]:
        """Lines `first` to `last`, or as many of them as there are."""

    @abstractmethod
    async def snapshot(self, table: str) -> bytes | None:
        """The latest snapshot. Every table has one."""

    @abstractmethod
    async def create(self, table: str, pages: Iterable[list[bytes]], snapshot: Callable[[], bytes]) -> bool:
        """Stage the pages, then make the table appear whole. False if the id is taken."""

    @abstractmethod
    async def delete(self, table: str) -> bool: ...

    @abstractmethod
    async def tables(self) -> list[str]: ...

    @abstractmethod
    async def ping(self) -> None: ...

    async def probe(self) -> None:
        """Raise `StoreError` unless a command could be stored now."""
        await self.ping()

    @abstractmethod
    async def close(self) -> None: ...

    async def warnings(self) -> list[str]:
        """Ways in which the store, as it is set up, could lose an acknowledged write."""
        return []

    async def listen(self, listener: Listener) -> None:  # noqa: B027
        """Pass on what other processes do, if the store can. Any of it may be lost, late or known already."""

    def watch(self, table: str, wanted: bool) -> None:  # noqa: B027
        """Say whether the listener wants to hear of a table."""
