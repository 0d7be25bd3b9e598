"""What an open socket costs while nobody plays."""

from collections.abc import Iterator

import uvloop

from .. import hosts, processes
from ..fight import SEATS
from ..figures import Figure
from ..load import seated
from ..options import Options

SOCKETS = 10_000


def idle(options: Options) -> Iterator[Figure]:
    """10,000 idle sockets, 6 to a table"""
    each = uvloop.run(_bytes_a_socket(options)) / 1024
    yield Figure("idle_socket_kib", "Memory for each, with its share of a table", [each], "KiB", ("≤", 20))


async def _bytes_a_socket(options: Options) -> float:
    with processes.redis(options, fsync="no") as store:
        # One process lays the tables, so that the other has no freed memory to put its sockets in.
        async with hosts.tokenflip(options, store, copies=2) as host:
            server = host.servers[1]
            before = server.memory
            async with seated(host, -(-SOCKETS // len(SEATS)), at=server) as load:
                return (server.memory - before) / len(load.sockets)
