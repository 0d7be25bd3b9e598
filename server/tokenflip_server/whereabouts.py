"""Each server notes its address in its store, so that links from the command line lead to it."""

import asyncio
import os
from contextlib import suppress

from msgspec import DecodeError, Struct, json

from . import network
from .stores import Store, StoreError

PORT = 8420
NOTE = "servers"
REMEMBERED = 8
KNOCK_SECONDS = 0.5


class Address(Struct, frozen=True):
    host: str
    port: int
    public_url: str | None = None

    @property
    def local_host(self) -> str:
        return "localhost" if self.host in network.EVERYWHERE else self.host

    @property
    def origin(self) -> str:
        """The one that the most people can open."""
        for_phones = self.public_url or network.phone_origin(self.host, self.port)
        return for_phones or network.origin(self.local_host, self.port)


async def note_address(store: Store, address: Address) -> None:
    with suppress(StoreError):  # A full store can still be read.
        latest_first = list(dict.fromkeys([address, *await _noted(store)]))
        await store.keep_note(NOTE, json.encode(latest_first[:REMEMBERED]))


async def running_origin(store: Store) -> str:
    """The origin of a server that is running on this store, or else of the last that did."""
    noted = await _noted(store)
    if not noted:
        return f"http://127.0.0.1:{os.environ.get('TOKENFLIP_PORT', PORT)}"
    if len({address.origin for address in noted}) > 1:
        for address in noted:
            if await _is_listening(address):
                return address.origin
    return noted[0].origin


async def _noted(store: Store) -> list[Address]:
    try:
        return json.decode(await store.note(NOTE) or b"[]", type=list[Address])
    except DecodeError:
        return []


async def _is_listening(address: Address) -> bool:
    try:
        async with asyncio.timeout(KNOCK_SECONDS):
            _, writer = await asyncio.open_connection(address.local_host, address.port)
    except OSError:
        return False
    writer.close()
    return True
