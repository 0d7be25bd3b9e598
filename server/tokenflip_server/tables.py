"""What a host does to whole tables. It works beside running servers, which learn of it from the ledger."""

import secrets
import time

from tokenflip_rules import DM, VIEWER, Refusal, founding

from . import keys
from .campaign import Campaign, encode, load, new_line
from .frames import KeyRequest, Revoke, Rotate
from .key_requests import key_line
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
    await _change_keys(store, table, Rotate("", everyone), key)
    return key


async def revoke(store: Store, table: str, seat: str) -> None:
    if seat in (DM, ""):
        raise Refusal(
            "invalid", "Name a player, or `viewer`. `tokenflip table rotate` replaces the DM's key."
        )
    await _change_keys(store, table, Revoke("", None if seat == VIEWER else seat))


async def _change_keys(store: Store, table: str, request: KeyRequest, new_key: str = "") -> None:
    for _ in range(ATTEMPTS):
        campaign = await fetch(store, table)
        line = key_line(campaign.table, campaign.keys, request, new_key, round(time.time(), 3))
        (result,) = await store.append([Append(table, campaign.head, [encode(line)] if line else [])])
        if isinstance(result, StoreError):
            raise result
        if result:
            return
    raise StoreError("That table is too busy to change its keys. Try again.")
