"""A table's files over HTTP, for the bearer of one of its keys. Each is streamed, at that seat's pace."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from aiohttp import web

from tokenflip_rules import DM, Refusal, Seat

from . import archive, keys, limits, lookback
from .audience import NO_SEAT
from .bearer import bearer
from .gateway import Gateway
from .room import Room
from .stores import StoreError

log = logging.getLogger("tokenflip")

TYPES = {"csv": "text/csv", "jsonl": "application/jsonl"}


@dataclass(frozen=True)
class Downloads:
    gateway: Gateway

    async def export(self, request: web.Request) -> web.StreamResponse:
        room, seat = await self._seat(request)
        if seat != DM:
            raise Refusal("forbidden", "An export needs the DM's key, as `Authorization: Bearer KEY`.")
        log.info("The DM of the table %s is exporting it.", room.id)
        chunks = archive.export(room.store, room.id, with_keys=False)
        budget = self.gateway.budgets.of(room.id, seat)
        return await self._stream(request, seat, "jsonl", budget.download(chunks))

    async def ledger(self, request: web.Request) -> web.StreamResponse:
        room, seat = await self._seat(request)
        if seat is None:
            raise Refusal("forbidden", "The ledger needs a seat's key, as `Authorization: Bearer KEY`.")
        form, budget = request.match_info["form"], self.gateway.budgets.of(room.id, seat)
        chunks = lookback.download(room.ledger(seat, budget), form, request.query.get("session"))
        return await self._stream(request, seat, form, budget.download(chunks))

    async def _seat(self, request: web.Request) -> tuple[Room, Seat | None]:
        room = await self.gateway.scribe.visit(request.match_info["table"])
        return room, room.campaign.keys.get(keys.fingerprint(bearer(request)))

    async def _stream(
        self, request: web.Request, seat: Seat, form: str, chunks: AsyncGenerator[bytes]
    ) -> web.StreamResponse:
        response = web.StreamResponse(headers={"Content-Type": f"{TYPES[form]}; charset=utf-8"})
        try:
            async with aclosing(chunks):
                async for chunk in chunks:
                    # A download can be dragged out, or wait its turn, until long after its key has ended.
                    if (await self._seat(request))[1] != seat:
                        raise Refusal("forbidden", NO_SEAT)
                    async with asyncio.timeout(limits.IDLE_HTTP_SECONDS):
                        await response.prepare(request)
                        await response.write(chunk)
        except (Refusal, StoreError, ConnectionError, TimeoutError) as error:
            if isinstance(error, Refusal | StoreError) and not response.prepared:
                raise
            # Too late for a status. Hanging up keeps a part from passing for the whole.
            if request.transport:
                request.transport.abort()
        return response
