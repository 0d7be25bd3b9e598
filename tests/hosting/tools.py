"""What the hosting tests share."""

import json
import os
import secrets
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import ConnectionClosed

from tests.support.wire import table_of
from tokenflip_server import cli

ROOT = Path(__file__).parents[2]
NO_POLLING = {"scribe.POLL_SECONDS": 3600}
# For tests that hold Redis's traffic: a new subscription's head check could be the call that gets held.
NO_RECHECKS = {"scribe.Scribe.recheck": "does nothing"}
REDIS_USER = "~tokenflip:* &tokenflip:* +@all -@dangerous +info"
GUARD = {"op": "set_npc", "npc": "guard", "name": "Guard", "tier": 1, "reaction": "hostile"}


def run(*arguments, check=True, env=None, **options):
    """The command line, in this process, which is quicker. A traceback fails the test."""
    env = {name: None for name in os.environ if name.startswith("TOKENFLIP_")} | (env or {})
    result = CliRunner().invoke(
        cli.main, list(map(str, arguments)), env=env, catch_exceptions=False, **options
    )
    assert (result.exit_code == 0) == check, result.output
    return result


def failure(*arguments, **options):
    return run(*arguments, check=False, **options).stderr


def new_table(server, name="The Sunless Road"):
    created = run("table", "create", name, "--json", "--public-url", server.url, *server.store)
    return json.loads(created.stdout)["dm_link"]


def export(link, store):
    return run("table", "export", table_of(link), *store).stdout_bytes


def listed(store):
    return json.loads(run("table", "list", "--json", *store).stdout)


def send(wire, command):
    """Send a command without waiting, and return its frame."""
    frame = {"type": "command", "id": secrets.token_hex(8), "seen": wire.seq, "command": command}
    wire.send(**frame)
    return frame


def do_all(wire, commands):
    commands = iter(commands)
    while frames := [send(wire, command) for command in islice(commands, 100)]:
        for frame in frames:
            answer = wire.answer(frame["id"])
            assert answer["type"] == "update", answer


def close_of(socket):
    """Read to the end, and return the close frame."""
    with pytest.raises(ConnectionClosed) as closed:
        list(iter(lambda: socket.recv(30), None))
    return closed.value.rcvd


class Reply(NamedTuple):
    status: int
    body: bytes

    def json(self):
        return json.loads(self.body)


def http(url, method="GET", body=None, key=None, **headers):
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=30)
    try:
        connection.request(
            method, parts.path, body, headers | ({"Authorization": f"Bearer {key}"} if key else {})
        )
        response = connection.getresponse()
        return Reply(response.status, response.read())
    finally:
        connection.close()


def export_url(link):
    return link.partition("#")[0] + "/export"


def metric(server, name, **labels):
    families = text_string_to_metric_families(http(f"{server.url}/metrics").body.decode())
    samples = (sample for family in families for sample in family.samples)
    return sum(one.value for one in samples if one.name == f"tokenflip_{name}" and one.labels == labels)
