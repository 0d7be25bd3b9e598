"""The `tokenflip` command."""

import io
import logging
import signal
import subprocess
import sys
from typing import Any

import click

from .. import limits
from ..stores import Store
from ..whereabouts import PORT
from . import files, managing
from .options import flag, public_url, with_store


@click.group()
@click.version_option(package_name="tokenflip")
def main() -> None:
    """Inspiration house rules for D&D 5e: a two-sided token pool, and Inspiration that stacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A table's name may hold letters that this terminal lacks.
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")


@main.command()
@flag("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets phones and other machines in.")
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
@with_store(adds_tables=True)
async def serve(store: Store, host_key: str | None, **options: Any) -> None:
    """Run the server."""
    from ..serving import serve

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


@main.group(commands=[*managing.COMMANDS, *files.COMMANDS])
def table() -> None:
    """Manage tables. These work while servers run. TABLE is an id, a link, or a name that only one has."""
