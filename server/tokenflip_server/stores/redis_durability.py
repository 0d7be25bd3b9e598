"""Whether a Redis can lose a write that it has answered, by its settings or else by how it behaves."""

import random
import secrets
import shlex
from time import perf_counter
from typing import Any

from redis.asyncio import Redis, SSLConnection, UnixDomainSocketConnection
from redis.exceptions import OutOfMemoryError, ReadOnlyError, ResponseError

from .redis_pool import NOWHERE

DURABLE = {
    "appendonly": "yes",
    "appendfsync": "always",
    "no-appendfsync-on-rewrite": "no",
    "maxmemory-policy": "noeviction",
}
TRIALS = 200
SYNC_SECONDS = 40e-6  # Longer than writing to a file takes, and shorter than syncing one.
WINNERS = 15  # Publishes that must beat every write. Noise alone manages that once in 2**15 races.


async def dangers(redis: Redis) -> str | None:
    """What is wrong, and the commands that mend it."""
    connection = await redis.connection_pool.get_connection()  # type: ignore[no-untyped-call]
    cli = _redis_cli(connection)
    await redis.connection_pool.release(connection)
    try:
        found = await redis.config_get(*DURABLE)
    except ResponseError:
        found = {}
    if found.keys() != DURABLE.keys():
        try:
            found = await _observed(redis) | found
        except (OutOfMemoryError, ReadOnlyError) as error:
            return f"Redis takes no writes now ({error}), so there is no seeing whether it can lose them.\n"
        except ResponseError as error:
            user = connection.username or "default"
            return (
                f"Redis does not show whether it can lose writes ({error}). Let Tokenflip's user look:\n\n"
                f"  {cli} {shlex.join(['ACL', 'SETUSER', user, '+info', '&tokenflip:*'])}\n"
            )
    if str(found["maxmemory-policy"]).startswith("volatile-"):  # It spares keys that never expire.
        del found["maxmemory-policy"]
    wrong = {name: value for name, value in DURABLE.items() if found.get(name, value) != value}
    if not wrong:
        return None
    has = ", ".join(f"`{name} {found[name]}`" for name in wrong)
    mends = "".join(f"  {cli} CONFIG SET {name} {value}\n" for name, value in wrong.items())
    return (
        f"Redis can lose tables or commands: it has {has}. Mend it:\n\n{mends}  {cli} CONFIG REWRITE\n\n"
        "If it is a managed Redis, or has no configuration file, set those wherever its settings come from.\n"
    )


def _redis_cli(connection: Any) -> str:
    """The start of a command for the Redis that this connection reaches."""
    if isinstance(connection, UnixDomainSocketConnection):
        where = ["-s", connection.path]
    else:
        where = ["-h", connection.host, "-p", str(connection.port)]
    where += ["--tls"] * isinstance(connection, SSLConnection) + ["--askpass"] * bool(connection.password)
    return shlex.join(["redis-cli", *where])


async def _observed(redis: Redis) -> dict[str, str]:
    info = await redis.info()
    logs = bool(info.get("aof_enabled"))
    found = {
        "appendonly": "yes" if logs else "no",
        "maxmemory-policy": info.get("maxmemory_policy", "unknown"),
    }
    if info.get("role") != "slave":  # A replica takes no writes to time.
        found["appendfsync"] = (
            "always" if logs and await _waits_for_its_disk(redis) else "everysec (it seems)"
        )
    return found


async def _waits_for_its_disk(redis: Redis) -> bool:
    """Only CONFIG shows `appendfsync`. So race writes against PUBLISH, which is replicated, not logged."""
    key = f"tokenflip:probe:{secrets.token_hex(8)}"
    writes: list[float] = []
    publishes: list[float] = []
    # Shuffled, since other work can fall in step with calls that take turns.
    for times in random.sample([writes, publishes] * TRIALS, 2 * TRIALS):
        began = perf_counter()
        await (redis.set(key, "", ex=1) if times is writes else redis.publish(NOWHERE, ""))
        times.append(perf_counter() - began)
    return shows_a_sync(writes, publishes)


def shows_a_sync(writes: list[float], publishes: list[float]) -> bool:
    """Only the quickest calls count: other work can slow most of either kind, but speeds up none."""
    return sorted(publishes)[WINNERS - 1] + SYNC_SECONDS < min(writes)
