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

LONGEST_STEP = 1  # Seconds. Any more was a stall of the whole machine, and no seat's doing.


def _throttle(rate: float, each_second: float, burst: float) -> Throttle:
    """A higher `--rate-limit` raises every budget in proportion. A lower one lowers only the requests."""
    return Throttle(each_second * max(1, rate / limits.RATE) if rate else 0, burst / each_second)


class Budget:
    def __init__(self, rate: float, all_players: Throttle | None = None) -> None:
        self.rate = rate
        self.commands = Throttle(rate, limits.BURST_SECONDS)
        self.requests = Throttle(rate, limits.BURST_SECONDS)
        self.read = _throttle(rate, limits.READ_RATE, limits.READ_BURST)
        self.written = _throttle(rate, limits.WRITE_RATE, limits.WRITE_BURST)
        self.work = _throttle(rate, limits.WORK_RATE / 1000, limits.WORK_BURST / 1000)
        self.stored = [_throttle(rate, limits.STORE_RATE, limits.STORE_BURST)]
        if all_players:
            self.stored.append(all_players)
        self.unsent = Unsent()
        self.sockets = 0
        self.lookbacks = 0
        # Each of these builds something large, so a seat has one of each kind under way at a time.
        self.welcoming = asyncio.Lock()
        self.answering = asyncio.Lock()
        self.looking_back = asyncio.Lock()
        self._downloading = asyncio.Lock()
        self._resting = asyncio.Lock()

    def worked(self, began: float) -> float:
        """Charge the time since `began`, and return the time now."""
        now = monotonic()
        self.work.spend(now - began if now - began < LONGEST_STEP else LONGEST_STEP, now)
        return now

    def is_overdrawn(self, now: float) -> bool:
        return self.work.free_at > now or self.written.free_at > now

    async def rest(self) -> None:
        """Wait until the seat may have more work done for it. Its sockets go on one at a time, in order."""
        if self.is_overdrawn(monotonic()):
            metrics.PAUSES.inc()
            async with self._resting:
                # Once is enough: what the seat's other sockets spend meanwhile falls on the next in line.
                await asyncio.sleep(max(self.work.free_at, self.written.free_at) - monotonic())

    async def download(self, chunks: AsyncIterator[bytes]) -> AsyncGenerator[bytes]:
        """The body of an HTTP answer, at the seat's pace."""
        async with self._downloading:
            async for chunk in chunks:
                self.written.spend(len(chunk), monotonic())
                yield chunk
                await self.rest()

    def is_rested(self, now: float) -> bool:
        in_use = self.sockets or self._downloading.locked()
        return not in_use and all(throttle.is_full(now) for throttle in (*self.stored, self.written))

    def stores(self, size: int) -> None:
        now = monotonic()
        for throttle in self.stored:
            throttle.spend(size, now)

    def check_stored(self) -> None:
        now = monotonic()
        for throttle in self.stored:
            if throttle.free_at > now:
                raise Refusal(
                    "rate_limited",
                    "That is more text than a table stores in so short a time. "
                    f"Try again in {ceil(throttle.free_at - now)} s.",
                )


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
        self._seats = {key: budget for key, budget in self._seats.items() if not budget.is_rested(now)}
        self._players = {table: self._players[table] for table, seat in self._seats if seat != DM}
