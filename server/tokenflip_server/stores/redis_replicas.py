"""Under Sentinel, nothing is told until every replica that could be promoted has it.

A planned failover promotes one replica while the old primary goes on taking writes, so waiting for just any
replica is not enough. Reads wait too, or they would tell of a line that its own writer gave up on.
"""

import re
from time import monotonic
from typing import Any

from redis.asyncio import Redis, SentinelConnectionPool
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError, ResponseError

from .redis_pool import ACCOUNT, NOWHERE, OPTIONS, TIMEOUT, ask

SURVEY_SECONDS = 0.2  # Less than a failover takes.
WAIT_MS = 1000
# A sentinel that is cut off sees its replica go down up to a second before it misses its fellows.
SURELY_DOWN_MS = 2000
SILENT_SECONDS = 3  # A replica reports to its primary every second.
ATTACHED = re.compile(r"ip=([^,]+),port=(\d+),state=(\w+),offset=\d+,lag=(\d+)")


class Unconfirmed(RedisError):
    pass


class Replicas:
    def __init__(self, pool: SentinelConnectionPool) -> None:
        self._sentinels, self._service = pool.sentinel_manager, pool.service_name
        self._settings = pool.connection_kwargs
        self._primary: tuple[str, int] | None = None
        self._needed, self._surveyed_at = 0, 0.0

    async def clients(self) -> list[Redis]:
        """One for each replica that is up. The caller closes them."""
        account = {name: self._settings[name] for name in ACCOUNT}
        addresses = await self._sentinels.discover_slaves(self._service)
        return [
            Redis(host=host, port=port, socket_timeout=TIMEOUT, **account, **OPTIONS)
            for host, port in addresses
        ]

    async def expect(self, connection: Any) -> int:
        """How many replicas must confirm the next command. Raises if they could not."""
        primary = connection.host, connection.port
        if primary != self._primary or monotonic() - self._surveyed_at > SURVEY_SECONDS:
            began = monotonic()
            self._needed = await self._survey(connection, primary)
            self._primary, self._surveyed_at = primary, began
        return self._needed

    async def confirm(self, connection: AbstractConnection, needed: int) -> None:
        """Wait until the replicas have all that the primary has now."""
        try:
            # WAIT covers what came before this connection's last write. This one works on a full Redis.
            await ask(connection, "PUBLISH", NOWHERE, "")
            confirmed = await ask(connection, "WAIT", needed, WAIT_MS)
        except ResponseError as error:
            raise Unconfirmed(error) from error
        if confirmed < needed:
            raise Unconfirmed(f"{confirmed} of {needed} replicas answered")

    async def _survey(self, connection: AbstractConnection, primary: tuple[str, int]) -> int:
        await self._sentinels.discover_master(self._service)  # Moves a sentinel that answers to the front.
        sentinel = self._sentinels.sentinels[0]
        known = {(one["ip"], one["port"]): one for one in await sentinel.sentinel_slaves(self._service)}
        # Asked second, so that the list above cannot be a newer primary's.
        named = await sentinel.sentinel_master(self._service)
        if (named["ip"], named["port"]) != primary:
            raise Unconfirmed("Sentinel names another primary")
        report = (await ask(connection, "INFO", "replication")).decode()
        attached = {(ip, int(port)): (state, int(lag)) for ip, port, state, lag in ATTACHED.findall(report)}
        online = {address: lag for address, (state, lag) in attached.items() if state == "online"}

        up = {address for address, one in known.items() if not one["is_sdown"]}
        # "?" marks an old primary that has yet to be made a replica, and so holds the least of all.
        if any(known[address]["master-host"] != "?" for address in up - attached.keys()):
            raise Unconfirmed("a replica that could be promoted is not following this primary")
        in_step = online.keys() - (known.keys() - up)
        if known and not in_step and not await _may_go_alone(sentinel, self._service, [*known.values()]):
            raise Unconfirmed("no replica is in step")
        # WAIT only counts, so one that Sentinel has given up but that still answers must not fill a place.
        return len(in_step | {address for address, lag in online.items() if lag < SILENT_SECONDS})


async def _may_go_alone(sentinel: Any, service: str, replicas: list[dict[str, Any]]) -> bool:
    """Of a pair, the survivor plays on, once it is clear that the other is down and not just out of sight."""
    if len(replicas) > 1 or int(replicas[0].get("s-down-time", 0)) < SURELY_DOWN_MS:
        return False
    try:
        await sentinel.sentinel_ckquorum(service)
    except ResponseError:
        return False
    return True
