"""Running the server, from its first line of output to a graceful stop."""

import asyncio
import gc
import logging
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import AsyncExitStack, suppress
from importlib.metadata import version
from pathlib import Path

import click
from aiohttp import web
from aiohttp.http import HttpProcessingError

from . import assets, limits, metrics, tables
from .app import Routes
from .door import Door
from .scribe import Scribe
from .stores import Store
from .stores.sqlite import SqliteStore

log = logging.getLogger("tokenflip")

EVERYWHERE = ("0.0.0.0", "::")
SHORT_KEY = 16
SPARE_FILES = 1000

_as_typed = subprocess.list2cmdline if sys.platform == "win32" else shlex.join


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
    if host_key and len(host_key) < SHORT_KEY:
        log.warning("The host key is short enough to guess. Use %d random characters or more.", SHORT_KEY)
    _allow_sockets()
    logging.getLogger("aiohttp.server").addFilter(_worth_logging)

    scribe = Scribe(store)
    door = Door(scribe, rate_limit)
    metrics.BUILD.info({"version": version("tokenflip")})
    metrics.SOCKETS.set_function(lambda: len(door.sockets))
    metrics.TABLES.set_function(lambda: len(scribe.rooms))
    app = Routes(door=door, public_url=public_url, host_key=host_key).app()
    app.on_shutdown.append(lambda _: door.close())

    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))

    async with AsyncExitStack() as stack:
        writing = asyncio.create_task(scribe.run())
        stack.callback(asyncio.create_task(door.keep_time()).cancel)
        writing.add_done_callback(lambda _: stop.set())
        runner = web.AppRunner(
            app, access_log=None, shutdown_timeout=5, keepalive_timeout=limits.IDLE_HTTP_SECONDS
        )
        await runner.setup()
        stack.push_async_callback(_finish, writing)
        stack.push_async_callback(runner.cleanup)
        try:
            await web.TCPSite(runner, host, port, backlog=1024).start()
        except OSError as error:
            raise click.ClickException(
                f"Cannot listen on {host} port {port}: {error.strerror}. Choose another `--host` or `--port`."
            ) from None
        port = runner.addresses[0][1]
        log.info("Tokenflip %s is listening on %s port %d.", version("tokenflip"), host, port)
        await _introduce(store, host, public_url, port, first_table)
        gc.freeze()  # Spares each collection a walk through everything that was imported.
        gc.set_threshold(20_000)  # A batch makes thousands of short-lived objects, and no cycles.
        await stop.wait()
        log.info("Stopping. Sockets to close: %d.", len(door.sockets))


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
    kept_in = f"{store.name} ({store.path})" if isinstance(store, SqliteStore) else store.name
    lines = [f"Tokenflip is serving at {origin}, with its tables in {kept_in}.", ""]
    if existing := await store.tables():
        table = existing[0] if len(existing) == 1 else "TABLE"
        rotate = _table_command(store, origin, "rotate", table)
        lines += ["Open your DM link as before. If it is lost, this prints a new one:", f"  {rotate}"]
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
        create = _table_command(store, origin, "create", "My table")
        lines += ["There is no table yet. In another terminal, run:", f"  {create}"]
    lines += [
        f"For Foundry, install the module from {origin}{assets.MANIFEST_PATH} and paste the DM link into it.",
        f"For a notebook, run: {_as_typed([_program(), 'notebook'])}",
    ]
    if public_url is None and host in EVERYWHERE:
        lines += ["For phones, open the DM link with this machine's network address in place of localhost."]
    elif public_url is None and host in ("127.0.0.1", "localhost", "::1"):
        lines += ["Only this machine can connect. To let phones on your network in, add: --host 0.0.0.0"]
    click.echo("\n".join(lines))


def _table_command(store: Store, origin: str, *words: str) -> str:
    """A command to paste, for the same store. A Redis URL may hold a password, so it is left out."""
    where = ["--data", str(store.path.parent)] if isinstance(store, SqliteStore) else ["--redis", "URL"]
    return _as_typed([_program(), "table", *words, "--public-url", origin, *where])


def _program() -> str:
    # `scripts/run` installs into an environment that is not on the user's PATH.
    installed = shutil.which("tokenflip", path=Path(sys.executable).parent)
    return installed if installed and installed != shutil.which("tokenflip") else "tokenflip"
