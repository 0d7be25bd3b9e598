"""The servers, each behind the same few steps: start, lay tables, and read a ledger back."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, ClassVar, Protocol

from aiohttp import ClientSession
from redis.asyncio import Redis

from . import fight, processes
from .caller import Caller
from .options import Options
from .processes import HOST, HOST_KEY, Service, Store
from .sockets import Socket, SocketIoSocket


class Reachable(Protocol):
    @property
    def url(self) -> str: ...


@dataclass(frozen=True)
class Keys:
    table: str
    seats: dict[str, str]

    def link(self, server: Reachable, seat: str = fight.DM) -> str:
        return f"{server.url}/t/{self.table}#{self.seats[seat]}"


@dataclass(frozen=True)
class Sizes:
    """Mean bytes."""

    update: int
    entry: int


class Host(ABC):
    key: ClassVar[str]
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
    key, name = "tokenflip", "Tokenflip"

    def __init__(self, servers: Sequence[Service], store: Service | None, http: ClientSession) -> None:
        super().__init__(servers, store)
        self.http = http
        self.url = servers[0].url

    async def create_table(self) -> Keys:
        name = {"name": "The Sunless Road"}
        async with self.http.post(f"{self.url}/tables", json=name, headers=_bearer(HOST_KEY)) as response:
            created = await response.json()
        return Keys(created["table"], {fight.DM: created["dm_key"]})

    async def lay_table(self) -> Keys:
        keys = await self.create_table()
        async with self.call(keys) as dm:
            await dm.play_all(fight.OPENING)
            for player in fight.PLAYERS:
                keys.seats[player] = (await dm.ask("invite", "invited", player=player))["key"]
        return keys

    @asynccontextmanager
    async def call(self, keys: Keys, seat: str = fight.DM) -> AsyncIterator[Caller]:
        async with self.http.ws_connect(f"{self.url}/t/{keys.table}/ws", max_msg_size=0) as ws:
            caller = Caller(ws)
            await caller.hello(keys.seats[seat])
            yield caller

    async def ledger(self, keys: Keys) -> list[bytes]:
        url = f"{self.url}/t/{keys.table}/export"
        async with self.http.get(url, headers=_bearer(keys.seats[fight.DM])) as response:
            return [line for line in (await response.read()).splitlines() if b'"outcome":' in line]


class Baseline(Tokenflip):
    key, name = "baseline", "0.1.0"


class Peer(Host):
    key, name = "socketio", "Socket.IO"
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


class BatchedPeer(Peer):
    key, name = "batched", "Socket.IO with the same batching"


class Ceiling(Host):
    key, name = "ceiling", "Bare aiohttp"

    async def ledger(self, keys: Keys) -> None:
        return None


@asynccontextmanager
async def tokenflip(
    options: Options, store: Store, copies: int = 1, *, baseline: Path | None = None
) -> AsyncIterator[Tokenflip]:
    kind, source = (Baseline, baseline) if baseline else (Tokenflip, processes.ROOT)
    async with AsyncExitStack() as stack:
        servers = [
            stack.enter_context(processes.tokenflip(options, store, source=source)) for _ in range(copies)
        ]
        http = await stack.enter_async_context(ClientSession(raise_for_status=True))
        yield kind(servers, store.service, http)


@asynccontextmanager
async def peer(
    options: Options, store: Store, sizes: Sizes, copies: int, kind: type[Peer] = Peer
) -> AsyncIterator[Peer]:
    assert store.service
    command = (
        "node",
        "bench/peer/server.js",
        "PORT",
        store.service.port,
        sizes.update,
        sizes.entry,
        kind.key,
    )
    async with AsyncExitStack() as stack:
        servers = [stack.enter_context(processes.service(options, *command)) for _ in range(copies)]
        redis = await stack.enter_async_context(Redis(host=HOST, port=store.service.port))
        yield kind(servers, store.service, redis)


@asynccontextmanager
async def ceiling(options: Options, sizes: Sizes) -> AsyncIterator[Ceiling]:
    with processes.service(options, options.python, "-m", "bench.ceiling", "PORT", sizes.update) as server:
        yield Ceiling([server], None)


def _bearer(key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"}
