"""Each server process listens on a Redis channel of its own, and the others send it what they append.

To say which tables it wants, a process also subscribes to a channel for each, where nothing is ever sent.
Unlike a stored list, that costs no write and ends with the process. Those are sharded channels only so that
listing the processes need not look through them.
"""

import asyncio
import logging
import secrets
from contextlib import suppress

from msgspec import DecodeError, msgpack
from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.exceptions import NoPermissionError, RedisError

from . import Append, Listener
from .redis_pool import TIMEOUT

log = logging.getLogger("tokenflip")

PING_EVERY = 3
RETRY_AFTER = 0.25
RETRY_DENIED_AFTER = 60.0

# As `append.lua` sends it. Redis's MessagePack has no binary type, so lines are text.
_decode_batch = msgpack.Decoder(list[tuple[str, str, list[str]]]).decode


class Inbox:
    def __init__(self, redis: Redis, *, hearsay: bool) -> None:
        self._redis = redis
        self._hearsay = hearsay  # Lines are sent before any replica has them, so they may yet be lost.
        # Channels, unlike keys, are shared by all of a Redis's databases.
        prefix = f"tokenflip:{redis.connection_pool.connection_kwargs.get('db', 0)}:"
        self.every_channel = prefix + "*"
        self.channel = prefix + secrets.token_hex(6)
        self._watched: set[str] = set()
        self._watched_changed = asyncio.Event()

    def watch(self, table: str, wanted: bool) -> None:
        if wanted != (table in self._watched):
            self._watched ^= {table}
            self._watched_changed.set()

    async def listen(self, listener: Listener) -> None:
        while True:
            try:
                async with self._redis.pubsub() as pubsub, asyncio.TaskGroup() as group:
                    async with asyncio.timeout(TIMEOUT):
                        await pubsub.subscribe(self.channel)
                    group.create_task(self._keep_subscribed(pubsub))
                    await self._receive(pubsub, listener)
            except* NoPermissionError:
                log.warning("Updates between processes will lag: allow the Redis user `&tokenflip:*`.")
                pause = RETRY_DENIED_AFTER
            except* (RedisError, OSError):
                pause = RETRY_AFTER
            await asyncio.sleep(pause)

    async def _keep_subscribed(self, pubsub: PubSub) -> None:
        asked: set[str] = set()
        while True:
            self._watched_changed.clear()
            gone, new, asked = asked - self._watched, self._watched - asked, set(self._watched)
            if gone:
                await pubsub.sunsubscribe(*(f"{self.channel}:{table}" for table in gone))
            if new:
                await pubsub.ssubscribe(*(f"{self.channel}:{table}" for table in new))
            await pubsub.ping()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._watched_changed.wait(), PING_EVERY)

    async def _receive(self, pubsub: PubSub, listener: Listener) -> None:
        while message := await pubsub.get_message(timeout=PING_EVERY + TIMEOUT):
            if message["type"] == "ssubscribe":
                # Anything may have happened while nobody listened.
                listener.recheck(message["channel"].decode().rpartition(":")[2])
            elif message["type"] == "message":
                self._deliver(message["data"], listener)
        raise TimeoutError("Redis stopped answering pings.")

    def _deliver(self, data: bytes, listener: Listener) -> None:
        try:
            batch = _decode_batch(data)
        except DecodeError:  # Deleting or replacing a table sends only its id.
            listener.recheck(data.decode(errors="replace"))
            return
        for table, head, lines in batch:
            if self._hearsay:
                listener.recheck(table)
            else:
                listener.overhear(Append(table, head.encode(), list(map(str.encode, lines))))
