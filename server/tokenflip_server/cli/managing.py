"""Making, listing and deleting tables, and ending their keys."""

import json
import sys
from datetime import UTC, datetime

import click

from tokenflip_rules.phrases import count

from .. import tables
from ..campaign import Campaign
from ..stores import Store, StoreError
from ..whereabouts import running_origin
from .options import as_json, flag, public_url, with_store


@click.command()
@click.argument("name")
@as_json
@public_url
@with_store(adds_tables=True)
async def create(store: Store, name: str, as_json: bool, public_url: str | None) -> None:
    """Create a table, and print its DM link."""
    hand_out(await tables.create(store, name, public_url or await running_origin(store)), as_json)


@click.command("list")
@as_json
@with_store()
async def list_tables(store: Store, as_json: bool) -> None:
    """List the tables, and when each was last played."""
    rows, faults = [], []
    async for table, found in tables.every(store):
        if isinstance(found, StoreError):
            faults.append(f"{table}: {found.detail}")
            continue
        rows.append(_as_row(table, found))
        if not as_json:
            click.echo(_as_text(table, found))
    if as_json:
        click.echo(json.dumps(rows))
    if faults:
        raise click.ClickException("\n".join(faults))
    if not (rows or as_json):
        click.echo("There are no tables.", err=True)


def _as_row(table: str, campaign: Campaign) -> dict[str, object]:
    state, at = campaign.table, campaign.played_at
    return {
        "table": table,
        "name": state.name,
        "entries": state.seq,
        "players": list(state.players),
        "last_played": at and datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds"),
    }


def _as_text(table: str, campaign: Campaign) -> str:
    state, at = campaign.table, campaign.played_at
    played = f"played {datetime.fromtimestamp(at):%Y-%m-%d}" if at else "never played"
    name = "".join(letter if letter.isprintable() else " " for letter in state.name)
    return (
        f"{table}  at entry {state.seq:<7}  {count(len(state.players), 'player'):<10}  {played:<17}  {name}"
    )


@click.command()
@click.argument("table")
@flag("--everyone", is_flag=True, help="End every player's and viewer's key too.")
@as_json
@public_url
@with_store()
async def rotate(store: Store, table: str, everyone: bool, as_json: bool, public_url: str | None) -> None:
    """Replace a lost or leaked DM link, and print the new one."""
    table, origin = await tables.find(store, table), public_url or await running_origin(store)
    hand_out(tables.handout(origin, table, await tables.rotate(store, table, everyone=everyone)), as_json)


@click.command()
@click.argument("table")
@click.argument("seat")
@with_store()
async def revoke(store: Store, table: str, seat: str) -> None:
    """End every key of one SEAT: a player's id, or "viewer"."""
    await tables.revoke(store, await tables.find(store, table), seat.strip())
    click.echo(f"Revoked the keys of {seat}.")


@click.command()
@click.argument("table")
@with_store()
async def delete(store: Store, table: str) -> None:
    """Delete a table and its whole ledger, for good."""
    table = await tables.find(store, table)
    if sys.stdin.isatty():
        click.confirm(f"Delete {table} and its whole ledger, for good?", abort=True)
    if not await store.delete(table):
        raise tables.no_such(store, table)
    click.echo(f"Deleted {table}.")


def hand_out(handout: dict[str, str], as_json: bool = False) -> None:
    words = (
        f"Table:    {handout['table']}\nDM link:  {handout['dm_link']}\nKeep the link: it is shown only once."
    )
    click.echo(json.dumps(handout) if as_json else words)


COMMANDS = (create, list_tables, rotate, revoke, delete)
