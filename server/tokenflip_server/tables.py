"""What a host does to whole tables. It works beside running servers, which learn of it from the ledger."""

import secrets
import time
from collections.abc import Callable

from tokenflip_rules import DM, VIEWER, Refusal, founding
from tokenflip_rules.turn import find

from . import keys
from .campaign import Campaign, encode, key_line, load, new_line
from .stores import Append, Store, StoreError

ATTEMPTS = 100


async def create(store: Store, name: str, origin: str) -> dict[str, str]:
    table, key = secrets.token_hex(6), keys.new_key()
    line = new_line(founding(name, round(time.time(), 3)), keys={keys.fingerprint(key): DM})
    campaign = Campaign()
    campaign.enter(line, raw := encode(line))
    if not await store.create(table, [[raw]], lambda: encode(campaign)):
        return await create(store, name, origin)
    return handout(origin, table, key)


def handout(origin: str, table: str, dm_key: str) -> dict[str, str]:
    return {"table": table, "dm_key": dm_key, "dm_link": keys.link(origin, table, dm_key)}


async def fetch(store: Store, table: str) -> Campaign:
    campaign = await load(store, table)
    if campaign is None:
        raise no_such(store, table)
    return campaign


def no_such(store: Store, table: str) -> Refusal:
    return Refusal("not_found", f"There is no table {table!r} in {store.name}. See `tokenflip table list`.")


async def rotate(store: Store, table: str, *, everyone: bool = False) -> str:
    """Replace the DM's key, and return the new one."""
    key = keys.new_key()

    def changes(campaign: Campaign) -> keys.KeyChanges:
        ended: keys.KeyChanges = dict.fromkeys(campaign.keys if everyone else ())
        return ended | keys.rotating(campaign.keys, key)

    await _change_keys(
        store,
        table,
        "The host replaces every key." if everyone else "The host replaces the DM's key.",
        changes,
    )
    return key


async def revoke(store: Store, table: str, seat: str) -> None:
    if seat == DM:
        raise Refusal("invalid", "A table always has a DM's key. `tokenflip table rotate` replaces it.")

    def changes(campaign: Campaign) -> keys.KeyChanges:
        find(dict.fromkeys((*campaign.table.players, VIEWER)), seat, "seat")
        return keys.revoking(campaign.keys, seat)

    await _change_keys(store, table, f"The host revokes the keys of {seat}.", changes)


async def _change_keys(
    store: Store, table: str, text: str, changes: Callable[[Campaign], keys.KeyChanges]
) -> None:
    for _ in range(ATTEMPTS):
        campaign = await fetch(store, table)
        line = key_line(campaign.table, round(time.time(), 3), text, changes(campaign))
        (result,) = await store.append([Append(table, campaign.head, [encode(line)])])
        if isinstance(result, StoreError):
            raise result
        if result:
            return
    raise StoreError("That table is too busy to change its keys. Try again.")
