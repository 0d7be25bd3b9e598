"""What a host does to whole tables. It works beside running servers, which learn of it from the ledger."""

import re
import secrets
from collections.abc import AsyncIterator, Callable
from typing import TypeVar

from tokenflip_rules import DM, VIEWER, Command, Refusal, decide, founding
from tokenflip_rules.ids import folded

from . import keys
from .campaign import Campaign, Line, entry_time, load, new_line
from .dice import roll_die
from .encoding import encode
from .frames import KeyRequest, Revoke, Rotate
from .key_requests import key_line
from .stores import Append, Store, StoreError

ATTEMPTS = 100

MaybeLine = TypeVar("MaybeLine", bound=Line | None)


async def create(store: Store, name: str, origin: str) -> dict[str, str]:
    table, key = secrets.token_hex(6), keys.new_key()
    line = new_line(founding(name, entry_time()), keys={keys.fingerprint(key): DM})
    campaign = Campaign()
    campaign.enter(line, raw := encode(line))
    if not await store.create(table, [[raw]], campaign.snapshot):
        return await create(store, name, origin)
    return handout(origin, table, key)


def handout(origin: str, table: str, dm_key: str) -> dict[str, str]:
    return {"table": table, "dm_key": dm_key, "dm_link": keys.link(origin, table, dm_key)}


async def fetch(store: Store, table: str) -> Campaign:
    # Only servers store snapshots: a newer command line must not lock an older server out by looking.
    campaign = await load(store, table, mend=False)
    if campaign is None:
        raise no_such(store, table)
    return campaign


async def every(store: Store) -> AsyncIterator[tuple[str, Campaign | StoreError]]:
    """Each table, or what is wrong with it."""
    for table in await store.tables():
        try:
            if campaign := await load(store, table, mend=False):
                yield table, campaign
        except StoreError as error:
            await store.tables()  # One damaged table must not hide the rest, but a lost store ends the list.
            yield table, error


async def find(store: Store, typed: str) -> str:
    """The id of the table that a host means: by its id, any link to it, or a name that it alone has."""
    link = re.search(r"/t/([\w-]+)/?([?#].*)?$", typed.strip())
    if (table := (link[1] if link else typed.strip()).lower()) in await store.tables():
        return table
    if link:
        raise no_such(store, table)
    named = []
    async for table, found in every(store):
        if isinstance(found, StoreError):  # Its name may be the same, as that of its restored copy is.
            raise Refusal(
                "conflict",
                f"The table {table} cannot be read, and may have that name. Give an id in place of it.",
            )
        if folded(found.table.name) == folded(typed):
            named.append(table)
    if len(named) > 1:
        raise Refusal("conflict", f"Several tables are called {typed!r}. Give one's id: {', '.join(named)}.")
    if not named:
        raise no_such(store, typed.partition("#")[0])  # The rest could be a key.
    return named[0]


def no_such(store: Store, table: str) -> Refusal:
    return Refusal("not_found", f"There is no table {table!r} in {store.name}. See `tokenflip table list`.")


async def rotate(store: Store, table: str, *, everyone: bool = False) -> str:
    """Replace the DM's key, and return the new one."""
    key = keys.new_key()
    await _change_keys(store, table, Rotate("", everyone), key)
    return key


async def revoke(store: Store, table: str, seat: str) -> None:
    if seat in (DM, ""):
        raise Refusal(
            "invalid", "Name a player, or `viewer`. `tokenflip table rotate` replaces the DM's key."
        )
    await _change_keys(store, table, Revoke("", None if seat == VIEWER else seat))


async def play(store: Store, table: str, command: Command) -> str:
    """Give a command as the DM, and return what the ledger says of it."""
    line = await _append(
        store, table, lambda it, now: new_line(decide(it.table, DM, command, now, roll_die)[1])
    )
    return line.outcome.entry.text


async def _change_keys(store: Store, table: str, request: KeyRequest, new_key: str = "") -> None:
    await _append(store, table, lambda it, now: key_line(it.table, it.keys, request, new_key, now))


async def _append(store: Store, table: str, next_line: Callable[[Campaign, float], MaybeLine]) -> MaybeLine:
    """Store a line that follows from the table as it stands, however busy its servers are."""
    for _ in range(ATTEMPTS):
        campaign = await fetch(store, table)
        line = next_line(campaign, entry_time())
        (result,) = await store.append([Append(table, campaign.head, [encode(line)] if line else [])])
        if isinstance(result, StoreError):
            raise result
        if result:
            return line
    raise StoreError("That table is too busy to change from here. Try again.")
