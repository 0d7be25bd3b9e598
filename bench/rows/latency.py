"""How long the last seat of a table waits, on a server that is busy but not flooded."""

from collections.abc import Iterator

import uvloop

from ..contest import Setup, contest
from ..figures import Figure, Target, percentile, ratios
from ..hosts import Peer, Tokenflip
from ..options import Options

RATE = 1000
TARGETS: dict[int, Target] = {50: ("<", 1), 99: ("≤", 0.5)}


def latency(options: Options) -> Iterator[Figure]:
    """Command to the last seat's update, at 1,000 commands a second on 200 tables"""
    result = uvloop.run(contest(options, Setup(), lambda load: load.pace(1000, RATE)))
    for rank, target in TARGETS.items():
        waits = {
            host: [1000 * percentile(burst.waits, rank) for burst in bursts]
            for host, bursts in result.bursts.items()
        }
        if Peer in waits:
            paired = ratios(waits[Tokenflip], waits[Peer])
            yield Figure(f"p{rank}_vs_socketio", f"p{rank}, against Socket.IO's", paired, "×", target)
        for host, own in waits.items():
            yield Figure(f"{host.key}_p{rank}_ms", f"{host.name}: p{rank}", own, "ms")
