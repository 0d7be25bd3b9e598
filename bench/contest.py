"""Tokenflip and its rivals, side by side: all warm, all sending as many bytes, and measured in turn."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import click

from . import hosts
from .figures import require
from .hosts import Sizes
from .load import Burst, Load, seated
from .options import Options

SIZE_TOLERANCE = 0.05


@dataclass(frozen=True, kw_only=True)
class Setup:
    tables: int = 200
    hot: bool = False
    copies: int = 1  # Server processes. Each table's sockets are dealt out among them.
    fsync: str = "always"
    ceiling: bool = False
    warm_up: int = 32_000  # Enough for V8 to optimise, and for each table to hold its 50 recent rolls.


@dataclass(frozen=True)
class Contest:
    loads: list[Load]
    sizes: Sizes

    async def rounds(self, number: int, run: Callable[[Load], Awaitable[Burst]]) -> dict[str, list[Burst]]:
        """Each contender's bursts, by its name. The order is reversed from one round to the next."""
        bursts: dict[str, list[Burst]] = {load.host.name: [] for load in self.loads}
        for index in range(number):
            for load in self.loads[:: -1 if index % 2 else 1]:
                bursts[load.host.name].append(await run(load))
        return bursts


@asynccontextmanager
async def contest(options: Options, setup: Setup) -> AsyncIterator[Contest]:
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context

        async def warmed(host: hosts.Host) -> Load:
            load = await enter(seated(host, setup.tables, hot=setup.hot))
            await load.flood(setup.warm_up)
            return load

        ours = await warmed(await enter(hosts.tokenflip(options, setup.fsync, setup.copies)))
        loads, sizes = [ours], await ours.audit()
        if options.alone:
            click.echo(f"Tokenflip is warm, as process {ours.host.servers[0].process.pid}.", err=True)
        else:
            loads.append(await warmed(await enter(hosts.peer(options, sizes, setup.fsync, setup.copies))))
            if setup.ceiling:
                loads.append(await warmed(await enter(hosts.ceiling(options, sizes))))

        yield Contest(loads, sizes)

        sizes = await ours.audit()
        for rival in loads[1:]:
            theirs = await rival.audit()
            alike = _near(theirs.update, sizes.update) and (
                not theirs.entry or _near(theirs.entry, sizes.entry)
            )
            require(alike, f"{rival.host.name} had {theirs}, and Tokenflip {sizes}.")


def _near(size: int, wanted: int) -> bool:
    return abs(size / wanted - 1) <= SIZE_TOLERANCE
