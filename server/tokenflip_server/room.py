"""One table in this process's memory: its campaign, its sockets, and the requests that wait on it.

Nothing leaves a room, be it an update, a refusal, a quote or a welcome, until the store has confirmed that
the head it was worked out from is still the head. So a room tracks two things, and only this module changes
them.

What it is doing (`Phase`):

    READING <--step-- WAITING --step--> STORING
       `-----read-----^  |  ^---settle-----'
                       close
                         v
                       CLOSED

How far it trusts its head (`Head`):

    any     --a lost append, news past a gap, a fault-->  BEHIND
    BEHIND  --read-->                                     CURRENT
    BEHIND  --news that follows the head-->               DOUBTED
    CURRENT --doubt-->                                    DOUBTED
    DOUBTED --step, since any draft checks the head-->    CURRENT

Sockets `submit` and `confirm`, the store's hints arrive by `overhear` and `doubt`, and each of those wakes
the scribe. The scribe alone calls `step`, and then `read` or `settle`, as the step asked.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from enum import Enum, auto
from time import monotonic

from tokenflip_rules import Outcome, Refusal, Seat

from . import metrics
from .audience import Audience, framed_updates
from .budget import SHORT_STEP, SMALL_UPDATE, Budget
from .campaign import Campaign, Diverged, Line, lines_after, load, stored_line
from .draft import Draft, Job
from .frames import needs
from .ledger_reader import LedgerReader, raw_pages
from .sockets import Close
from .stores import Append, Store, StoreError, Uncertain

log = logging.getLogger("tokenflip")

# A draft ends at the first of these, so that a busy table cannot keep the others waiting.
JOBS_A_DRAFT = 16
BYTES_A_DRAFT = 64 * 1024
SECONDS_A_DRAFT = 0.005


class Phase(Enum):
    WAITING = auto()
    READING = auto()
    STORING = auto()
    CLOSED = auto()


class Head(Enum):
    CURRENT = auto()
    DOUBTED = auto()  # The store may hold lines that the campaign lacks.
    BEHIND = auto()  # It does.


WAITING, READING, STORING, CLOSED = Phase
CURRENT, DOUBTED, BEHIND = Head


class Room:
    def __init__(self, id: str, store: Store, wake: Callable[["Room"], None]) -> None:
        self.id = id
        self.store = store
        self.campaign = Campaign()
        self.audience = Audience()
        self._wake = wake
        self._phase = WAITING
        self._head = BEHIND
        self._jobs: deque[Job] = deque()
        self._checks: list[asyncio.Future[None]] = []  # Each waits to hear that the head is current.
        self._news: list[Append] = []
        self._recalled: list[Outcome] | None = None  # The entries that the first job needs.
        self._used_at = monotonic()

    @property
    def exists(self) -> bool:
        return bool(self.campaign.head)

    def ledger(self, seat: Seat, budget: Budget) -> LedgerReader:
        return LedgerReader(self.store, self.id, self.campaign.table, seat, budget)

    # What sockets and the store say.

    def submit(self, job: Job) -> int:
        """Queue a request, and return how many wait."""
        self._jobs.append(job)
        self._wake(self)
        return len(self._jobs)

    async def confirm(self) -> None:
        """Wait until the campaign is as current as the store. Raises `StoreError`."""
        self._used_at = monotonic()
        self._checks.append(check := asyncio.get_running_loop().create_future())
        self._wake(self)
        await check

    def overhear(self, append: Append) -> None:
        self._news.append(append)
        self._wake(self)

    def doubt(self) -> None:
        if self.exists:
            if self._head is CURRENT:
                self._head = DOUBTED
            self._wake(self)

    def drop_departed(self) -> None:
        """After a delay, a sender who left may have resent elsewhere and been told it was not stored."""
        if any(job.socket.gone for job in self._jobs):
            self._jobs, self._recalled = deque(job for job in self._jobs if not job.socket.gone), None

    def idle_for(self, now: float) -> float:
        """Seconds since this last found the room in use."""
        self.audience.forget_stale_welcomes(now)
        if self.audience.sockets or self._phase is not WAITING or self._has_work():
            self._used_at = now
        return now - self._used_at

    # What the scribe does.

    def step(self, now: float) -> Draft | Phase:
        """A draft to store and `settle`, or READING if the room must `read` first, or WAITING."""
        if self._phase is not WAITING:
            return WAITING
        if self._news:
            self._take_news()
        if self._head is BEHIND or (self._jobs and self._jobs[0].reads_ledger and self._recalled is None):
            self._phase = READING
            return READING
        if not self._has_work():
            return WAITING
        self._phase, self._head = STORING, CURRENT
        return self._draft(now)

    async def read(self) -> None:
        """Catch up with the store, and fetch the entries that the first job needs. Raises `StoreError`."""
        try:
            await self._catch_up()
            self.drop_departed()
            await self._recall()
            self._head = CURRENT
            if not self.exists:
                self._answer_checks(len(self._checks))
        except Exception as cause:  # Whatever is wrong with one table, the others play on.
            error = (
                cause
                if isinstance(cause, StoreError)
                else StoreError("This table cannot be read.", repr(cause))
            )
            # With lines unread, there is no telling whether a waiting command is among them.
            while self._jobs:
                self._jobs.pop().socket.close(Close.TRY_AGAIN, error.message)
            self._answer_checks(len(self._checks), error)
            raise error from None
        finally:
            self._phase = WAITING
            if self._has_work() or self._news:
                self._wake(self)

    def settle(self, draft: Draft, result: bool | StoreError) -> None:
        """Act on what the store made of a draft. `audience.flush` must follow."""
        self._phase = WAITING
        if result is True:
            try:
                self._commit(draft)
            except Exception:
                self._start_over()
        elif isinstance(result, StoreError):
            self._fail(draft, result)
        else:
            metrics.CONFLICTS.inc()
            self._head = BEHIND
            self._jobs.extendleft(
                Job(job.socket, job.request, job.reads_ledger) for job in reversed(draft.jobs)
            )
        if self._jobs or self._head is BEHIND:
            self._wake(self)

    def close(self) -> None:
        """The scribe has let it go. A later visit gets a new room, so this one must draft nothing."""
        self._phase = CLOSED

    # Drafting.

    def _has_work(self) -> bool:
        return bool(self._jobs or self._checks) or self._head is DOUBTED

    def _needed(self) -> range:
        """The entries that the first job needs."""
        job = self._jobs[0] if self._jobs else None
        return needs(job.request, self.campaign.table.seq) if job and job.reads_ledger else range(0)

    def _draft(self, now: float) -> Draft:
        campaign, ledger = self.campaign, self._recalled or ()
        append = Append(self.id, campaign.head, [])
        draft = Draft(campaign, campaign.table, campaign.keys, append, now, ledger, len(self._checks))
        self._recalled = None
        began = clock = monotonic()
        while self._jobs:
            draft.add(job := self._jobs.popleft())
            before, clock = clock, monotonic()
            if clock - before > SHORT_STEP:
                job.socket.budget.worked(before)
            if self._jobs and (
                len(draft.jobs) == JOBS_A_DRAFT
                or draft.size > BYTES_A_DRAFT
                or clock - began > SECONDS_A_DRAFT
                # Such a job goes first in its draft, with its entries read up to the very head.
                or self._jobs[0].reads_ledger
            ):
                break
        return draft

    def _commit(self, draft: Draft) -> None:
        for job in draft.jobs:
            if written := job.written:
                if (size := self.audience.announce(written.frames())) > SMALL_UPDATE:
                    job.socket.budget.wrote(size)
                self.campaign.enter(written.line, written.raw, written.after)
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

    def _fail(self, draft: Draft, error: StoreError) -> None:
        """Refuse what is surely not stored. Close on the rest, whose senders will resend."""
        jobs = [*draft.jobs, *self._jobs]
        self._jobs.clear()  # Left to wait, each few of them would sit out a timeout of their own.
        sent = [job for job in jobs if job.written and isinstance(error, Uncertain)]
        in_doubt = {(job.socket.seat, job.request.id) for job in sent}
        for job in jobs:
            seat, id = job.socket.seat, job.request.id
            if (seat, id) in in_doubt or self.campaign.stored_as(seat, id):
                job.socket.close(Close.TRY_AGAIN, error.message)
            else:
                job.socket.refuse(id, unavailable(error))
        self._answer_checks(len(self._checks), error)

    def _answer_checks(self, number: int, error: StoreError | None = None) -> None:
        answered, self._checks = self._checks[:number], self._checks[number:]
        for check in answered:
            if not check.cancelled():
                check.set_exception(error) if error else check.set_result(None)

    # Following the store.

    def _take_news(self) -> None:
        """Enter what other processes stored, where it follows the head. That saves reading it."""
        news, self._news = self._news, []
        try:
            for append in news:
                if append.head == self.campaign.head:
                    for raw in append.lines:
                        self._follow(stored_line(raw), raw)
                    if self._head is BEHIND:
                        self._head = DOUBTED
                elif stored_line(append.lines[-1]).outcome.entry.seq > self.campaign.table.seq:
                    self._head = BEHIND
        except StoreError:
            self._head = BEHIND
        except Exception:
            self._start_over()
        self.audience.flush()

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
        await self.audience.resynchronise(self.campaign)

    async def _recall(self) -> None:
        if not (self._jobs and self._jobs[0].reads_ledger):
            return
        job, recalled = self._jobs[0], []
        async for page in raw_pages(self.store, self.id, self._needed()):
            began = monotonic()
            recalled += [stored_line(raw).outcome for raw in page]
            job.socket.budget.worked(began)  # Its seat rests afterwards, so that the table need not.
        if self._jobs and self._jobs[0] is job:
            self._recalled = recalled

    def _follow(self, line: Line, raw: bytes) -> None:
        """Enter a line that another process wrote."""
        self.audience.announce(framed_updates(self.campaign.table, line))
        self.campaign.enter(line, raw)
        if line.keys:
            self.audience.evict(self.campaign.keys)
        if self._recalled is not None and line.outcome.entry.seq in self._needed():
            self._recalled.append(line.outcome)
        if self._jobs:
            self.drop_departed()

    def _start_over(self) -> None:
        """After a fault in telling of a stored line. The ledger has it, and other tables play on."""
        log.exception("The table %s failed on a stored entry, and will be loaded again.", self.id)
        for socket in self.audience.sockets:
            socket.close(Close.TRY_AGAIN, "The server must load this table again. Reconnect.")
        self.campaign, self._head = Campaign(), BEHIND


def unavailable(error: StoreError) -> Refusal:
    return Refusal("unavailable", f"{error.message} Nothing was changed. Try again in a moment.")
