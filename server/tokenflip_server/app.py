"""The HTTP routes."""

import logging
import re
import secrets
from dataclasses import dataclass

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from tokenflip_rules import DM, Refusal
from tokenflip_rules.referee import NewTable

from . import archive, assets, keys, limits, metrics, tables
from .door import Door
from .frames import read_json
from .stores import StoreError

log = logging.getLogger("tokenflip")

HOST = re.compile(r"[\w.:\[\]-]{1,260}", re.ASCII)
STATUS = {"invalid": 400, "forbidden": 403, "not_found": 404}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # After an upgrade, no page may mix old scripts with new.
}


@dataclass(frozen=True, kw_only=True)
class Routes:
    door: Door
    public_url: str | None
    host_key: str | None

    def app(self) -> web.Application:
        app = web.Application(client_max_size=limits.FRAME_BYTES)
        app.on_response_prepare.append(_add_headers)
        app.add_routes(
            [
                web.get("/", _page("front.html")),
                web.get("/t/{table}", _page("table.html")),
                web.get("/t/{table}/ws", self.websocket),
                web.get("/t/{table}/export", _explained(self.export), allow_head=False),
                web.post("/tables", _explained(self.create_table)),
                web.get(assets.MANIFEST_PATH, _explained(self.manifest)),
                web.get(assets.DOWNLOAD_PATH, _explained(self.download)),
                web.get("/healthz", _explained(self.health)),
                web.get("/metrics", _metrics),
                web.static("/page", assets.PAGE),
                web.route("*", "/{anything:.*}", _explained(_nothing)),
            ]
        )
        return app

    def origin(self, request: web.Request) -> str:
        if not (self.public_url or HOST.fullmatch(request.host)):
            raise Refusal("invalid", "The `Host` header is not a host's name or address.")
        return self.public_url or f"{request.scheme}://{request.host}"

    async def websocket(self, request: web.Request) -> web.StreamResponse:
        table = request.match_info["table"]
        try:
            link = keys.link(self.origin(request), table)
        except Refusal as refusal:
            return _explanation(refusal.code, refusal.message)
        return await self.door.attend(request, table, link)

    async def export(self, request: web.Request) -> web.StreamResponse:
        table = request.match_info["table"]
        room = await self.door.scribe.visit(table)
        if room.campaign.keys.get(keys.fingerprint(_bearer(request))) != DM:
            raise Refusal("forbidden", "An export needs the DM's key, as `Authorization: Bearer KEY`.")
        log.info("The DM of the table %s is exporting it.", table)
        response = web.StreamResponse(headers={"Content-Type": "application/jsonl; charset=utf-8"})
        await response.prepare(request)
        try:
            async for chunk in archive.export(room.store, table, with_keys=False):
                await response.write(chunk)
        except (Refusal, StoreError, ConnectionError):
            # Too late for a status. Hanging up keeps a part from passing for the whole.
            if request.transport:
                request.transport.abort()
        return response

    async def create_table(self, request: web.Request) -> web.Response:
        if not self.host_key:
            raise Refusal("not_found", "This server's host makes its tables with `tokenflip table create`.")
        if not secrets.compare_digest(keys.fingerprint(_bearer(request)), keys.fingerprint(self.host_key)):
            metrics.WRONG_HOST_KEYS.inc()
            raise Refusal("forbidden", "That is not this server's host key. Ask its host.")
        try:
            name = read_json(await request.read(), NewTable).name
        except web.HTTPRequestEntityTooLarge:
            raise Refusal("invalid", f"The limit is {limits.FRAME_BYTES} bytes. Send only a name.") from None
        except (web.RequestPayloadError, ConnectionError):
            raise Refusal("invalid", "The request's body is damaged or cut short. Send it again.") from None
        created = await tables.create(self.door.scribe.store, name, self.origin(request))
        log.info("Created the table %s.", created["table"])
        return web.json_response(created, status=201)

    async def manifest(self, request: web.Request) -> web.Response:
        return web.json_response(assets.manifest(self.origin(request)))

    async def download(self, request: web.Request) -> web.Response:
        return web.Response(body=assets.download(self.origin(request)), content_type="application/zip")

    async def health(self, request: web.Request) -> web.Response:
        await self.door.scribe.store.ping()
        return web.json_response({"status": "ok"})


def _page(name: str) -> Handler:
    async def page(request: web.Request) -> web.FileResponse:
        return web.FileResponse(assets.PAGE / name)

    return page


def _explained(handler: Handler) -> Handler:
    # Not a middleware, whose frames every open websocket would carry.
    async def explained(request: web.Request) -> web.StreamResponse:
        try:
            return await handler(request)
        except Refusal as refusal:
            return _explanation(refusal.code, refusal.message)
        except StoreError as error:
            return _explanation("unavailable", error.message)

    return explained


def _explanation(code: str, message: str) -> web.Response:
    return web.json_response({"code": code, "message": message}, status=STATUS.get(code, 503))


def _bearer(request: web.Request) -> str:
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


async def _nothing(request: web.Request) -> web.Response:
    raise Refusal("not_found", "There is nothing at this address. Check the link.")


async def _metrics(request: web.Request) -> web.Response:
    return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    if not isinstance(response, web.WebSocketResponse):
        response.headers.update(HEADERS)
