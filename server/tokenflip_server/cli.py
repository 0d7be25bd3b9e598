"""The `tokenflip` command."""

import json
import logging
import os
import re
import signal
import subprocess
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import click
from click.core import ParameterSource
from platformdirs import user_data_path

from tokenflip_rules import DM, Refusal
from tokenflip_rules.phrases import count

from . import archive, limits, tables
from .campaign import TABLE_ID, load
from .stores import Store, StoreError

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run

PORT = 8420


def flag(name: str, *names: str, **options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """An option that a `TOKENFLIP_*` variable can set too."""
    variable = "TOKENFLIP_" + name.removeprefix("--").upper().replace("-", "_")
    return click.option(name, *names, envvar=variable, show_envvar=True, **options)


def _origin(context: click.Context, parameter: click.Parameter, url: str | None) -> str | None:
    if url is None:
        return None
    origin = url.strip().rstrip("/").lower()
    if not re.fullmatch(r"https?://[\w.:\[\]-]+", origin):
        raise click.BadParameter("give a scheme and a host with no path, such as https://dice.example.org")
    return origin


def _table_id(context: click.Context, parameter: click.Parameter, typed: str) -> str:
    """A table's id, or the id in one of its links."""
    table = typed.strip().partition("#")[0].rstrip("/").rpartition("/")[2].lower()
    if not re.match(TABLE_ID, table):
        raise click.BadParameter("give a table's id or link. `tokenflip table list` shows the ids")
    return table


public_url = flag("--public-url", callback=_origin, metavar="URL", help="The address to put in links.")
as_json = flag("--json", "as_json", is_flag=True, help="Print JSON.")
table_id = click.argument("table", callback=_table_id)


def with_store(command: Callable[..., Awaitable[None]]) -> Callable[..., None]:
    """Run an async command on the store that the flags name, and turn its failures into messages."""

    @flag("--redis", metavar="URL", help="Keep tables in this Redis.")
    @flag(
        "--data",
        type=click.Path(file_okay=False, path_type=Path),
        help="Keep tables in SQLite in this folder.",
    )
    @wraps(command)
    def runner(redis: str | None, data: Path | None, **options: Any) -> None:
        async def session() -> None:
            store = _open_store(redis, data)
            try:
                await command(store, **options)
            finally:
                await store.close()

        try:
            run(session())
        except Refusal as refusal:
            raise click.ClickException(refusal.message) from None
        except StoreError as error:
            raise click.ClickException(error.detail) from None
        except UnicodeError:
            raise click.ClickException("An argument is not valid text in this terminal's encoding.") from None

    return runner


def _open_store(redis: str | None, data: Path | None) -> Store:
    if redis is not None and data:
        source = click.get_current_context().get_parameter_source
        if source("redis") is source("data"):
            raise click.UsageError("Give --redis or --data (or their TOKENFLIP_ variables), not both.")
        if source("data") is ParameterSource.COMMANDLINE:  # A flag overrules the other's variable.
            redis = None
    # Imported here, so that each store starts without the other's libraries.
    if redis is not None:
        from .stores.redis import RedisStore

        return RedisStore(redis)
    from .stores.sqlite import SqliteStore

    return SqliteStore(data.expanduser() if data else user_data_path("tokenflip", appauthor=False))


@click.group()
@click.version_option(package_name="tokenflip")
def main() -> None:
    """Inspiration house rules for D&D 5e: a two-sided token pool, and Inspiration that stacks."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")


@main.command()
@flag("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in.")
@flag("--port", type=click.IntRange(0, 65535), default=PORT, show_default=True)
@public_url
@flag(
    "--rate-limit",
    type=click.FloatRange(0),
    default=limits.RATE,
    show_default=True,
    help="Commands a second for each seat; 0 for no limit.",
)
@flag("--host-key", help="Whoever has it may create tables from the front page.")
@flag("--first-table", metavar="NAME", help="Create this table if there is none yet, and print its DM link.")
@with_store
async def serve(store: Store, host_key: str | None, **options: Any) -> None:
    """Run the server."""
    from .serving import serve

    await serve(store, host_key=host_key and host_key.strip(), **options)


@main.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def notebook(arguments: tuple[str, ...]) -> None:
    """Open the DM's panel in JupyterLab."""
    with subprocess.Popen([sys.executable, "-m", "tokenflip_widget", *arguments]) as lab:
        # Ctrl+C reaches JupyterLab too, and it asks before it stops.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: lab.terminate())
    sys.exit(lab.returncode)


@main.group("table")
def table_group() -> None:
    """Manage tables. These work while servers run."""


@table_group.command()
@click.argument("name")
@as_json
@public_url
@with_store
async def create(store: Store, name: str, as_json: bool, public_url: str | None) -> None:
    """Create a table, and print its DM link."""
    _hand_out(await tables.create(store, name, public_url or _local()), as_json)


@table_group.command("list")
@as_json
@with_store
async def list_tables(store: Store, as_json: bool) -> None:
    """List the tables."""
    rows, faults = [], []
    for table in await store.tables():
        try:
            campaign = await load(store, table)
        except StoreError as error:
            await store.ping()  # One damaged table must not hide the rest, but a lost store ends the list.
            faults.append(f"{table}: {error.detail}")
            continue
        if campaign is None:
            continue
        state = campaign.table
        rows.append(
            {"table": table, "name": state.name, "entries": state.seq, "players": list(state.players)}
        )
        if not as_json:
            name = "".join(letter if letter.isprintable() else " " for letter in state.name)
            click.echo(f"{table}  at entry {state.seq:<7}  {count(len(state.players), 'player'):<10}  {name}")
    if as_json:
        click.echo(json.dumps(rows))
    if faults:
        raise click.ClickException("\n".join(faults))
    if not (rows or as_json):
        click.echo("There are no tables.", err=True)


@table_group.command()
@table_id
@flag("--everyone", is_flag=True, help="End every player's and viewer's key too.")
@as_json
@public_url
@with_store
async def rotate(store: Store, table: str, everyone: bool, as_json: bool, public_url: str | None) -> None:
    """Replace the DM's key, and print the new link."""
    key = await tables.rotate(store, table, everyone=everyone)
    _hand_out(tables.handout(public_url or _local(), table, key), as_json)


@table_group.command()
@table_id
@click.argument("seat")
@with_store
async def revoke(store: Store, table: str, seat: str) -> None:
    """End every key of one SEAT: a player's id, or "viewer"."""
    await tables.revoke(store, table, seat.strip())
    click.echo(f"Revoked the keys of {seat}.")


@table_group.command()
@table_id
@with_store
async def delete(store: Store, table: str) -> None:
    """Delete a table and its whole ledger, for good."""
    if sys.stdin.isatty():
        click.confirm(f"Delete {table} and its whole ledger, for good?", abort=True)
    if not await store.delete(table):
        raise tables.no_such(store, table)
    click.echo(f"Deleted {table}.")


@table_group.command()
@table_id
@flag(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file, not standard output.",
)
@with_store
async def export(store: Store, table: str, output: Path | None) -> None:
    """Write a table as JSON Lines, key hashes included."""
    try:
        with _whole_or_not_at_all(output) as file:
            async for chunk in archive.export(store, table, with_keys=True):
                file.write(chunk)
            file.flush()
    except OSError as error:
        raise click.ClickException(f"Cannot write {output or 'the export'}: {error.strerror}.") from None


@contextmanager
def _whole_or_not_at_all(path: Path | None) -> Iterator[BinaryIO]:
    """A failed export must not spoil the backup that it was to replace."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():  # A pipe or a device.
        with path.open("wb") as file:
            yield file
    else:
        path = path.resolve()
        with TemporaryDirectory(dir=path.parent) as folder:
            (draft := Path(folder, path.name)).touch(mode=0o600)
            with draft.open("wb") as file:
                yield file
                os.fsync(file.fileno())
            draft.replace(path)


@table_group.command("import")
@click.argument("file", type=click.File("rb"))
@public_url
@with_store
async def import_table(store: Store, file: BinaryIO, public_url: str | None) -> None:
    """Read an export. It keeps its id and keys, and never replaces a table."""
    table, campaign = await archive.restore(store, file)
    click.echo(f"Imported {table}, up to entry {campaign.table.seq}.")
    if DM not in campaign.keys.values():  # A DM's own export holds no keys.
        key = await tables.rotate(store, table)
        _hand_out(tables.handout(public_url or _local(), table, key), as_json=False)


def _local() -> str:
    return f"http://127.0.0.1:{os.environ.get('TOKENFLIP_PORT', PORT)}"


def _hand_out(handout: dict[str, str], as_json: bool) -> None:
    words = (
        f"Table:    {handout['table']}\nDM link:  {handout['dm_link']}\nKeep the link: it is shown only once."
    )
    click.echo(json.dumps(handout) if as_json else words)
