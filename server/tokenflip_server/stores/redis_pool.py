"""From a Redis URL to a connection pool: `redis://`, `rediss://`, `unix://` or `redis+sentinel://`."""

from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from redis.asyncio import ConnectionPool, Sentinel, SentinelConnectionPool
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from . import StoreError

TIMEOUT = 5
SENTINEL_PORT = 26379
# No retries: a repeated append would find that its own first try had moved the head.
OPTIONS: dict[str, Any] = {"protocol": 2, "socket_connect_timeout": 2, "retry": Retry(NoBackoff(), 0)}


def pool_for(url: str) -> ConnectionPool:
    url = url.strip()
    try:
        if url.startswith("redis+sentinel://"):
            return _sentinel_pool(url)
        # The store sets its own deadlines, at less cost than one for each socket operation.
        return ConnectionPool.from_url(url, socket_timeout=None, **OPTIONS)
    except ValueError:
        # The error would quote the URL, and so perhaps the password.
        raise StoreError(
            "That is not a Redis URL. Use redis://[:PASSWORD@]HOST[:PORT][/DB], rediss://…, or "
            "redis+sentinel://[:PASSWORD@]HOST:PORT,HOST:PORT/SERVICE[/DB], with the password "
            "percent-encoded."
        ) from None


def _sentinel_pool(url: str) -> ConnectionPool:
    parts = urlsplit(url)
    hosts = [urlsplit(f"//{host}") for host in parts.netloc.rpartition("@")[2].split(",")]
    service, _, db = parts.path.strip("/").partition("/")
    if not service:
        raise ValueError(url)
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
