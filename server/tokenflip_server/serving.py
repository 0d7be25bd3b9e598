"""Running the server, from its first line of output to a graceful stop."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import AsyncExitStack, suppress
from importlib.metadata import version

import click
from aiohttp import web
from aiohttp.http import HttpProcessingError

from . import limits, metrics
from .app import Routes
from .gateway import Gateway
from .introduction import introduce
from .scribe import Scribe
from .stores import Store, StoreError
from .whereabouts import Address, note_address

log = logging.getLogger("tokenflip")

SHORT_KEY = 16
SPARE_FILES = 1000
# What closing the terminal sends.
if sys.platform == "win32":
    HANG_UP = signal.SIGBREAK
else:
    HANG_UP = signal.SIGHUP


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
    await store.tables()  # A store that cannot be read ends it here. One that is only full is still served.
    try:
        await store.probe()
    except StoreError as error:
        log.error("No command can be stored: %s", error.detail)
    if host_key and len(host_key) < SHORT_KEY:
        log.warning("The host key is short enough to guess. Use %d random characters or more.", SHORT_KEY)
    _allow_sockets()
    logging.getLogger("aiohttp.server").addFilter(_worth_logging)

    scribe = Scribe(store)
    gateway = Gateway(scribe, rate_limit)
    metrics.BUILD.info({"version": version("tokenflip")})
    metrics.SOCKETS.set_function(lambda: len(gateway.sockets))
    metrics.TABLES.set_function(scribe.tables_in_use)
    app = Routes(gateway, public_url=public_url, host_key=host_key, host=host).app()
    app.on_shutdown.append(lambda _: gateway.close())

    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM, HANG_UP):
        if number != HANG_UP or signal.getsignal(number) != signal.SIG_IGN:  # As `nohup` leaves it.
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))

    async with AsyncExitStack() as stack:
        for duty in (scribe.run(), gateway.heartbeat()):  # If either fails, the server stops and says why.
            task = asyncio.create_task(duty)
            task.add_done_callback(lambda _: stop.set())
            stack.push_async_callback(_finish, task)
        runner = web.AppRunner(
            app, access_log=None, shutdown_timeout=5, keepalive_timeout=limits.IDLE_HTTP_SECONDS
        )
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        try:
            await web.TCPSite(runner, host, port, backlog=1024).start()
        except OSError as error:
            raise click.ClickException(
                f"Cannot listen on {host} port {port}: {error.strerror}. Choose another `--host` or `--port`."
            ) from None
        address = Address(host, runner.addresses[0][1], public_url)
        log.info("Tokenflip %s is listening on %s port %d.", version("tokenflip"), host, address.port)
        await note_address(store, address)
        await introduce(store, address, first_table)
        gc.freeze()  # Spares each collection a walk through everything that was imported.
        gc.set_threshold(20_000)  # A batch makes thousands of short-lived objects, and no cycles.
        await stop.wait()
        log.info("Stopping. Sockets to close: %d.", len(gateway.sockets))


def _allow_sockets() -> None:
    """Many systems let a process open only 256 or 1,024 files until it asks for more."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = limits.SOCKETS + SPARE_FILES
        if hard != resource.RLIM_INFINITY:
            wanted = min(wanted, hard)
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _worth_logging(record: logging.LogRecord) -> bool:
    """aiohttp logs a malformed request with its bytes, and those may hold a key."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, HttpProcessingError | web.RequestPayloadError | ConnectionError)


async def _finish(task: asyncio.Task[None]) -> None:
    """Stop it, and raise what stopped it if it had failed."""
    task.cancel()
    await asyncio.wait([task])
    if not task.cancelled():
        task.result()
