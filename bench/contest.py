"""Tokenflip and its rivals, side by side: all warm, all sending as many bytes, and measured in turn."""

import gc
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass

import click

from . import hosts, processes
from .figures import in_turn, require
from .hosts import Baseline, BatchedPeer, Host, Sizes
from .load import Burst, Load, seated
from .options import Options

SIZE_TOLERANCE = 0.05


@dataclass(frozen=True, kw_only=True)
class Setup:
    tables: int = 200
    hot: bool = False
    copies: int = 1  # Server processes.
    sticky: bool = False  # Each table keeps to one of them.
    fsync: str | None = "always"  # Redis's. None is SQLite, where there is no rival.
    whole_field: bool = False  # Also 0.1.0, the batched peer and the ceiling.
    warm_up: int = 20_000  # Enough for V8 to optimise, and for each table to hold all its recent rolls.


@dataclass(frozen=True)
class Result:
    bursts: dict[type[Host], list[Burst]]
    sizes: Sizes


async def contest(options: Options, setup: Setup, run: Callable[[Load], Awaitable[Burst]]) -> Result:
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        gc.disable()  # A pause in the load would pass for one in a server.
        stack.callback(gc.enable)

        def new_store() -> processes.Store:
            return stack.enter_context(
                processes.redis(options, setup.fsync) if setup.fsync else processes.sqlite(options)
            )

        async def warmed(host: Host) -> Load:
            load = await enter(seated(host, setup.tables, hot=setup.hot, sticky=setup.sticky))
            await load.flood(setup.warm_up)
            return load

        ours = await warmed(await enter(hosts.tokenflip(options, new_store(), setup.copies)))
        sizes, rivals = await ours.audit(), []
        if options.alone:
            click.echo(f"Tokenflip is warm, as process {ours.host.servers[0].process.pid}.", err=True)
        elif setup.fsync:
            rivals.append(await warmed(await enter(hosts.peer(options, new_store(), sizes, setup.copies))))
            if setup.whole_field:
                rivals.append(
                    await warmed(await enter(hosts.peer(options, new_store(), sizes, 1, BatchedPeer)))
                )
                rivals.append(await warmed(await enter(hosts.ceiling(options, sizes))))
                if source := processes.baseline(options):
                    # Next to today's in every round.
                    rivals.insert(
                        0, await warmed(await enter(hosts.tokenflip(options, new_store(), baseline=source)))
                    )

        bursts: dict[type[Host], list[Burst]] = {}
        for load in in_turn([ours, *rivals], options.rounds):
            bursts.setdefault(type(load.host), []).append(await run(load))

        sizes = await ours.audit()
        for rival in rivals:
            theirs = await rival.audit()
            alike = _near(theirs.update, sizes.update) and (
                not rival.host.store or _near(theirs.entry, sizes.entry)
            )
            require(
                alike or isinstance(rival.host, Baseline),
                f"{rival.host.name} had {theirs}, and Tokenflip {sizes}.",
            )
        return Result(bursts, sizes)


def _near(size: int, wanted: int) -> bool:
    return abs(size / wanted - 1) <= SIZE_TOLERANCE
