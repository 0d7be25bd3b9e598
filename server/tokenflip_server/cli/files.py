"""Writing a table or its rules to a file, and reading them back."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, TextIO

import click

from tokenflip_rules import DM, Refusal, parse, rules_file

from .. import archive, limits, tables
from ..stores import Store, StoreError
from ..whereabouts import running_origin
from .managing import hand_out
from .options import flag, public_url, with_store

PRIVATE = 0o600  # A backup holds every secret roll.

output = flag("--output", type=click.Path(path_type=Path), help="Write here, not to standard output.")


@click.command()
@click.argument("table", required=False)
@flag("--all", "every", is_flag=True, help="Write every table, each as ID.jsonl in the --output folder.")
@output
@with_store()
async def export(store: Store, table: str | None, every: bool, output: Path | None) -> None:
    """Write a table as JSON Lines, key hashes included."""
    if table is not None and not every:
        await _export(store, await tables.find(store, table), output)
    elif table is None and every and output:
        await _export_all(store, output)
    else:
        raise click.UsageError("Give a TABLE, or else --all and --output FOLDER.")


async def _export(store: Store, table: str, output: Path | None) -> None:
    with _writing(output) as file:
        async for chunk in archive.export(store, table, with_keys=True):
            file.write(chunk)


async def _export_all(store: Store, folder: Path) -> None:
    every, faults = await store.tables(), []
    _make_private_folder(folder)
    for table in every:
        try:
            await _export(store, table, path := folder / f"{table}.jsonl")
        except Refusal:
            continue  # It was deleted a moment ago.
        except StoreError as error:
            await store.tables()  # One damaged table must not stop the rest, but a lost store does.
            faults.append(f"{table} was not exported: {error.detail}")
        else:
            click.echo(path)
    if faults or not every:
        raise click.ClickException("\n".join(faults) or f"There are no tables in {store.name} to export.")


@click.command("import")
@click.argument("file", type=click.File("rb"))
@flag("--replace", is_flag=True, help="Replace the table with this id, once the whole file has been read.")
@flag("--edited", is_flag=True, help="Accept a file that you have changed since it was exported.")
@public_url
@with_store(adds_tables=True)
async def import_table(
    store: Store, file: BinaryIO, replace: bool, edited: bool, public_url: str | None
) -> None:
    """Read an export, all or nothing. It keeps its id, and its keys unless it replaces a table."""
    table, campaign = await archive.restore(store, file, replace=replace, edited=edited)
    click.echo(f"Imported {table}, up to entry {campaign.table.seq}.")
    if DM not in (await tables.fetch(store, table)).keys.values():  # A DM's own export holds no keys.
        origin = public_url or await running_origin(store)
        hand_out(tables.handout(origin, table, await tables.rotate(store, table)))


@click.command()
@click.argument("table")
@output
@with_store()
async def save_rules(store: Store, table: str, output: Path | None) -> None:
    """Write a table's house rules as a file that any table can load."""
    campaign = await tables.fetch(store, await tables.find(store, table))
    with _writing(output) as file:
        file.write(rules_file.write(campaign.table).encode())


@click.command()
@click.argument("table")
@click.argument("file", type=click.File(encoding="utf-8-sig"))
@with_store()
async def load_rules(store: Store, table: str, file: TextIO) -> None:
    """Give a table the house rules in FILE, in place of its own."""
    try:
        text = file.read(limits.FRAME_BYTES)  # More than the rules take, so they refuse a longer one.
    except UnicodeError:
        raise click.ClickException("That file is not UTF-8. Save it as UTF-8, and try again.") from None
    command = parse({"op": "load_rules", "text": text})
    click.echo(await tables.play(store, await tables.find(store, table), command))


@contextmanager
def _writing(path: Path | None) -> Iterator[BinaryIO]:
    """A file that only its owner can read. It takes the place of an older one only when it is whole."""
    with _naming_failures(path or "to standard output"):
        if path is None or str(path) == "-":
            _keep_private(sys.stdout.buffer)
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif path.exists() and not path.is_file():  # A pipe or a device.
            with path.open("wb") as file:
                yield file
        else:
            path = path.resolve()
            with TemporaryDirectory(dir=path.parent) as folder:
                (draft := Path(folder, path.name)).touch(mode=PRIVATE)
                with draft.open("wb") as file:
                    yield file
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(path)


def _make_private_folder(folder: Path) -> None:
    with _naming_failures(folder):
        folder.mkdir(0o700, parents=True, exist_ok=True)


def _keep_private(stream: BinaryIO) -> None:
    """After `> FILE`, the shell has made the file readable by all."""
    with suppress(OSError):
        if sys.platform != "win32" and stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
            os.fchmod(stream.fileno(), PRIVATE)


@contextmanager
def _naming_failures(target: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise click.ClickException(f"Cannot write {target}: {error.strerror}.") from None


COMMANDS = (export, import_table, save_rules, load_rules)
