"""The hosted store: a Redis list and a snapshot for each table, shared by any number of processes."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from hashlib import sha1
from importlib.resources import files
from typing import Any

from hiredis import pack_command
from msgspec import msgpack
from redis.asyncio import Redis, SentinelConnectionPool
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import AuthenticationError, NoScriptError, OutOfMemoryError, RedisError, ResponseError

from . import PROBE_BYTES, Append, Listener, Reveal, Store, StoreError, Uncertain
from .redis_durability import dangers
from .redis_inbox import Inbox
from .redis_pool import TIMEOUT, ask, pool_for
from .redis_replicas import Replicas, Unconfirmed

READERS = 8
PIECE_BYTES = 256 * 1024  # Redis does one thing at a time, so every table waits for each write.
JUDGING_SECONDS = 60
STAGING_SECONDS = 3600
FAULTS = (RedisError, OSError)

APPEND = (files(__package__) / "append.lua").read_text()
STAGE = "redis.call('RPUSH', KEYS[1], unpack(ARGV, 2)) redis.call('EXPIRE', KEYS[1], ARGV[1])"
STAGE_PIECE = "redis.call('APPEND', KEYS[1], ARGV[2]) redis.call('EXPIRE', KEYS[1], ARGV[1])"
KEEP_SNAPSHOT = """
local ledger, snapshot, staged = unpack(KEYS)
if redis.call('EXISTS', ledger) == 0 then return end
redis.call('UNLINK', snapshot)
redis.call('RENAME', staged, snapshot)
redis.call('PERSIST', snapshot)
"""
TELL_EVERYONE = """
for _, channel in ipairs(redis.pcall('PUBSUB', 'CHANNELS', ARGV[2])) do
  redis.pcall('PUBLISH', channel, ARGV[1])
end
"""
# Redis does not take back a script's writes, so the one that can fail for want of memory comes first.
REVEAL = f"""
local ledger, snapshot, staged = unpack(KEYS)
if redis.call('LLEN', staged) ~= tonumber(ARGV[4]) then return redis.error_reply('staged lines were lost') end
if redis.call('EXISTS', ledger) > tonumber(ARGV[5]) then return 0 end
local head, last = ARGV[6], redis.pcall('LINDEX', ledger, -1)
if string.sub(type(last) == 'string' and last or '', 1, #head) ~= head then return 0 end
redis.call('SET', snapshot, ARGV[3])
if #ARGV > 6 then redis.call('RPUSH', staged, unpack(ARGV, 7)) end
if redis.call('UNLINK', ledger) == 1 then {TELL_EVERYONE} end
redis.call('RENAME', staged, ledger)
redis.call('PERSIST', ledger)
return 1
"""
DELETE = f"local gone = redis.call('UNLINK', KEYS[1], KEYS[2]) {TELL_EVERYONE} return gone"
# What an append does, on keys that a cluster would keep apart.
PROBE = """
redis.call('RPUSH', KEYS[1], '') redis.call('LINDEX', KEYS[1], -1) redis.call('SET', KEYS[2], '')
redis.call('UNLINK', KEYS[1], KEYS[2])
"""
APPEND_SHA, PROBE_SHA = (sha1(lua.encode(), usedforsecurity=False).hexdigest() for lua in (APPEND, PROBE))


class RedisStore(Store):
    name = "Redis"

    def __init__(self, url: str, *, trusted: bool = False) -> None:
        self._pool = pool_for(url)
        self.flags = [] if "@" in url or "password" in url else ["--redis", url.strip()]
        self.flags += ["--trust-redis"] * trusted
        self._trusted = trusted
        self._redis = Redis.from_pool(self._pool)
        self._replicas = Replicas(self._pool) if isinstance(self._pool, SentinelConnectionPool) else None
        self._inbox = Inbox(self._redis, hearsay=bool(self._replicas))
        self._readers = asyncio.Semaphore(READERS)
        # Appends keep a connection to themselves: loads never delay them, and a failure to connect
        # (nothing was sent) can be told from a failure to answer.
        self._writer: AbstractConnection = self._pool.make_connection()  # type: ignore[no-untyped-call]

    async def append(self, batch: Sequence[Append]) -> Sequence[bool | StoreError]:
        keys: list[str] = []
        outline: list[object] = []
        texts: list[bytes] = []
        for append in batch:
            keys.append(_ledger(append.table))
            outline += (append.table, append.head.decode(), len(append.lines), bool(append.snapshot))
            texts += append.lines
            if append.snapshot:
                keys.append(_snapshot(append.table))
                texts.append(append.snapshot)
        channels = (self._inbox.every_channel, self._inbox.channel)
        results = await self._write(len(keys), *keys, *channels, msgpack.encode(outline), *texts)
        if bytes in map(type, results):
            await self._writer.disconnect(nowait=True)  # After a failover, this may be a replica.
        return [_failure(ResponseError(r.decode())) if type(r) is bytes else r == 1 for r in results]

    async def _write(self, *arguments: str | bytes | int) -> Any:
        writer, replicas, sent = self._writer, self._replicas, False
        try:
            async with asyncio.timeout(TIMEOUT):
                await self._connect_writer()
                needed = replicas and await replicas.expect(writer)
                sent = True
                try:
                    # Packed in C. redis-py's own packing goes through Python for each key.
                    await writer.send_packed_command(pack_command(("EVALSHA", APPEND_SHA, *arguments)))  # type: ignore[arg-type]
                    results = await writer.read_response()
                except NoScriptError:
                    results = await ask(writer, "EVAL", APPEND, *arguments)
                if replicas and needed:
                    await replicas.confirm(writer, needed)
                return results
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
        return await self._text(_snapshot(table))

    async def keep_snapshot(self, table: str, snapshot: bytes) -> None:
        async with self._staging_key() as staged:
            for start in range(0, len(snapshot) or 1, PIECE_BYTES):
                piece = snapshot[start : start + PIECE_BYTES]
                await self._call("EVAL", STAGE_PIECE, 1, staged, STAGING_SECONDS, piece)
            await self._call("EVAL", KEEP_SNAPSHOT, 3, _ledger(table), _snapshot(table), staged)

    @asynccontextmanager
    async def _staged(self, pages: Iterable[list[bytes]]) -> AsyncIterator[Reveal]:
        length = 0
        async with self._staging_key() as staged:
            for page in pages:
                await self._call("EVAL", STAGE, 1, staged, STAGING_SECONDS, *page)
                length += len(page)
            yield partial(self._reveal, staged, length)

    async def _reveal(self, staged: str, length: int, last: Append, replace: bool) -> bool:
        keys = (_ledger(last.table), _snapshot(last.table), staged)
        arguments = (last.table, self._inbox.every_channel, last.snapshot, length, int(replace), last.head)
        return bool(await self._call("EVAL", REVEAL, len(keys), *keys, *arguments, *last.lines))

    @asynccontextmanager
    async def _staging_key(self) -> AsyncIterator[str]:
        """A key to build something under, out of sight."""
        staged = f"tokenflip:staged:{secrets.token_hex(8)}"
        try:
            yield staged
        finally:
            with suppress(StoreError):  # It expires anyway.
                await self._call("UNLINK", staged)

    async def delete(self, table: str) -> bool:
        keys = (_ledger(table), _snapshot(table))
        return bool(await self._call("EVAL", DELETE, len(keys), *keys, table, self._inbox.every_channel))

    async def tables(self) -> list[str]:
        found: set[str] = set()
        cursor = b"0"
        while True:
            cursor, keys = await self._call("SCAN", cursor, "MATCH", _ledger("*"), "COUNT", 1000)
            found.update(key.decode().split(":")[2] for key in keys)
            if cursor == b"0":
                return sorted(found)

    async def note(self, name: str) -> bytes | None:
        return await self._text(_note(name))

    async def keep_note(self, name: str, value: bytes) -> None:
        await self._call("SET", _note(name), value)

    async def dangers(self) -> str | None:
        if self._trusted:
            return None
        try:
            async with asyncio.timeout(JUDGING_SECONDS):
                found = [await dangers(self._redis)]
                for replica in await self._replicas.clients() if self._replicas else ():
                    with suppress(*FAULTS):  # One that is down must not keep a server from starting.
                        async with replica:
                            found.append(await dangers(replica))
        except FAULTS as error:
            raise _failure(error) from error
        return "\n".join(filter(None, found)) or None

    async def _try_writing(self) -> None:
        # The padding is never written, but takes up Redis's memory as a command would.
        arguments = (2, _note("probe-list"), _note("probe-text"), bytes(PROBE_BYTES))
        try:
            await self._call("EVALSHA", PROBE_SHA, *arguments)
        except StoreError as error:
            if not isinstance(error.__cause__, NoScriptError):
                raise
            await self._call("EVAL", PROBE, *arguments)

    async def listen(self, listener: Listener) -> None:
        await self._inbox.listen(listener)

    def watch(self, table: str, wanted: bool) -> None:
        self._inbox.watch(table, wanted)

    async def close(self) -> None:
        await self._writer.disconnect(nowait=True)
        await self._redis.aclose()

    async def _text(self, key: str) -> bytes | None:
        values: list[bytes | None] = await self._call("MGET", key)  # GET would fail on a key of another type.
        return values[0]

    async def _call(self, *command: object) -> Any:
        try:
            async with asyncio.timeout(TIMEOUT), self._readers:
                connection = await self._pool.get_connection()  # type: ignore[no-untyped-call]
                try:
                    needed = self._replicas and await self._replicas.expect(connection)
                    reply = await ask(connection, *command)
                    if self._replicas and needed:
                        await self._replicas.confirm(connection, needed)
                    return reply
                except FAULTS:
                    await connection.disconnect(nowait=True)  # Its next use looks for the primary again.
                    raise
                finally:
                    await self._pool.release(connection)
        except FAULTS as error:
            raise _failure(error) from error


def _ledger(table: str) -> str:
    return f"tokenflip:table:{table}:ledger"


def _snapshot(table: str) -> str:
    return f"tokenflip:table:{table}:snapshot"


def _note(name: str) -> str:
    return f"tokenflip:note:{name}"


def _failure(error: Exception) -> StoreError:
    if isinstance(error, AuthenticationError):
        return StoreError("Redis does not accept the server's password.")
    if isinstance(error, Unconfirmed):
        return StoreError("The server is waiting for Redis's replicas.", error)
    if isinstance(error, OutOfMemoryError) or str(error).startswith("OOM"):
        return StoreError("The server's Redis is full.", error)
    if isinstance(error, ResponseError):
        return StoreError("Redis refused the server's request.", error)
    return StoreError("The server cannot reach Redis.", str(error) or f"no answer in {TIMEOUT} s")
