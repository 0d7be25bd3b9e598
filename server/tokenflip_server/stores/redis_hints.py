"""Hints from other server processes, over one Redis channel for each table in memory."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress

from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.exceptions import NoPermissionError, RedisError

from .redis_pool import TIMEOUT

log = logging.getLogger("tokenflip")

PING_EVERY = 3
RETRY_AFTER = 0.25
RETRY_DENIED_AFTER = 60


class Hints:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        # Channels, unlike keys, are shared by all of a Redis's databases.
        self.prefix = f"tokenflip:{redis.connection_pool.connection_kwargs.get('db', 0)}:"
        self.signature = secrets.token_hex(4).encode()
        self.subscribed: set[str] = set()
        self._wanted: set[str] = set()
        self._wants_changed = asyncio.Event()

    def watch(self, table: str) -> None:
        if table not in self._wanted:
            self._wanted.add(table)
            self._wants_changed.set()

    def unwatch(self, table: str) -> None:
        if table in self._wanted:
            self._wanted.remove(table)
            self._wants_changed.set()

    async def listen(self, hint: Callable[[str], None]) -> None:
        while True:
            try:
                async with self._redis.pubsub() as pubsub, asyncio.TaskGroup() as group:
                    async with asyncio.timeout(TIMEOUT):
                        await pubsub.subscribe(self.prefix)  # Keeps it listening with no table in memory.
                    group.create_task(self._subscribe(pubsub))
                    group.create_task(self._receive(pubsub, hint))
            except* NoPermissionError:
                log.warning("Updates between processes will lag: allow the Redis user `&tokenflip:*`.")
                pause = RETRY_DENIED_AFTER
            except* (RedisError, OSError):
                pause = RETRY_AFTER
            self.subscribed.clear()
            await asyncio.sleep(pause)

    async def _subscribe(self, pubsub: PubSub) -> None:
        asked: set[str] = set()
        while True:
            self._wants_changed.clear()
            gone, new, asked = asked - self._wanted, self._wanted - asked, set(self._wanted)
            if gone:
                self.subscribed -= gone
                await pubsub.unsubscribe(*(self.prefix + table for table in gone))
            if new:
                await pubsub.subscribe(*(self.prefix + table for table in new))
            await pubsub.ping()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wants_changed.wait(), PING_EVERY)

    async def _receive(self, pubsub: PubSub, hint: Callable[[str], None]) -> None:
        while message := await pubsub.get_message(timeout=PING_EVERY + TIMEOUT):
            if message["type"] in ("subscribe", "message") and message["data"] != self.signature:
                table = message["channel"].decode().removeprefix(self.prefix)
                if table in self._wanted:
                    # A new subscription is a hint too: anything may have happened before it.
                    self.subscribed.add(table)
                    hint(table)
        raise TimeoutError("Redis stopped answering pings.")
