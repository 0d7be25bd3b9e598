"""Where a request came from, and so which address to put in the links that answer it.

A proxy's headers are believed from anyone, as `Host` is: they shape only the answer to whoever sent them.
"""

import re
from dataclasses import dataclass

from aiohttp import web

from tokenflip_rules import Refusal

from .network import is_loopback, phone_origin

HOST = re.compile(r"[\w.:\[\]-]{1,260}", re.ASCII)
PORT = re.compile(r":\d+$")
PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP", "Via")


@dataclass(frozen=True)
class Origins:
    public_url: str | None
    listens_on: str

    def for_asker(self, request: web.Request) -> str:
        """The address by which the asker reached this server, through any proxy."""
        if self.public_url:
            return self.public_url
        host = _forwarded(request, "host") or request.host
        if not HOST.fullmatch(host):
            raise Refusal("invalid", "The `Host` header is not a host's name or address.")
        secure = _forwarded(request, "proto").lower() in ("https", "wss")
        return f"{'https' if secure else 'http'}://{host}"

    def for_others(self, request: web.Request) -> str:
        """The address for links that are handed on. A player's phone has no use for `localhost`."""
        if self.public_url or not is_local(request):
            return self.for_asker(request)
        port = request.get_extra_info("sockname", ("", 0))[1]
        return phone_origin(self.listens_on, port) or self.for_asker(request)


def is_local(request: web.Request) -> bool:
    """Whether the asker is at the server's own computer, and not behind a proxy or tunnel that runs there."""
    return (
        is_loopback(request.remote or "")
        and is_loopback(PORT.sub("", request.host).strip("[]"))
        and not any(header in request.headers for header in PROXY_HEADERS)
    )


def _forwarded(request: web.Request, field: str) -> str:
    """What the proxy nearest the asker saw. Later ones add theirs after a comma."""
    said = request.headers.get(f"X-Forwarded-{field}") or next(iter(request.forwarded), {}).get(field, "")
    return said.partition(",")[0].strip()
