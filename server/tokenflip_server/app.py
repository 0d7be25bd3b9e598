"""The HTTP routes."""

from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from tokenflip_rules import Refusal

from . import assets, keys, limits, pages
from .bearer import bearer, bears
from .downloads import Downloads
from .gateway import Gateway
from .http_errors import explained, explanation
from .new_tables import NewTables
from .origins import Origins, is_local

HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": pages.POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


@dataclass(frozen=True)
class Routes:
    gateway: Gateway
    _: KW_ONLY
    public_url: str | None
    host_key: str | None
    host: str
    files: dict[str, pages.File] = field(default_factory=pages.read_bundle)

    def app(self) -> web.Application:
        downloads = Downloads(self.gateway)
        new_tables = NewTables(self.gateway.scribe.store, self.origins, self.host_key)
        app = web.Application(client_max_size=limits.FRAME_BYTES)
        app.on_response_prepare.append(_add_headers)
        app.add_routes(
            [
                web.get("/", self.page("front.html")),
                web.get("/t/{table}", self.page("table.html")),
                web.get("/t/{table}/", self.page("table.html")),
                web.get("/t/{table}/ws", self.websocket),
                web.get("/t/{table}/export", self.download(downloads.export), allow_head=False),
                web.get(
                    "/t/{table}/ledger.{form:csv|jsonl}", self.download(downloads.ledger), allow_head=False
                ),
                web.get("/address", explained(self.address)),
                web.get("/tables", explained(new_tables.ways)),
                web.post("/tables", explained(new_tables.create)),
                web.get(assets.MANIFEST_PATH, explained(self.manifest)),
                web.get(assets.DOWNLOAD_PATH, explained(self.module)),
                web.get("/healthz", explained(self.health)),
                web.get("/metrics", self.metrics),
                web.get("/page/{name}", self.file),
                web.route("*", "/{anything:.*}", self.nothing),
            ]
        )
        return app

    @cached_property
    def origins(self) -> Origins:
        return Origins(self.public_url, self.host)

    def page(self, name: str) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            return self.files[name].response(request)

        return handle

    def download(self, handler: Handler) -> Handler:
        """An address bar cannot send a key, so a person who tries is shown what to press."""

        async def handle(request: web.Request) -> web.StreamResponse:
            if pages.wants_a_page(request) and not bearer(request):
                return self.files["backup.html"].response(request, 403)
            return await handler(request)

        return explained(handle)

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
        return await self.gateway.serve(request, table, link)

    async def address(self, request: web.Request) -> web.Response:
        return web.json_response({"origin": self.origins.for_others(request)})

    async def manifest(self, request: web.Request) -> web.Response:
        return web.json_response(assets.manifest(self.origins.for_asker(request)))

    async def module(self, request: web.Request) -> web.Response:
        zipped = assets.download(self.origins.for_asker(request))
        return web.Response(body=zipped, content_type="application/zip")

    async def health(self, request: web.Request) -> web.Response:
        """A proxy asks only about reading: a server whose store is full still shows tables, and says why."""
        store = self.gateway.scribe.store
        await (store.note("health") if request.query.get("only") == "reading" else store.probe())
        return web.json_response({"status": "ok"})

    async def metrics(self, request: web.Request) -> web.Response:
        if not (is_local(request) or bears(request, self.host_key)):
            return await self.nothing(request)
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    if not isinstance(response, web.WebSocketResponse):
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
