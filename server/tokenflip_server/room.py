"""One table in this process's memory: its campaign, its sockets, and the requests that wait on it.

Nothing leaves a room, be it an update, a refusal, a quote or a welcome, until the store has confirmed that
the head it was worked out from is still the head.
"""

import asyncio
import logging
import time
from collections import deque

from tokenflip_rules import DM, Entry, Outcome, Refusal, Seat, Undo, seen_entry

from .audience import Audience
from .campaign import Campaign, Diverged, Line, lines_after, load, outcomes, stored_line
from .draft import Draft, Job
from .frames import undo_in
from .sockets import Close
from .stores import Append, Store, StoreError, Uncertain
from .throttle import Throttle

log = logging.getLogger("tokenflip")

JOBS_A_DRAFT = 16  # So that a busy table cannot keep the others waiting.


class Room:
    def __init__(self, id: str, store: Store) -> None:
        self.id = id
        self.store = store
        self.campaign = Campaign()
        self.audience = Audience()
        self.waiting: deque[Job] = deque()
        self.checks: list[asyncio.Future[None]] = []  # Each waits to hear that the head is current.
        self.throttles: dict[Seat, tuple[Throttle, Throttle]] = {}
        self.behind = True  # The store holds lines that the campaign lacks.
        self.unchecked = False  # It may, so check the head.
        self.news: list[Append] = []
        self.reading: asyncio.Task[None] | None = None
        self.used_at = time.monotonic()
        self._recalled: list[Outcome] | None = None  # For the undo at the front of the queue.

    @property
    def exists(self) -> bool:
        return bool(self.campaign.head)

    @property
    def has_work(self) -> bool:
        return bool(self.waiting or self.checks or self.unchecked)

    async def entries(self, seat: Seat, span: range) -> list[Entry]:
        return [seen_entry(outcome, seat) for outcome in await outcomes(self.store, self.id, span)]

    def must_read(self) -> bool:
        return self.behind or (self._next_undo() is not None and self._recalled is None)

    def take_news(self) -> None:
        """Enter what other processes stored, where it follows the head. That saves reading it."""
        news, self.news = self.news, []
        try:
            for append in news:
                if append.head == self.campaign.head:
                    for raw in append.lines:
                        self._follow(stored_line(raw), raw)
                    self.behind = False  # If there is still more, the next append finds out.
                elif stored_line(append.lines[-1]).outcome.entry.seq > self.campaign.table.seq:
                    self.behind = True
        except StoreError:
            self.behind = True
        except Exception:
            self.start_over()

    def start_over(self) -> None:
        """After a fault in telling of a stored line. The ledger has it, and other tables play on."""
        log.exception("The table %s failed on a stored entry, and will be loaded again.", self.id)
        for socket in self.audience.sockets:
            socket.close(Close.TRY_AGAIN, "The server must load this table again. Reconnect.")
        self.campaign, self.behind = Campaign(), True

    async def read(self) -> None:
        """Catch up with the store, and fetch the entries that a waiting undo needs."""
        try:
            await self._catch_up()
            self.drop_departed()
            if undo := self._next_undo():
                span = undo.needs(self.campaign.table.seq)
                self._recalled = await outcomes(self.store, self.id, span)
        except Exception as cause:  # Whatever is wrong with one table, the others play on.
            error = (
                cause
                if isinstance(cause, StoreError)
                else StoreError("This table cannot be read.", repr(cause))
            )
            # With lines unread, there is no telling whether a waiting command is among them.
            while self.waiting:
                self.waiting.pop().socket.close(Close.TRY_AGAIN, error.message)
            self._answer_checks(len(self.checks), error)
            raise error from None
        finally:
            self.unchecked = False
        self.behind = False
        if not self.exists:
            self._answer_checks(len(self.checks))

    async def _catch_up(self) -> None:
        self._recalled = None
        if self.exists:
            try:
                async for line, raw in lines_after(self.store, self.id, self.campaign):
                    self._follow(line, raw)
                    self.audience.flush()
                return
            except Diverged:
                pass
        self.campaign = await load(self.store, self.id) or Campaign()
        self.audience.evict(self.campaign.keys)
        self.audience.resynchronise(self.campaign.table)

    def _follow(self, line: Line, raw: bytes) -> None:
        """Enter a line that another process wrote."""
        self.audience.announce(self.campaign.table, line)
        self.campaign.enter(line, raw)
        if line.keys:
            self.audience.evict(self.campaign.keys)
        if self._recalled is not None:
            self._recalled.append(line.outcome)
        if self.waiting:
            self.drop_departed()

    def drop_departed(self) -> None:
        """After a delay, a sender who left may have resent elsewhere and been told it was not stored."""
        if any(job.socket.gone for job in self.waiting):
            self.waiting, self._recalled = deque(job for job in self.waiting if not job.socket.gone), None

    def draft(self, now: float) -> Draft:
        draft = Draft(self.id, self.campaign, now, self._recalled or (), len(self.checks))
        self.unchecked, self._recalled = False, None
        while self.waiting:
            draft.add(self.waiting.popleft())
            # An undo goes first in its draft, with its entries read up to the very head.
            if self.waiting and (len(draft.jobs) == JOBS_A_DRAFT or self._next_undo()):
                break
        return draft

    def commit(self, draft: Draft) -> None:
        for job in draft.jobs:
            if written := job.written:
                self.audience.announce(self.campaign.table, written.line)
                self.campaign.enter(written.line, written.raw, written.table)
                if not written.line.keys:
                    continue
            self.audience.flush()  # An answer comes after the updates that it was worked out from.
            if job.refusal:
                job.socket.refuse(job.request.id, job.refusal)
            elif job.answer:
                job.socket.send(job.answer)
            if written:
                self.audience.evict(self.campaign.keys)
        if draft.checks:
            self._answer_checks(draft.checks)

    def retry(self, draft: Draft) -> None:
        self.behind = True
        self.waiting.extendleft(Job(job.socket, job.request) for job in reversed(draft.jobs))

    def fail(self, draft: Draft, error: StoreError) -> None:
        """Refuse what is surely not stored. Close on the rest, whose senders will resend."""
        jobs = [*draft.jobs, *self.waiting]
        self.waiting.clear()  # Left to wait, each few of them would sit out a timeout of their own.
        sent = [job for job in jobs if job.written and isinstance(error, Uncertain)]
        in_doubt = {(job.socket.seat, job.request.id) for job in sent}
        for job in jobs:
            seat, id = job.socket.seat, job.request.id
            if (seat, id) in in_doubt or self.campaign.stored_as(seat, id):
                job.socket.close(Close.TRY_AGAIN, error.message)
            else:
                job.socket.refuse(id, unavailable(error))
        self._answer_checks(len(self.checks), error)

    def _answer_checks(self, number: int, error: StoreError | None = None) -> None:
        answered, self.checks = self.checks[:number], self.checks[number:]
        for check in answered:
            if not check.cancelled():
                check.set_exception(error) if error else check.set_result(None)

    def _next_undo(self) -> Undo | None:
        undo = undo_in(self.waiting[0].request) if self.waiting else None
        return undo if undo and self.waiting[0].socket.seat == DM else None


def unavailable(error: StoreError) -> Refusal:
    return Refusal("unavailable", f"{error.message} Nothing was changed. Try again in a moment.")
