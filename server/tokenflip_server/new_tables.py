"""`/tables`: how a visitor can get a table of their own, and making one for the bearer of the host key."""

import logging
from dataclasses import dataclass

from aiohttp import web

from tokenflip_rules import Refusal
from tokenflip_rules.referee import NewTable

from . import limits, metrics, tables
from .bearer import bears
from .frames import read_json
from .invocation import rotate_command, table_command
from .origins import Origins, is_local
from .stores import Store

log = logging.getLogger("tokenflip")


@dataclass(frozen=True)
class NewTables:
    store: Store
    origins: Origins
    host_key: str | None

    async def ways(self, request: web.Request) -> web.Response:
        """The commands name the server's folders, so only its own computer is told them."""
        ways: dict[str, object] = {"by_host_key": bool(self.host_key)}
        # An https address means a proxy, and one that adds no header makes every visitor look local.
        if is_local(request) and not (self.origins.public_url or "").startswith("https:"):
            ways["commands"] = {
                "create": table_command(self.store, "create", "Another table"),
                "list": table_command(self.store, "list"),
                "rotate": rotate_command(self.store, await self.store.tables()),
            }
        return web.json_response(ways)

    async def create(self, request: web.Request) -> web.Response:
        if not self.host_key:
            raise Refusal("not_found", "This server's host makes its tables with `tokenflip table create`.")
        if not bears(request, self.host_key):
            metrics.WRONG_HOST_KEYS.inc()
            raise Refusal("forbidden", "That is not this server's host key. Ask its host.")
        try:
            name = read_json(await request.read(), NewTable).name
        except web.HTTPRequestEntityTooLarge:
            raise Refusal("invalid", f"The limit is {limits.FRAME_BYTES} bytes. Send only a name.") from None
        except (web.RequestPayloadError, ConnectionError):
            raise Refusal("invalid", "The request's body is damaged or cut short. Send it again.") from None
        created = await tables.create(self.store, name, self.origins.for_asker(request))
        log.info("Created the table %s.", created["table"])
        return web.json_response(created, status=201)
