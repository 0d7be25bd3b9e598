"""Recaps, searches and spreadsheets. Each reads the ledger a page at a time, at its seat's pace."""

from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, final

from msgspec import Meta

from tokenflip_rules import Entry, Outcome, Refusal
from tokenflip_rules.limits import UNDO_REACH
from tokenflip_rules.lookback import (
    AHEAD,
    CSV_HEADER,
    Hindsight,
    Recalled,
    Recapper,
    Roster,
    Search,
    Subject,
    as_csv,
    for_recap,
    markdown,
    rows,
)
from tokenflip_rules.values import Id

from .campaign import stored_line
from .encoding import encode
from .ledger_reader import LedgerQuestion, LedgerReader
from .stores import StoreError

STRETCH = 250
A_DAY = 24 * 60
REPLACED = "The table was deleted or restored meanwhile."

Number = Annotated[int, Meta(ge=0, le=2**53)]


@final
class AskRecap(LedgerQuestion, tag="recap"):
    session: Number | None = None
    campaign: bool = False
    private: bool = False
    utc_offset: Annotated[int, Meta(ge=-A_DAY, le=A_DAY)] = 0  # The reader's, in minutes.

    async def answer(self, ledger: LedgerReader) -> dict[str, Any]:
        table = ledger.table
        past = Past(ledger, lambda outcome: for_recap(outcome, table, ledger.seat, private=self.private))
        if self.campaign:
            if self.session is not None:
                raise Refusal("invalid", "Ask for one `session` or for the `campaign`, not both.")
            recapper, pages = Recapper(table, None), past.named(past.whole)
        else:
            if not table.session.number:
                raise Refusal("no_session", "No session has been played yet. Start one first.")
            session = table.session.number if self.session is None else self.session
            past.check_played(session, first=1)
            recapper, pages = Recapper(table, session), past.one_session(session)
        async for page in pages:
            for recalled in page:
                recapper.add(recalled)
        recap = recapper.recap(self._day)
        return {"type": "recapped", "id": self.id, "recap": recap, "markdown": markdown(recap)}

    def _day(self, at: float) -> str:
        day = _moment(at) + timedelta(minutes=self.utc_offset)
        return f"{day.day} {day:%B %Y}"


@final
class AskSearch(LedgerQuestion, tag="search"):
    words: Annotated[str, Meta(max_length=200)] = ""
    subject: Subject | None = None
    player: Id | None = None
    session: Number | None = None
    after: Number = 0
    before: Number = 2**53
    limit: Annotated[int, Meta(ge=1, le=100)] = 25

    async def answer(self, ledger: LedgerReader) -> dict[str, Any]:
        past, search = Past(ledger), Search(self.words, self.subject, self.player, self.session)
        span = await past.span(self.session)
        found: list[Recalled] = []
        async for page in past.backward(range(max(span.start, self.after + 1), min(span.stop, self.before))):
            found += filter(search.finds, page)
            if len(found) > self.limit:
                break
        more = len(found) > self.limit
        return {"type": "found", "id": self.id, "found": found[: self.limit], "more": more, "seq": past.last}


def download(ledger: LedgerReader, form: str, session: str | None = None) -> AsyncIterator[bytes]:
    """The ledger as its reader may see it: `csv` for a spreadsheet, or `jsonl` for the Python client."""
    past = Past(ledger)
    if session is not None and not (session.isdecimal() and len(session) < 10):
        raise Refusal("invalid", "`session` is a session's number, such as 3.")
    only = None if session is None else int(session)
    past.check_played(only or 0)
    header, write = (CSV_HEADER.encode(), _csv) if form == "csv" else (b"", _json_lines)

    async def chunks() -> AsyncIterator[bytes]:
        chunk = header
        for stretch in _stretches(past.whole):
            async for page in past.named(stretch):
                chunk += write(recalled for recalled in page if only in (None, recalled.entry.session))
            # Only between readings, or the wait for a slow link would be charged as work.
            if chunk:
                yield chunk
            chunk = b""

    return chunks()


def _csv(page: Iterable[Recalled]) -> bytes:
    return as_csv((row for recalled in page for row in rows(recalled)), _moment).encode()


def _json_lines(page: Iterable[Recalled]) -> bytes:
    return b"".join(encode(recalled) + b"\n" for recalled in page)


class Past:
    """One reading of a ledger, in which each entry comes with what became of it."""

    def __init__(self, ledger: LedgerReader, see: Callable[[Outcome], Entry] | None = None) -> None:
        self._ledger, self._see = ledger, see or ledger.seen
        self._hindsight, self._roster, self._noted = Hindsight(), Roster(), 0
        self._latest_session, self.last = ledger.table.session.number, ledger.table.seq
        self.whole = range(1, self.last + 1)

    def check_played(self, session: int, first: int = 0) -> None:
        if not first <= session <= self._latest_session:
            raise Refusal(
                "not_found", f"This table has no session {session}. Its latest is {self._latest_session}."
            )

    async def span(self, session: int | None) -> range:
        """Holds a session's entries, and perhaps those of a start of the next one that was undone."""
        if session is None:
            return self.whole
        self.check_played(session)
        start = await self._first_after(session - 1, 1)
        if session == self._latest_session:
            return range(start, self.last + 1)
        stop = await self._first_after(session, start)
        while undo := await self._undo_of(stop):
            stop = await self._first_after(session, undo)
        return range(start, stop)

    async def named(self, span: range) -> AsyncIterator[list[Recalled]]:
        """Names are learnt on the way, so each `span` must go on from the last, starting at entry 1."""
        async for outcomes in self._forward(span):
            yield [self._roster.name(self._recall(outcome), outcome) for outcome in outcomes]

    async def one_session(self, session: int) -> AsyncIterator[list[Recalled]]:
        async for outcomes in self._forward(await self.span(session)):
            yield [recalled for recalled in map(self._recall, outcomes) if recalled.entry.session == session]

    async def backward(self, span: range) -> AsyncIterator[list[Recalled]]:
        await self._note(range(span.stop, span.stop + AHEAD))
        async for outcomes in self._ledger.pages(span[::-1]):
            entries = list(map(self._see, outcomes))
            for entry in entries:
                self._hindsight.note(entry)
            yield list(map(self._hindsight.recall, entries))

    async def _forward(self, span: range) -> AsyncIterator[list[Outcome]]:
        for stretch in _stretches(span):
            await self._note(range(max(self._noted, stretch.start), stretch.stop + AHEAD))
            read, self._noted = stretch.start, stretch.stop + AHEAD
            async for outcomes in self._ledger.pages(stretch):
                read += len(outcomes)
                yield outcomes
            if read != stretch.stop:
                raise StoreError(REPLACED)

    def _recall(self, outcome: Outcome) -> Recalled:
        return self._hindsight.recall(self._see(outcome))

    async def _note(self, span: range) -> None:
        async for outcome in self._amendments(span):
            self._hindsight.note(self._see(outcome))

    async def _undo_of(self, seq: int) -> int | None:
        async for outcome in self._amendments(range(seq, seq + UNDO_REACH + 1)):
            if outcome.entry.undoes == seq:
                return outcome.entry.seq
        return None

    async def _amendments(self, span: range) -> AsyncIterator[Outcome]:
        """The few entries that speak of an earlier one. Looking at a line is cheaper than decoding it."""
        async for page in self._ledger.lines(range(span.start, min(span.stop, self.last + 1))):
            for raw in page:
                if b'"undoes":' in raw or b'"about":' in raw:
                    yield stored_line(raw).outcome

    async def _first_after(self, session: int, low: int) -> int:
        """By bisection, an entry from `low` on that is of a later session while the one before it is not."""
        high = self.last + 1
        while low < high:
            middle = (low + high) // 2
            if not (found := await self._ledger.outcomes(range(middle, middle + 1))):
                raise StoreError(REPLACED)
            low, high = (low, middle) if found[0].entry.session > session else (middle + 1, high)
        return low


def _stretches(span: range) -> Iterator[range]:
    return (span[first : first + STRETCH] for first in range(0, len(span), STRETCH))


def _moment(at: float) -> datetime:
    return datetime.fromtimestamp(int(at), UTC)
