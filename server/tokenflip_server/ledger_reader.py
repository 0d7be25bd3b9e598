"""Reading a ledger for a seat: in pages of a modest size, at the pace of the seat's budget."""

from collections.abc import AsyncIterator
from time import monotonic
from typing import Any

from tokenflip_rules import Entry, Outcome, Seat, Table, seen_entry

from .budget import Budget
from .campaign import stored_line
from .frame import Frame, RequestId
from .stores import Store

PAGE_BYTES = 256 * 1024
FIRST_PAGE, SHORTEST_PAGE, LONGEST_PAGE = 64, 8, 500


async def raw_pages(store: Store, table: str, span: range) -> AsyncIterator[list[bytes]]:
    """The lines in `span`, newest first if its step is -1. Each page's length goes by the last one's size."""
    length = FIRST_PAGE
    while span:
        first, last = sorted((span[0], span[:length][-1]))
        if not (page := await store.read(table, first, last)):
            return
        yield page[:: span.step]
        span = span[length:]
        length = min(max(PAGE_BYTES * len(page) // sum(map(len, page)), SHORTEST_PAGE), LONGEST_PAGE)


class LedgerReader:
    """`table` is the table as it stood when the seat asked. Each method can raise `StoreError`."""

    def __init__(self, store: Store, id: str, table: Table, seat: Seat, budget: Budget) -> None:
        self.table = table
        self.seat = seat
        self._store = store
        self._id = id
        self._budget = budget

    async def lines(self, span: range) -> AsyncIterator[list[bytes]]:
        """The time that the caller spends on each page is charged to the seat."""
        async for page in raw_pages(self._store, self._id, span):
            await self._budget.rest()
            began = monotonic()
            try:
                yield page
            finally:
                self._budget.worked(began)

    async def pages(self, span: range) -> AsyncIterator[list[Outcome]]:
        """Whole outcomes, secrets and all."""
        async for page in self.lines(span):
            yield [stored_line(raw).outcome for raw in page]

    async def outcomes(self, span: range) -> list[Outcome]:
        return [outcome async for page in self.pages(span) for outcome in page]

    async def entries(self, span: range) -> list[Entry]:
        return [self.seen(outcome) async for page in self.pages(span) for outcome in page]

    def seen(self, outcome: Outcome) -> Entry:
        return seen_entry(outcome, self.seat, self.table)


class LedgerQuestion(Frame):
    """A frame that is answered from the ledger, and changes nothing."""

    id: RequestId

    async def answer(self, ledger: LedgerReader) -> dict[str, Any]:
        raise NotImplementedError
