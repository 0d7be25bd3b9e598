"""What a server prints as it starts: where it is, and what to do next."""

import io
import sys

import click
import segno

from . import assets, network, tables
from .invocation import command, rotate_command, table_command
from .stores import Store
from .stores.sqlite import SqliteStore
from .whereabouts import Address


async def introduce(store: Store, address: Address, first_table: str | None) -> None:
    origin = address.origin
    for_phones = bool(address.public_url or network.phone_origin(address.host, address.port))
    kept_in = f"{store.name} ({store.path})" if isinstance(store, SqliteStore) else store.name
    lines = [f"Tokenflip is serving at {origin}, with its tables in {kept_in}.", ""]
    if existing := await store.tables():
        rotate = rotate_command(store, existing)
        lines += ["Open your DM link as before. If it is lost, this prints a new one:", f"  {rotate}"]
        if len(existing) > 1:
            lines += ["For TABLE, give its name or id. This lists them:", f"  {table_command(store, 'list')}"]
    elif first_table:
        link = (await tables.create(store, first_table, origin))["dm_link"]
        lines += [
            "Your table is ready. Keep this link: it is the DM's key, and is shown only once.",
            "",
            f"  DM link:  {link}",
            "",
            *([_qr_code(link)] if for_phones else []),
            "Open it in a browser, seat your players, hand each their link, and start a session.",
        ]
    else:
        create = table_command(store, "create", "My table")
        lines += ["There is no table yet. In another terminal, run:", f"  {create}"]
    lines += [
        f"For Foundry, install the module from {origin}{assets.MANIFEST_PATH} and paste the DM link into it.",
        f"For a notebook, run: {command('notebook')}",
    ]
    if not address.public_url:
        lines.append(
            f"Phones on this network can open {origin}."
            if for_phones
            else "This machine is on no network, so phones cannot join yet."
            if address.host in network.EVERYWHERE
            else "Only this machine can connect. To let phones on your network in, add: --host 0.0.0.0"
        )
    click.echo("\n".join(lines))


def _qr_code(link: str) -> str:
    blocks = "▀▄█".encode(sys.stdout.encoding, "replace").count(b"?") == 0
    segno.make_qr(link).terminal(drawing := io.StringIO(), border=2, compact=blocks)
    # segno draws the light squares, so the code would be a negative on a light terminal.
    rows = (click.style(row, fg="bright_white", bg="black") for row in drawing.getvalue().splitlines())
    return "".join(f"  {row}\n" for row in rows)
