"""Commands for each CPU-second of server plus Redis, against the peer."""

from collections.abc import AsyncIterator, Iterator

from ..contest import Setup, contest
from ..figures import Figure, Target, ratios
from ..hosts import Ceiling, Peer, Tokenflip
from ..load import Burst
from ..options import Options

KEYS = {Tokenflip.name: "tokenflip", Peer.name: "socketio", Ceiling.name: "ceiling"}


async def throughput(options: Options) -> AsyncIterator[Figure]:
    async with contest(options, Setup(ceiling=True)) as field:
        bursts = await field.rounds(options.rounds, lambda load: load.flood(10_000))
    for figure in _compared("", bursts, ("≥", 2)):
        yield figure


def _compared(prefix: str, bursts: dict[str, list[Burst]], target: Target | None) -> Iterator[Figure]:
    rates = {name: [burst.commands / burst.cpu_seconds for burst in own] for name, own in bursts.items()}
    if Peer.name in rates:
        paired = ratios(rates[Tokenflip.name], rates[Peer.name])
        yield Figure(f"{prefix}ratio_vs_socketio", "Tokenflip against Socket.IO", paired, "×", target)
    if Ceiling.name in rates:
        paired = ratios(rates[Ceiling.name], rates[Peer.name])
        yield Figure(f"{prefix}ceiling_vs_socketio", "Bare aiohttp against Socket.IO", paired, "×")
    for name, own in bursts.items():
        yield Figure(f"{prefix}{KEYS[name]}_per_cpu_second", f"{name}, commands a CPU-second", rates[name])
        yield Figure(
            f"{prefix}{KEYS[name]}_per_second",
            f"{name}, commands a second",
            [b.commands / b.seconds for b in own],
        )
        yield Figure(
            f"{prefix}{KEYS[name]}_load",
            f"{name}, load generator's µs a command",
            [1e6 * b.own_cpu_seconds / b.commands for b in own],
        )
