"""How a refusal is told over HTTP: as `{"code", "message"}`, under the nearest status."""

from aiohttp import web
from aiohttp.typedefs import Handler

from tokenflip_rules import Refusal

from .stores import StoreError

STATUS = {"invalid": 400, "forbidden": 403, "not_found": 404, "rate_limited": 429}


def explained(handler: Handler) -> Handler:
    # Not a middleware, whose frames every open websocket would carry.
    async def handle(request: web.Request) -> web.StreamResponse:
        try:
            return await handler(request)
        except Refusal as refusal:
            return explanation(refusal.code, refusal.message)
        except StoreError as error:
            return explanation("unavailable", error.message)

    return handle


def explanation(code: str, message: str) -> web.Response:
    return web.json_response({"code": code, "message": message}, status=STATUS.get(code, 503))
