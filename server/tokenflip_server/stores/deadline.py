"""`asyncio.timeout` for a call made thousands of times a second. Its one timer moves only when it fires."""

import asyncio
from time import monotonic


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._due = 0.0
        self._task: asyncio.Task[object] | None = None
        self._ticking = self._missed = False

    def __enter__(self) -> None:
        self._task, self._due = asyncio.current_task(), monotonic() + self._seconds
        if not self._ticking:
            self._tick()

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        task, missed, self._task, self._missed = self._task, self._missed, None, False
        if task and missed and not task.uncancel() and kind is asyncio.CancelledError:
            raise TimeoutError

    def _tick(self) -> None:
        left = self._due - monotonic()
        self._ticking = self._task is not None and left > 0
        if self._ticking:
            asyncio.get_running_loop().call_later(left, self._tick)
        elif self._task:
            self._missed = True
            self._task.cancel()
