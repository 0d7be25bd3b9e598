"""The HTTP routes."""

import logging
import secrets
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from tokenflip_rules import DM, Refusal
from tokenflip_rules.referee import NewTable

from . import archive, assets, keys, limits, metrics, pages, tables
from .door import Door
from .frames import read_json
from .http_errors import explained, explanation
from .invocation import table_command
from .origins import Origins, is_local
from .stores import StoreError

log = logging.getLogger("tokenflip")

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


@dataclass(frozen=True, kw_only=True)
class Routes:
    door: Door
    public_url: str | None
    host_key: str | None
    host: str
    files: dict[str, pages.File] = field(default_factory=pages.read_bundle)

    def app(self) -> web.Application:
        app = web.Application(client_max_size=limits.FRAME_BYTES)
        app.on_response_prepare.append(_add_headers)
        app.add_routes(
            [
                web.get("/", self.page("front.html")),
                web.get("/t/{table}", self.page("table.html")),
                web.get("/t/{table}/", self.page("table.html")),
                web.get("/t/{table}/ws", self.websocket),
                web.get("/t/{table}/export", explained(self.export), allow_head=False),
                web.get("/address", explained(self.address)),
                web.get("/tables", explained(self.ways_to_a_table)),
                web.post("/tables", explained(self.create_table)),
                web.get(assets.MANIFEST_PATH, explained(self.manifest)),
                web.get(assets.DOWNLOAD_PATH, explained(self.module)),
                web.get("/healthz", explained(self.health)),
                web.get("/metrics", _metrics),
                web.get("/page/{name}", self.file),
                web.route("*", "/{anything:.*}", self.nothing),
            ]
        )
        return app

    @property
    def origins(self) -> Origins:
        return Origins(self.public_url, self.host)

    def page(self, name: str) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            return self.files[name].response(request)

        return handle

    async def file(self, request: web.Request) -> web.Response:
        file = self.files.get(request.match_info["name"])
        return file.response(request) if file else await self.nothing(request)

    async def nothing(self, request: web.Request) -> web.Response:
        if pages.wants_a_page(request):
            return self.files["not-found.html"].response(request, 404)
        return explanation("not_found", "There is nothing at this address. Check the link.")

    async def websocket(self, request: web.Request) -> web.StreamResponse:
        table = request.match_info["table"]
        try:
            link = keys.link(self.origins.for_others(request), table)
        except Refusal as refusal:
            return explanation(refusal.code, refusal.message)
        return await self.door.attend(request, table, link)

    async def export(self, request: web.Request) -> web.StreamResponse:
        if pages.wants_a_page(request) and not _bearer(request):
            return self.files["backup.html"].response(request, 403)
        table = request.match_info["table"]
        room = await self.door.scribe.visit(table)
        if room.campaign.keys.get(keys.fingerprint(_bearer(request))) != DM:
            raise Refusal("forbidden", "An export needs the DM's key, as `Authorization: Bearer KEY`.")
        log.info("The DM of the table %s is exporting it.", table)
        return await _stream(request, "application/jsonl", archive.export(room.store, table, with_keys=False))

    async def address(self, request: web.Request) -> web.Response:
        return web.json_response({"origin": self.origins.for_others(request)})

    async def ways_to_a_table(self, request: web.Request) -> web.Response:
        """For the front page. The commands name the server's folders, so only its own computer is told them."""
        ways: dict[str, object] = {"by_host_key": bool(self.host_key)}
        if is_local(request):
            store = self.door.scribe.store
            existing = await store.tables()
            ways["commands"] = {
                "create": table_command(store, "create", "Another table"),
                "list": table_command(store, "list"),
                "rotate": table_command(store, "rotate", existing[0] if len(existing) == 1 else "TABLE"),
            }
        return web.json_response(ways)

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
        created = await tables.create(self.door.scribe.store, name, self.origins.for_asker(request))
        log.info("Created the table %s.", created["table"])
        return web.json_response(created, status=201)

    async def manifest(self, request: web.Request) -> web.Response:
        return web.json_response(assets.manifest(self.origins.for_asker(request)))

    async def module(self, request: web.Request) -> web.Response:
        return web.Response(
            body=assets.download(self.origins.for_asker(request)), content_type="application/zip"
        )

    async def health(self, request: web.Request) -> web.Response:
        await self.door.scribe.store.probe()
        return web.json_response({"status": "ok"})


async def _stream(
    request: web.Request, content_type: str, chunks: AsyncIterator[bytes]
) -> web.StreamResponse:
    response = web.StreamResponse(headers={"Content-Type": f"{content_type}; charset=utf-8"})
    await response.prepare(request)
    try:
        async for chunk in chunks:
            await response.write(chunk)
    except (Refusal, StoreError, ConnectionError):
        # Too late for a status. Hanging up keeps a part from passing for the whole.
        if request.transport:
            request.transport.abort()
    return response


def _bearer(request: web.Request) -> str:
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


async def _metrics(request: web.Request) -> web.Response:
    return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    if not isinstance(response, web.WebSocketResponse):
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
