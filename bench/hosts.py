"""The three servers, each behind the same few steps: start, lay tables, and read a ledger back."""

import secrets
import sys
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, ClassVar

from aiohttp import ClientSession
from redis.asyncio import Redis

from . import fight, processes
from .figures import require
from .options import Options
from .processes import HOST, HOST_KEY, Service
from .sockets import Socket, SocketIoSocket


@dataclass(frozen=True)
class Keys:
    table: str
    seats: dict[str, str]


@dataclass(frozen=True)
class Sizes:
    """Mean bytes."""

    update: int
    entry: int


class Host(ABC):
    name: ClassVar[str]
    socket: ClassVar[type[Socket]] = Socket

    def __init__(self, servers: Sequence[Service], store: Service | None) -> None:
        self.servers, self.store = servers, store

    @property
    def cpu_seconds(self) -> float:
        return sum(service.cpu_seconds for service in (*self.servers, self.store) if service)

    async def lay_table(self) -> Keys:
        return Keys(secrets.token_hex(6), {seat: secrets.token_urlsafe(16) for seat in fight.SEATS})

    @abstractmethod
    async def ledger(self, keys: Keys) -> list[bytes] | None:
        """Every stored entry, as JSON with an `id`; or None if nothing is meant to be stored."""


class Tokenflip(Host):
    name = "Tokenflip"

    def __init__(self, servers: Sequence[Service], store: Service | None, http: ClientSession) -> None:
        super().__init__(servers, store)
        self.http = http
        self.url = f"http://{HOST}:{servers[0].port}"

    async def lay_table(self) -> Keys:
        name = {"name": "The Sunless Road"}
        async with self.http.post(f"{self.url}/tables", json=name, headers=_bearer(HOST_KEY)) as response:
            created = await response.json()
        keys = Keys(created["table"], {fight.DM: created["dm_key"]})

        async with self.http.ws_connect(f"{self.url}/t/{keys.table}/ws") as ws:

            async def ask(answer: str, **frame: object) -> Any:
                await ws.send_json(frame)
                while (reply := await ws.receive_json())["type"] != answer:
                    require(reply["type"] != "refused", f"A table could not be laid: {reply}")
                return reply

            await ask("welcome", type="hello", protocol=1, key=keys.seats[fight.DM])
            for number, command in enumerate(fight.OPENING):
                await ask("update", type="command", id=f"opening-{number}", seen=1, command=command)
            for player in fight.PLAYERS:
                keys.seats[player] = (await ask("invited", type="invite", id=player, player=player))["key"]
        return keys

    def link(self, keys: Keys, seat: str) -> str:
        return f"{self.url}/t/{keys.table}#{keys.seats[seat]}"

    async def ledger(self, keys: Keys) -> list[bytes]:
        url = f"{self.url}/t/{keys.table}/export"
        async with self.http.get(url, headers=_bearer(keys.seats[fight.DM])) as response:
            return (await response.read()).splitlines()[1:]


class Peer(Host):
    name = "Socket.IO"
    socket = SocketIoSocket
    TOKENS = 500_000  # For each side, since every command flips one.

    def __init__(self, servers: Sequence[Service], store: Service, redis: Redis) -> None:
        super().__init__(servers, store)
        self.redis: Any = redis

    async def lay_table(self) -> Keys:
        keys = await super().lay_table()
        hashes = {sha256(key.encode()).hexdigest(): seat for seat, key in keys.seats.items()}
        await self.redis.hset(f"{keys.table}:keys", mapping=hashes)
        await self.redis.hset(f"{keys.table}:pool", mapping={"players": self.TOKENS, "dm": self.TOKENS})
        return keys

    async def ledger(self, keys: Keys) -> list[bytes]:
        return list(await self.redis.lrange(f"{keys.table}:log", 0, -1))


class Ceiling(Host):
    name = "Bare aiohttp"

    async def ledger(self, keys: Keys) -> None:
        return None


@asynccontextmanager
async def tokenflip(
    options: Options, fsync: str | None = "always", copies: int = 1
) -> AsyncIterator[Tokenflip]:
    """On Redis with this `appendfsync`, or on SQLite for None."""
    async with AsyncExitStack() as stack:
        store = stack.enter_context(processes.redis(options, fsync)) if fsync else None
        flags = processes.redis_flags(store) if store else processes.sqlite_flags(options)
        servers = [stack.enter_context(processes.tokenflip(options, flags)) for _ in range(copies)]
        yield Tokenflip(servers, store, await stack.enter_async_context(ClientSession(raise_for_status=True)))


@asynccontextmanager
async def peer(options: Options, sizes: Sizes, fsync: str = "always", copies: int = 1) -> AsyncIterator[Peer]:
    async with AsyncExitStack() as stack:
        store = stack.enter_context(processes.redis(options, fsync))
        command = ("node", "bench/peer/server.js", "PORT", store.port, sizes.update, sizes.entry)
        servers = [stack.enter_context(processes.service(options, *command)) for _ in range(copies)]
        yield Peer(servers, store, await stack.enter_async_context(Redis(host=HOST, port=store.port)))


@asynccontextmanager
async def ceiling(options: Options, sizes: Sizes) -> AsyncIterator[Ceiling]:
    with processes.service(options, sys.executable, "-m", "bench.ceiling", "PORT", sizes.update) as server:
        yield Ceiling([server], None)


def _bearer(key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"}
