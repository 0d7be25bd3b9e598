"""Each server process listens on a Redis channel of its own, and the others send it what they append."""

import asyncio
import logging
import secrets

from msgspec import DecodeError, msgpack
from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.exceptions import NoPermissionError, RedisError

from . import Append, Listener
from .redis_pool import TIMEOUT

log = logging.getLogger("tokenflip")

QUIET_SECONDS = 3
RETRY_AFTER = 0.25
RETRY_DENIED_AFTER = 60

# As `append.lua` takes it and passes it on. Redis's MessagePack has no binary type, so lines are text.
Batch = list[tuple[str, str, list[str], bool]]
_decode_batch = msgpack.Decoder(Batch).decode


class Inbox:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        # Channels, unlike keys, are shared by all of a Redis's databases.
        prefix = f"tokenflip:{redis.connection_pool.connection_kwargs.get('db', 0)}:"
        self.every_channel = prefix + "*"
        self.channel = prefix + secrets.token_hex(6)

    async def listen(self, listener: Listener) -> None:
        while True:
            try:
                async with self._redis.pubsub() as pubsub:
                    async with asyncio.timeout(TIMEOUT):
                        await pubsub.subscribe(self.channel)
                    await _receive(pubsub, listener)
            except NoPermissionError:
                log.warning("Updates between processes will lag: allow the Redis user `&tokenflip:*`.")
                await asyncio.sleep(RETRY_DENIED_AFTER)
            except (RedisError, OSError):
                await asyncio.sleep(RETRY_AFTER)


async def _receive(pubsub: PubSub, listener: Listener) -> None:
    """Returns when Redis has left a ping unanswered."""
    pinged = False
    while (message := await pubsub.get_message(timeout=QUIET_SECONDS)) or not pinged:
        if pinged := message is None:
            await pubsub.ping()
        elif message["type"] == "subscribe":
            listener.recheck()  # Anything may have happened while nobody listened.
        elif message["type"] == "message":
            _deliver(message["data"], listener)


def _deliver(data: bytes, listener: Listener) -> None:
    results, _, payload = data.partition(b" ")
    try:
        batch = _decode_batch(payload)
    except DecodeError:  # A deletion sends no batch.
        listener.recheck()
        return
    for result, (table, head, lines, _) in zip(results, batch, strict=False):
        if result == ord("+"):
            listener.overhear(Append(table, head.encode(), list(map(str.encode, lines))))
