"""The hosted store: a Redis list and a snapshot for each table, shared by any number of processes."""

import asyncio
import secrets
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from hashlib import sha1
from importlib.resources import files
from typing import Any

from hiredis import pack_command
from msgspec import msgpack
from redis.asyncio import Redis
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import AuthenticationError, NoScriptError, RedisError, ResponseError

from . import Append, Listener, Store, StoreError, Uncertain
from .deadline import Deadline
from .redis_inbox import Batch, Inbox
from .redis_pool import TIMEOUT, pool_for

READERS = 8
STAGING_SECONDS = 3600
TABLES = "tokenflip:tables"
DURABLE = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
FAULTS = (RedisError, OSError)

APPEND = (files(__package__) / "append.lua").read_bytes()
APPEND_SHA = sha1(APPEND, usedforsecurity=False).hexdigest()

STAGE = "redis.call('RPUSH', KEYS[1], unpack(ARGV, 2)) redis.call('EXPIRE', KEYS[1], ARGV[1])"
REVEAL = """
local staged, ledger, snapshot, tables = unpack(KEYS)
if redis.call('LLEN', staged) ~= tonumber(ARGV[3]) then return redis.error_reply('staged lines were lost') end
if redis.call('EXISTS', ledger) == 1 then return 0 end
redis.call('SET', snapshot, ARGV[2])
redis.call('RENAME', staged, ledger)
redis.call('PERSIST', ledger)
redis.call('SADD', tables, ARGV[1])
return 1
"""
DELETE = """
redis.call('UNLINK', KEYS[1], KEYS[2])
for _, channel in ipairs(redis.pcall('PUBSUB', 'CHANNELS', ARGV[2])) do
  redis.pcall('PUBLISH', channel, ARGV[1])
end
return redis.call('SREM', KEYS[3], ARGV[1])
"""


class RedisStore(Store):
    name = "Redis"

    def __init__(self, url: str) -> None:
        self._pool = pool_for(url)
        self.flags = [] if "@" in url or "password" in url else ["--redis", url.strip()]
        self._redis = Redis.from_pool(self._pool)
        self._inbox = Inbox(self._redis)
        self._readers = asyncio.Semaphore(READERS)
        # Appends keep a connection to themselves: loads never delay them, and a failure to connect
        # (nothing was sent) can be told from a failure to answer.
        self._writer: AbstractConnection = self._pool.make_connection()  # type: ignore[no-untyped-call]
        self._write_deadline = Deadline(TIMEOUT)

    async def append(self, batch: Sequence[Append]) -> Sequence[bool | StoreError]:
        due = {_snapshot(a.table): a.snapshot for a in batch if a.snapshot}
        keys = [_ledger(a.table) for a in batch] + list(due)
        payload: Batch = [
            (a.table, a.head.decode(), [*map(bytes.decode, a.lines)], bool(a.snapshot)) for a in batch
        ]
        channels = (self._inbox.every_channel, self._inbox.channel)
        results = await self._write(len(keys), *keys, msgpack.encode(payload), *channels, *due.values())
        if bytes in map(type, results):
            await self._writer.disconnect(nowait=True)  # After a failover, this may be a replica.
        return [_failure(ResponseError(r.decode())) if type(r) is bytes else r == 1 for r in results]

    async def _write(self, *arguments: str | bytes | int) -> Any:
        writer, sent = self._writer, False
        try:
            with self._write_deadline:
                await self._connect_writer()
                sent = True
                try:
                    # Packed in C. redis-py's own packing goes through Python for each key.
                    await writer.send_packed_command(pack_command(("EVALSHA", APPEND_SHA, *arguments)))  # type: ignore[arg-type]
                    return await writer.read_response()
                except NoScriptError:
                    await writer.send_command("EVAL", APPEND, *arguments)
                    return await writer.read_response()
        except FAULTS as error:
            await writer.disconnect(nowait=True)
            if sent and not isinstance(error, ResponseError):
                raise Uncertain("The server lost Redis during a write.", repr(error)) from error
            raise _failure(error) from error

    async def _connect_writer(self) -> None:
        try:
            # Between calls there is nothing to read, unless Redis has hung up.
            if self._writer.is_connected and not await self._writer.can_read():
                return
        except FAULTS:
            pass
        await self._writer.disconnect(nowait=True)
        await self._writer.connect()  # type: ignore[no-untyped-call]

    async def read(self, table: str, first: int, last: int) -> list[bytes]:
        lines: list[bytes] = await self._call("LRANGE", _ledger(table), first - 1, last - 1) if last else []
        return lines

    async def snapshot(self, table: str) -> bytes | None:
        snapshot: bytes | None = await self._call("GET", _snapshot(table))
        return snapshot

    async def create(self, table: str, pages: Iterable[list[bytes]], snapshot: Callable[[], bytes]) -> bool:
        staged, length = f"tokenflip:staged:{secrets.token_hex(8)}", 0
        try:
            for page in pages:
                await self._call("EVAL", STAGE, 1, staged, STAGING_SECONDS, *page)
                length += len(page)
            keys = (staged, _ledger(table), _snapshot(table), TABLES)
            return bool(await self._call("EVAL", REVEAL, len(keys), *keys, table, snapshot(), length))
        finally:
            with suppress(StoreError):  # It expires anyway.
                await self._call("UNLINK", staged)

    async def delete(self, table: str) -> bool:
        keys = (_ledger(table), _snapshot(table), TABLES)
        return bool(await self._call("EVAL", DELETE, len(keys), *keys, table, self._inbox.every_channel))

    async def tables(self) -> list[str]:
        return sorted(table.decode() for table in await self._call("SMEMBERS", TABLES))

    async def ping(self) -> None:
        await self._call("PING")

    async def warnings(self) -> list[str]:
        try:
            found = await self._call("CONFIG GET", *DURABLE)
        except StoreError:
            wanted = ", ".join(f"`{name} {value}`" for name, value in DURABLE.items())
            return [f"Redis does not show its settings. To lose nothing it needs {wanted}."]
        return [
            f"Redis has `{name} {found.get(name)}` and can lose acknowledged commands. Set `{name} {value}`."
            for name, value in DURABLE.items()
            if found.get(name) != value
        ]

    async def listen(self, listener: Listener) -> None:
        await self._inbox.listen(listener)

    def watch(self, table: str, wanted: bool) -> None:
        self._inbox.watch(table, wanted)

    async def close(self) -> None:
        await self._writer.disconnect(nowait=True)
        await self._redis.aclose()

    async def _call(self, *command: object) -> Any:
        try:
            async with asyncio.timeout(TIMEOUT), self._readers:
                return await self._redis.execute_command(*command)  # type: ignore[no-untyped-call]
        except FAULTS as error:
            raise _failure(error) from error


def _ledger(table: str) -> str:
    return f"tokenflip:table:{table}:ledger"


def _snapshot(table: str) -> str:
    return f"tokenflip:table:{table}:snapshot"


def _failure(error: Exception) -> StoreError:
    if isinstance(error, AuthenticationError):
        return StoreError("Redis does not accept the server's password.")
    if isinstance(error, ResponseError):
        return StoreError("Redis refused the server's request.", error)
    return StoreError("The server cannot reach Redis.", str(error) or f"no answer in {TIMEOUT} s")
