"""Deciding a table's waiting requests, one after another, before anything is stored or told."""

import logging
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from tokenflip_rules import DM, Outcome, Refusal, Table, decide, replay

from . import keys
from .audience import Frames, framed_updates
from .campaign import IDS_REMEMBERED, SNAPSHOT_EVERY, Campaign, Line, new_line
from .dice import roll_die
from .encoding import encode_short
from .frames import Invite, KeyRequest, Play, Revoke, Rotate
from .key_requests import ending, key_line
from .keys import Keys
from .questions import Question
from .sockets import Socket
from .stores import Append

log = logging.getLogger("tokenflip")

SNAPSHOT_BYTES_A_BATCH = 256 * 1024  # A larger one is stored apart, or every table would wait for it.
FAILED = "The server failed on that, and changed nothing. Tell its host."


class Written(Struct, gc=False):
    """A line, its bytes, and the table on either side of it."""

    line: Line
    raw: bytes
    before: Table
    after: Table
    _frames: Frames | None = None

    def frames(self) -> Frames:
        self._frames = self._frames or framed_updates(self.before, self.line)
        return self._frames


class Job(Struct):
    """A request, and what came of it in a draft."""

    socket: Socket
    request: Play | Question | KeyRequest
    reads_ledger: bool = False
    written: Written | None = None
    answer: dict[str, Any] | None = None
    refusal: Refusal | None = None


class Draft(Struct):
    """It never alters the campaign, so a draft that the store turns down is simply dropped."""

    campaign: Campaign
    # These three start where the campaign stands, and follow the lines.
    table: Table
    keys: Keys
    append: Append
    now: float
    ledger: Sequence[Outcome]
    checks: int  # How many were waiting on the head when this was drafted.
    jobs: list[Job] = []
    large_snapshot: bytes | None = None
    size: int = 0  # Of its lines, in bytes.

    def add(self, job: Job) -> None:
        self.jobs.append(job)
        request = job.request
        if not job.socket.is_seated_by(self.keys):
            return  # Revoked a moment ago. The socket is about to be closed.
        try:
            if type(request) is Play:
                self._play(job, request)
            elif isinstance(request, Question):
                job.answer = request.answer(self.table, job.socket.seat, self.now, self.ledger)
            else:
                self._change_keys(job, request)
        except Refusal as refusal:
            # A copy: its traceback, or its cause's, would hold this whole draft in a cycle.
            job.refusal = Refusal(refusal.code, refusal.message)
        except Exception:
            # A fault in one rule must not take every other table's batch down with it.
            log.exception("A %s request failed.", type(request).__name__)
            job.refusal = Refusal("invalid", FAILED)

    def _play(self, job: Job, request: Play) -> None:
        # Ids first, then age, then the rules: a resent command must never be judged a second time.
        seat = job.socket.seat
        seq = self.campaign.stored_as(seat, request.id)
        for other in self.jobs:
            if other.written and other.written.line.id == request.id and other.socket.seat == seat:
                seq = other.written.after.seq
        if seq:
            job.answer = {"type": "duplicate", "id": request.id, "seq": seq}
            return
        if request.seen < self.campaign.table.seq - IDS_REMEMBERED:
            raise Refusal("stale", "That was sent too long ago to tell if it was stored. Look at the ledger.")
        job.socket.budget.check_stored()

        table, outcome = decide(self.table, seat, request.command, self.now, roll_die, self.ledger)
        ended = None
        if table.players is not self.table.players:
            ended = ending(self.keys, *self.table.players.keys() - table.players.keys()) or None
        self._write(job, new_line(outcome, request.id, ended), table)

    def _write(self, job: Job, line: Line, table: Table) -> None:
        raw = encode_short(line)
        job.written = Written(line, raw, self.table, table)
        self.append.lines.append(raw)
        self.size += len(raw)
        job.socket.budget.stored(len(raw))
        self.table = table
        if line.keys:
            self.keys = keys.with_changes(self.keys, line.keys)
        if table.seq % SNAPSHOT_EVERY == 1:
            snapshot = self.campaign.snapshot()  # From before this draft, so it is confirmed.
            job.socket.budget.wrote(len(snapshot))
            if len(snapshot) > SNAPSHOT_BYTES_A_BATCH:
                self.large_snapshot = snapshot
            else:
                self.append.snapshot = snapshot

    def _change_keys(self, job: Job, request: KeyRequest) -> None:
        if job.socket.seat != DM:
            raise Refusal("forbidden", "Only the DM hands out and revokes keys.")
        if job.socket.gone and isinstance(request, Rotate):
            return  # The only copy of the new key would go nowhere.
        if not isinstance(request, Revoke):  # That stores no more than was stored to make the keys.
            job.socket.budget.check_stored()
        key = keys.new_key()
        if line := key_line(self.table, self.keys, request, key, self.now):
            self._write(job, line, replay(self.table, line.outcome))
        job.answer = {"type": "done", "id": request.id}
        if isinstance(request, Invite | Rotate):
            job.answer |= {"type": "invited", "key": key, "link": job.socket.link + key}
