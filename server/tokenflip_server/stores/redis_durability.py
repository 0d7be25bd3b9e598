"""Whether a Redis can lose a write that it has answered, by its settings or else by how it behaves."""

import secrets
from time import perf_counter

from redis.asyncio import Redis
from redis.exceptions import ResponseError

from .redis_pool import NOWHERE

DURABLE = {
    "appendonly": "yes",
    "appendfsync": "always",
    "no-appendfsync-on-rewrite": "no",
    "maxmemory-policy": "noeviction",
}
TRIALS = 200
SYNC_SECONDS = 40e-6  # Longer than writing to a file takes, and shorter than syncing one.
SLOWER_SHARE = 0.65  # Noise alone gives a half.


async def dangers(redis: Redis) -> str | None:
    """What is wrong, and the commands that mend it."""
    try:
        found = await redis.config_get(*DURABLE)
    except ResponseError:
        found = {}
    if found.keys() != DURABLE.keys():
        try:
            found = await _observed(redis) | found
        except ResponseError:
            return (
                "Redis does not show whether it can lose writes. Let Tokenflip's user look:\n\n"
                "  redis-cli ACL SETUSER USER +info '&tokenflip:*'"
            )
    if str(found["maxmemory-policy"]).startswith("volatile-"):  # It spares keys that never expire.
        del found["maxmemory-policy"]
    wrong = {name: value for name, value in DURABLE.items() if found.get(name, value) != value}
    if not wrong:
        return None
    has = ", ".join(f"`{name} {found[name]}`" for name in wrong)
    mends = "".join(f"  redis-cli CONFIG SET {name} {value}\n" for name, value in wrong.items())
    return (
        f"This Redis can lose tables or commands: it has {has}. Mend it:\n\n"
        f"{mends}  redis-cli CONFIG REWRITE\n\n"
        "If Redis was started without a configuration file, or is a managed one, "
        "put those settings wherever it gets them from."
    )


async def _observed(redis: Redis) -> dict[str, str]:
    info = await redis.info()
    logs = bool(info.get("aof_enabled"))
    return {
        "appendonly": "yes" if logs else "no",
        "appendfsync": "always" if logs and await _waits_for_its_disk(redis) else "everysec (it seems)",
        "maxmemory-policy": info.get("maxmemory_policy", "unknown"),
    }


async def _waits_for_its_disk(redis: Redis) -> bool:
    """Only CONFIG shows `appendfsync`. So race a write against PUBLISH, which is replicated, not logged."""
    key, slower = f"tokenflip:probe:{secrets.token_hex(8)}", 0
    for _ in range(TRIALS):
        began = perf_counter()
        await redis.set(key, "", ex=1)
        between = perf_counter()
        await redis.publish(NOWHERE, "")
        slower += (between - began) - (perf_counter() - between) > SYNC_SECONDS
    return slower > TRIALS * SLOWER_SHARE
