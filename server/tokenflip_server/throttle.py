"""A token bucket that can be overdrawn, so that no one request is too large for it."""


class Throttle:
    __slots__ = ("_burst_seconds", "_seconds_each", "free_at")

    def __init__(self, rate: float, burst_seconds: float) -> None:
        """A `rate` of 0 is no limit."""
        self._seconds_each = 1 / rate if rate else 0.0
        self._burst_seconds = burst_seconds
        self.free_at = float("-inf")  # It is overdrawn until then, by `time.monotonic`.

    def spend(self, amount: float, now: float) -> None:
        rested = now - self._burst_seconds
        self.free_at = (self.free_at if self.free_at > rested else rested) + amount * self._seconds_each

    def allows(self, amount: float, now: float) -> bool:
        """Spend, unless it is overdrawn."""
        if self.free_at >= now:
            return False
        self.spend(amount, now)
        return True

    def is_full(self, now: float) -> bool:
        return self.free_at <= now - self._burst_seconds
