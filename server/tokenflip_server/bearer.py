"""The key that an HTTP request carries, as `Authorization: Bearer KEY`."""

import secrets

from aiohttp import web

from . import keys


def bearer(request: web.Request) -> str:
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


def bears(request: web.Request, key: str | None) -> bool:
    return bool(key and secrets.compare_digest(keys.fingerprint(bearer(request)), keys.fingerprint(key)))
