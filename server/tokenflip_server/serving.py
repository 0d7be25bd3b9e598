"""Running the server, from its first line of output to a graceful stop."""

import asyncio
import gc
import logging
import signal
from contextlib import AsyncExitStack

import click
from aiohttp import web

from . import assets, metrics, tables
from .app import Routes
from .door import Door
from .scribe import Scribe
from .stores import Store

log = logging.getLogger("tokenflip")

EVERYWHERE = ("0.0.0.0", "::")


async def serve(
    store: Store,
    *,
    host: str,
    port: int,
    public_url: str | None,
    rate_limit: float,
    host_key: str | None,
    first_table: str | None,
) -> None:
    await store.ping()
    for warning in await store.warnings():
        log.warning("%s", warning)

    scribe = Scribe(store)
    door = Door(scribe, rate_limit)
    metrics.SOCKETS.set_function(lambda: len(door.sockets))
    metrics.TABLES.set_function(lambda: len(scribe.rooms))
    app = Routes(door=door, public_url=public_url, host_key=host_key).app()
    app.on_shutdown.append(lambda _: door.close())

    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))

    async with AsyncExitStack() as stack:
        writing = asyncio.create_task(scribe.run())
        writing.add_done_callback(lambda _: stop.set())
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=5)
        await runner.setup()
        stack.push_async_callback(_finish, writing)
        stack.push_async_callback(runner.cleanup)
        try:
            await web.TCPSite(runner, host, port, backlog=1024).start()
        except OSError as error:
            raise click.ClickException(
                f"Cannot listen on {host} port {port}: {error.strerror}. Choose another `--host` or `--port`."
            ) from None
        await _introduce(store, host, public_url, runner.addresses[0][1], first_table)
        gc.freeze()  # Spares each collection a walk through everything that was imported.
        await stop.wait()
        log.info("Stopping.")


async def _finish(writing: asyncio.Task[None]) -> None:
    """Stop the scribe, and raise what stopped it if it had failed."""
    writing.cancel()
    await asyncio.wait([writing])
    if not writing.cancelled():
        writing.result()


async def _introduce(
    store: Store, host: str, public_url: str | None, port: int, first_table: str | None
) -> None:
    shown = "localhost" if host in EVERYWHERE else f"[{host}]" if ":" in host else host
    origin = public_url or f"http://{shown}:{port}"
    lines = [f"Tokenflip is serving at {origin}, with its tables in {store.name}.", ""]
    if existing := await store.tables():
        table = existing[0] if len(existing) == 1 else "TABLE"
        lines += [f"Open your DM link as before. If it is lost, run: tokenflip table rotate {table}"]
    elif first_table:
        created = await tables.create(store, first_table, origin)
        lines += [
            "Your table is ready. Keep this link: it is the DM's key, and is shown only once.",
            "",
            f"  DM link:  {created['dm_link']}",
            "",
            "Open it in a browser, seat your players, hand each their link, and start a session.",
        ]
    else:
        lines += ['There is no table yet. In another terminal, run: tokenflip table create "My table"']
    lines += [
        f"For Foundry, install the module from {origin}{assets.MANIFEST_PATH} and paste the DM link into it.",
        "For a notebook, run: tokenflip notebook",
    ]
    if public_url is None and host in EVERYWHERE:
        lines += ["For phones, open the DM link with this machine's network address in place of localhost."]
    elif public_url is None and host in ("127.0.0.1", "localhost", "::1"):
        lines += ["Only this machine can connect. To let phones on your network in, add: --host 0.0.0.0"]
    click.echo("\n".join(lines))
