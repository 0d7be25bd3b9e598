"""Sets up Redis, two servers and some tables, and inflicts the faults while the seats play."""

import asyncio
import json
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from tests.hosting.sentinels import Sentinels
from tests.support.processes import Redis, Server, tokenflip
from tests.support.relay import Relay
from tests.support.wire import Wire, table_of

from .seat import Seat

TABLES = 3
PLAYERS = ("Ana", "Ben", "Cho")
TOKENS = 8
PATIENCE = 120
FAULTS = ("kill a server", "kill Redis", "cut clients", "lose Redis's answers", "kill everything")
FAILOVERS = ("fail over as planned", "kill the primary", "cut off the primary")


@dataclass
class Table:
    seats: list
    ledger: list = field(default_factory=list)  # As exported at the end.
    views: dict = field(default_factory=dict)  # As a new socket finds them at the end.


@dataclass
class Report:
    tables: list
    faults: list
    logs: str = ""


def fault_run(folder, kinds, *, commands, faults, seed, plant=None):
    """`kinds` are some of `FAULTS`, which befall one Redis, or some of `FAILOVERS`."""
    chance = Random(seed)
    with ExitStack() as stack:
        if set(kinds) <= set(FAILOVERS):
            redis, relays = stack.enter_context(Sentinels(folder)), []
            urls = [redis.url] * 2
        else:
            redis = stack.enter_context(Redis(folder / "redis"))
            relays = [stack.enter_context(Relay(redis.port)) for _ in range(2)]
            urls = [f"redis://127.0.0.1:{relay.port}" for relay in relays]
        servers = [stack.enter_context(_server(folder, url, plant)) for url in urls]
        plan = [kinds[number % len(kinds)] for number in range(faults)]
        chance.shuffle(plan)
        report = Report([_set_table(servers, chance) for _ in range(TABLES)], plan)
        asyncio.run(_play(report, commands, Saboteur(redis, relays, servers, chance)))

        for table in report.tables:
            export = tokenflip("table", "export", table_of(table.seats[0].links[0]), *redis.flags).stdout
            table.ledger = [json.loads(row) for row in export.splitlines()[1:]]
        report.logs = "".join(server.output() for server in servers)
    return report


def _server(folder, url, plant):
    environment = {"PLANTED": plant, "PYTHONPATH": str(Path(__file__).parents[3])} if plant else None
    server = Server(folder, ["--redis", url], "--rate-limit", 0, environment=environment)
    if plant:
        server.command[2] = f"{__package__}.planted"
    return server


def _set_table(servers, chance):
    with Wire(servers[0].create_table()) as dm:
        dm.seat(*PLAYERS)
        dm.do("configure", settings={"roll_window": 1})
        dm.do("start_session", tokens=TOKENS)
        links = {"dm": dm.link, "viewer": dm.invite()} | {key: dm.invite(key) for key in dm.view["players"]}
    return Table(
        [
            Seat(name, [server.relink(link) for server in servers], Random(chance.random()))
            for name, link in links.items()
        ]
    )


async def _play(report, commands, saboteur):
    seats = [seat for table in report.tables for seat in table.seats]

    def acknowledged():
        return sum(len(seat.acknowledged) for seat in seats)

    async def play_to(number):
        goal = max(number, acknowledged() + 50)  # So that every fault falls on live play.
        await _until(lambda: acknowledged() >= goal, acknowledged)

    async with asyncio.TaskGroup() as group:
        attending = [group.create_task(seat.attend()) for seat in seats]
        for number, fault in enumerate(report.faults, 1):
            await play_to(commands * number // (len(report.faults) + 1))
            await saboteur.inflict(fault, seats, lambda: play_to(0))
        await play_to(commands)

        for seat in seats:
            seat.playing = False
        await _until(lambda: not any(seat.pending for seat in seats), acknowledged)
        for table in report.tables:
            await _settle(table)
        for task in attending:
            task.cancel()


async def _settle(table):
    """Take each seat's view afresh, once the ledger has stopped moving and every seat has caught up."""

    def look(seat):
        with Wire(seat.links[0]) as fresh:
            return fresh.welcome

    deadline = time.monotonic() + PATIENCE
    while True:
        welcomes = {seat.name: await asyncio.to_thread(look, seat) for seat in table.seats}
        table.views = {name: welcome["view"] for name, welcome in welcomes.items()}
        heads = {welcome["seq"] for welcome in welcomes.values()} | {seat.seq for seat in table.seats}
        if len(heads) == 1 or time.monotonic() > deadline:
            return


async def _until(condition, progress):
    last, deadline = None, 0
    while not condition():
        if (now := progress()) != last:
            last, deadline = now, time.monotonic() + PATIENCE
        assert time.monotonic() < deadline, f"No command was acknowledged for {PATIENCE} s."
        await asyncio.sleep(0.01)


@dataclass
class Saboteur:
    redis: Redis | Sentinels
    relays: list
    servers: list
    chance: Random

    async def inflict(self, fault, seats, play_on):
        match fault:
            case "kill a server":
                await _kill_and_restart(self.chance.choice(self.servers))
            case "kill Redis":
                await _kill_and_restart(self.redis)
            case "kill everything":
                await _kill_and_restart(self.redis, *self.servers)
            case "cut clients":
                for seat in self.chance.sample(seats, len(seats) // 2):
                    seat.cut()
            case "lose Redis's answers":
                relay = self.chance.choice(self.relays)
                relay.downstream.clear()
                await asyncio.sleep(self.chance.uniform(0.02, 0.3))
                relay.cut()
            case "fail over as planned":
                await asyncio.to_thread(self.redis.fail_over)
            case "kill the primary":
                old = await asyncio.to_thread(self.redis.kill_primary)
                await play_on()
                await asyncio.to_thread(old.start)
            case "cut off the primary":
                old = await asyncio.to_thread(self.redis.cut_off_primary)
                await play_on()
                self.redis.reconnect(old)
        if fault in FAILOVERS:
            await asyncio.to_thread(self.redis.wait_until_whole)


async def _kill_and_restart(*processes):
    for process in processes:
        process.kill()
    for process in processes:
        await asyncio.to_thread(process.start)
