"""What one seat may cost the server, over all of its sockets. `docs/limits.md` has the figures.

Past its budget of requests or of bytes stored, a seat is refused. Past that of bytes read, bytes written or
work, it waits its turn. Past that of bytes unsent, its slowest socket is cut off.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from math import ceil
from time import monotonic

from tokenflip_rules import DM, Refusal, Seat

from . import limits, metrics
from .outbox import Unsent
from .throttle import Throttle

BILLED_BYTES = 16 * 1024  # Smaller amounts are added up first.
# An ordinary request stays under these two, and its rate limit is enough.
SHORT_STEP = 0.0005  # Seconds.
SMALL_UPDATE = 16 * 1024  # Bytes, to all of a table's sockets together.
LONGEST_STEP = 1  # Seconds. Any more was a stall of the whole machine, and no seat's doing.


def _throttle(rate: float, each_second: float, burst: float) -> Throttle:
    """A higher `--rate-limit` raises every budget in proportion. A lower one lowers only the requests."""
    return Throttle(each_second * max(1, rate / limits.RATE) if rate else 0, burst / each_second)


class Budget:
    """An ordinary command looks only at `commands` and a few numbers, as each object costs a cache miss."""

    def __init__(self, rate: float, all_players: Throttle | None = None) -> None:
        self.rate = rate
        self.commands = Throttle(rate, limits.BURST_SECONDS)
        self.requests = Throttle(rate, limits.BURST_SECONDS)
        self.read = _throttle(rate, limits.READ_RATE, limits.READ_BURST)
        self.rested_at = float("-inf")  # Until then it has had too much work done, or too much written.
        self._written = _throttle(rate, limits.WRITE_RATE, limits.WRITE_BURST)
        self._work = _throttle(rate, limits.WORK_RATE / 1000, limits.WORK_BURST / 1000)
        own = _throttle(rate, limits.STORE_RATE, limits.STORE_BURST)
        self._stored = (own, all_players) if all_players else (own,)
        self._unbilled_stored = self._unbilled_written = 0
        self._may_be_full = True
        self.unsent = Unsent()
        self.sockets = 0
        self.lookbacks = 0
        # Each of these builds something large, so a seat has one of each kind under way at a time.
        self.welcoming = asyncio.Lock()
        self.answering = asyncio.Lock()
        self.looking_back = asyncio.Lock()
        self._downloading = asyncio.Lock()
        self._resting = asyncio.Lock()

    def worked(self, began: float) -> None:
        """Charge the time since `began`."""
        now = monotonic()
        self._work.spend(min(now - began, LONGEST_STEP), now)
        self.rested_at = max(self.rested_at, self._work.free_at)

    def wrote(self, size: int) -> None:
        self._unbilled_written += size
        if self._unbilled_written > BILLED_BYTES:
            self._written.spend(self._unbilled_written, monotonic())
            self._unbilled_written, self.rested_at = 0, max(self.rested_at, self._written.free_at)

    def stored(self, size: int) -> None:
        self._unbilled_stored += size
        if self._unbilled_stored > BILLED_BYTES:
            self._bill_stored()

    def check_stored(self) -> None:
        if self._may_be_full:
            if (wait := max(throttle.free_at for throttle in self._stored) - monotonic()) > 0:
                raise Refusal(
                    "rate_limited",
                    f"That is more than a table may store in so short a time. Try again in {ceil(wait)} s.",
                )
            self._may_be_full = False

    async def rest(self) -> None:
        """Wait until the seat may have more work done for it. Its sockets go on one at a time, in order."""
        if self.rested_at > monotonic():
            metrics.PAUSES.inc()
            async with self._resting:
                # Once is enough: what the seat's other sockets spend meanwhile falls on the next in line.
                await asyncio.sleep(self.rested_at - monotonic())

    async def download(self, chunks: AsyncIterator[bytes]) -> AsyncGenerator[bytes]:
        """The body of an HTTP answer, at the seat's pace."""
        async with self._downloading:
            async for chunk in chunks:
                self.wrote(len(chunk))
                yield chunk
                await self.rest()

    def is_as_new(self, now: float) -> bool:
        if self.sockets or self._downloading.locked():
            return False
        if self._unbilled_stored:
            self._bill_stored()
        return all(throttle.is_full(now) for throttle in (*self._stored, self._written))

    def _bill_stored(self) -> None:
        for throttle in self._stored:
            throttle.spend(self._unbilled_stored, monotonic())
        self._unbilled_stored, self._may_be_full = 0, True


class Budgets:
    """They outlive sockets and rooms, so that leaving and coming back wins nothing."""

    def __init__(self, rate: float) -> None:
        self.rate = rate
        self.strangers = Budget(rate)  # Shared by all sockets that have no seat yet.
        self._seats: dict[tuple[str, Seat], Budget] = {}
        self._players: dict[str, Throttle] = {}  # Or a DM could store without end, by seating new ones.

    def of(self, table: str, seat: Seat) -> Budget:
        if (table, seat) not in self._seats:
            shares = limits.STORE_SHARES
            fresh = _throttle(self.rate, limits.STORE_RATE * shares, limits.STORE_BURST * shares)
            all_players = None if seat == DM else self._players.setdefault(table, fresh)
            self._seats[table, seat] = Budget(self.rate, all_players)
        return self._seats[table, seat]

    def forget_rested(self) -> None:
        now = monotonic()
        self._seats = {key: budget for key, budget in self._seats.items() if not budget.is_as_new(now)}
        self._players = {table: self._players[table] for table, seat in self._seats if seat != DM}
