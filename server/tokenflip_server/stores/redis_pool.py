"""From a Redis URL to a connection pool: `redis://`, `rediss://`, `unix://` or `redis+sentinel://`."""

import re
from typing import Any
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from redis.asyncio import ConnectionPool, Sentinel, SentinelConnectionPool
from redis.asyncio.connection import AbstractConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from . import StoreError

TIMEOUT = 5
SENTINEL_PORT = 26379
NOWHERE = "tokenflip:nowhere"  # A channel that nobody hears.
# No retries: a repeated append would find that its own first try had moved the head.
OPTIONS: dict[str, Any] = {"protocol": 2, "socket_connect_timeout": 2, "retry": Retry(NoBackoff(), 0)}

# For each scheme, the path and the query options that it takes. Other options could undo those above.
ACCOUNT = ("db", "username", "password")
TLS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_cert_reqs", "ssl_check_hostname")
SCHEMES = {
    "redis": (r"/?\d*/?", ACCOUNT),
    "rediss": (r"/?\d*/?", ACCOUNT + TLS),
    "unix": (r"/.+", ACCOUNT),
    "redis+sentinel": (r"/[^/]+/?\d*/?", ("sentinel_password",)),
}


def pool_for(url: str) -> ConnectionPool:
    try:
        parts = _checked(url.strip())
        if parts.scheme == "redis+sentinel":
            return _sentinel_pool(parts)
        # The store sets its own deadlines, at less cost than one for each socket operation.
        pool = ConnectionPool.from_url(url.strip(), socket_timeout=None, **OPTIONS)
        pool.make_connection()  # type: ignore[no-untyped-call]  # Checks the options, and connects to nothing.
        return pool
    except (ValueError, RedisError):
        # The error would quote the URL, and so perhaps the password.
        raise StoreError(
            "That is not a Redis URL. Use redis://[:PASSWORD@]HOST[:PORT][/DB], rediss://…, or "
            "redis+sentinel://[:PASSWORD@]HOST:PORT,HOST:PORT/SERVICE[/DB], with the password "
            "percent-encoded."
        ) from None


async def ask(connection: AbstractConnection, *command: object) -> Any:
    await connection.send_command(*command)
    return await connection.read_response()


def _checked(url: str) -> SplitResult:
    parts = urlsplit(url)
    # After a raw "/", "?" or "#" in a password, its start would be taken for the host: dialled, and logged.
    if parts.scheme not in SCHEMES or "#" in url or "@" in parts.path + parts.query:
        raise ValueError
    path, options = SCHEMES[parts.scheme]
    if not re.fullmatch(path, parts.path) or not (parts.hostname or parts.scheme == "unix"):
        raise ValueError
    if any(name not in options for name, _ in parse_qsl(parts.query)):
        raise StoreError(f"A {parts.scheme}:// URL takes only these options: {', '.join(options)}.")
    return parts


def _sentinel_pool(parts: SplitResult) -> ConnectionPool:
    hosts = [urlsplit(f"//{host}") for host in parts.netloc.rpartition("@")[2].split(",")]
    service, _, db = parts.path.strip("/").partition("/")
    sentinels = Sentinel(
        [(host.hostname or "localhost", host.port or SENTINEL_PORT) for host in hosts],
        sentinel_kwargs={
            "password": dict(parse_qsl(parts.query)).get("sentinel_password"),
            "socket_timeout": 1,
            **OPTIONS,
        },
    )
    return SentinelConnectionPool(  # type: ignore[no-untyped-call]
        service,
        sentinels,
        db=int(db or 0),
        username=unquote(parts.username or "") or None,
        password=unquote(parts.password or "") or None,
        socket_timeout=None,
        **OPTIONS,
    )
