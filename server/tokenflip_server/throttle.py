"""A token bucket, for the rate limit."""

from time import monotonic

from . import limits


class Throttle:
    __slots__ = ("_rate", "_rested_at")

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._rested_at = 0.0  # When the bucket will be full again.

    def allows(self, weight: int) -> bool:
        if not self._rate:
            return True
        now = monotonic()
        if self._rested_at < now:
            self._rested_at = now
        elif self._rested_at - now >= limits.BURST_SECONDS:
            return False
        self._rested_at += weight / self._rate
        return True
