"""The two longest waits that a DM meets."""

import io
import time
from collections.abc import Iterator
from contextlib import redirect_stdout
from http.client import HTTPConnection

from tokenflip_widget import simulate

from .. import processes
from ..figures import Figure, require
from ..options import Options


def start(options: Options) -> Iterator[Figure]:
    """`tokenflip serve` to healthy"""
    for new_store in processes.STORES:
        with new_store(options) as store:
            seconds = [_start(options, store) for _ in range(options.rounds)]
        yield Figure(f"{store.key}_start_s", f"On {store.name}", seconds, "s", ("≤", 1))


def _start(options: Options, store: processes.Store) -> float:
    began = time.perf_counter()
    with processes.tokenflip(options, store) as server:
        probe = HTTPConnection(processes.HOST, server.port)
        probe.request("GET", "/healthz")
        require(probe.getresponse().status == 200, "The server started, and is not healthy.")
        probe.close()
        return time.perf_counter() - began


def playtest(options: Options) -> Iterator[Figure]:
    """The simulator"""
    began = time.perf_counter()
    with redirect_stdout(io.StringIO()):  # Its progress line.
        simulate(sessions=1000)
    yield Figure("playtest_s", "1,000 sessions", [time.perf_counter() - began], "s", ("≤", 5))
