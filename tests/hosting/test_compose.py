"""`compose.yaml`, read by Compose itself and run without containers: its commands, variables and files."""

import json
import re
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPSConnection

import pytest
import yaml
from websockets.sync.client import connect

from tests.hosting.tools import ROOT, Reply, close_of, metric
from tests.support.processes import (
    Process,
    Redis,
    Server,
    clean_environment,
    eventually,
    free_port,
)
from tests.support.wire import Wire, socket_url, table_of

SECRETS = {"REDIS_PASSWORD": "owlbear0123456789", "TOKENFLIP_HOST_KEY": "mimic0123456789abc"}
SERVERS = ("server-1", "server-2")


def compose_config(folder, variables):
    shutil.copy(ROOT / "compose.yaml", folder)
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
    environment = {name: value for name, value in clean_environment().items() if name not in SECRETS}
    return subprocess.run(
        ["docker-compose", "config"], cwd=folder, env=environment, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def https_port():
    return free_port()


@pytest.fixture(scope="module")
def config(tmp_path_factory, https_port):
    done = compose_config(
        tmp_path_factory.mktemp("compose"), SECRETS | {"TOKENFLIP_DOMAIN": f"127.0.0.1:{https_port}"}
    )
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)


@pytest.mark.parametrize("missing", ["REDIS_PASSWORD", "TOKENFLIP_DOMAIN"])
def test_compose_will_not_start_without_a_password_and_a_domain(missing, tmp_path):
    done = compose_config(tmp_path, SECRETS | {"TOKENFLIP_DOMAIN": "dice.example.org", missing: ""})
    assert done.returncode != 0
    assert f"Set {missing} in .env" in done.stderr


def test_only_caddy_faces_outward_and_every_part_is_watched(config):
    services = config["services"]
    assert [name for name, service in services.items() if service.get("ports")] == ["caddy"]
    assert [name for name, service in services.items() if list(service["networks"]) != ["inside"]] == [
        "caddy"
    ]
    assert config["networks"]["inside"]["internal"]
    assert all(service["healthcheck"]["test"] and service["restart"] for service in services.values())
    assert {needs["condition"] for needs in services["caddy"]["depends_on"].values()} == {"service_started"}
    assert "/data" in str(services["redis"]["volumes"])
    assert re.search(r"^USER [1-9]\d*$", (ROOT / "Dockerfile").read_text().rpartition("FROM ")[2], re.M)


class Stack:
    """Only addresses and paths differ from the containers': each is moved to loopback or a scratch folder."""

    def __init__(self, services, folder, port, stack):
        self.services, self.port = services, port
        self.redis = Redis(folder / "redis")
        program, _, *flags = services["redis"]["command"]
        moved = ["--bind", "127.0.0.1", "--port", str(self.redis.port), "--dir", str(folder / "redis")]
        self.redis.command = [program, str(ROOT / "deploy/redis.conf"), *flags, *moved]
        self.servers = [Server(folder, []) for _ in SERVERS]
        self.addresses = {"redis:6379": self.redis.port}
        self.addresses |= {
            f"{name}:8420": server.port for name, server in zip(SERVERS, self.servers, strict=True)
        }
        stack.enter_context(self.redis)
        for name, server in zip(SERVERS, self.servers, strict=True):
            server.environment |= self.environment(name)
            stack.enter_context(server)

        local = "local_certs\ndefault_bind 127.0.0.1\nauto_https disable_redirects\nocsp_stapling off"
        environment = self.environment("caddy") | {"CADDY_OPTIONS": local}
        environment |= dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
        caddyfile = ["--config", ROOT / "deploy/Caddyfile"]
        self.caddy = Process(["caddy", "run", *caddyfile], port, folder / "caddy.log", environment)
        adapted = json.loads(
            subprocess.check_output(["caddy", "adapt", *caddyfile], env=self.caddy.environment)
        )
        assert_keeps_to_itself(adapted, port)
        stack.enter_context(self.caddy)
        eventually(lambda: "certificate obtained successfully" in self.caddy.output())
        self.tls = ssl.create_default_context(cafile=folder / "caddy/pki/authorities/local/root.crt")

    def environment(self, service):
        text = json.dumps(self.services[service]["environment"])
        for address, port in self.addresses.items():
            text = text.replace(address, f"127.0.0.1:{port}")
        return json.loads(text)

    def https(self, path, method="GET", body=None, key=""):
        connection = HTTPSConnection("127.0.0.1", self.port, context=self.tls, timeout=30)
        with closing(connection):
            connection.request(method, path, body, {"Authorization": f"Bearer {key}"})
            response = connection.getresponse()
            return Reply(response.status, response.read())

    def post_malformed(self, path):
        """A chunked body that breaks off, which Caddy counts as the server's failure."""
        head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\nTransfer-Encoding: chunked\r\n\r\n"
        plain = socket.create_connection(("127.0.0.1", self.port), 30)
        with (
            self.tls.wrap_socket(plain, server_hostname="127.0.0.1") as connection,
            suppress(ConnectionError),
        ):
            connection.sendall(head.encode() + b"1\r\n{\r\nnot a length\r\n")
            connection.recv(100)

    def healthy(self):
        """Compose's own checks of Redis and of the first server."""
        _, shell = self.services["redis"]["healthcheck"]["test"]
        _, _, *python = self.services[SERVERS[0]]["healthcheck"]["test"]
        checks = (
            ["sh", "-c", shell.replace("redis-cli", f"redis-cli -p {self.redis.port}")],
            [sys.executable, *(word.replace("8420", str(self.servers[0].port)) for word in python)],
        )
        environment = clean_environment(**self.environment("redis"))
        return [
            subprocess.run(check, env=environment, capture_output=True).returncode == 0 for check in checks
        ]


def assert_keeps_to_itself(caddy, port):
    """Before Caddy runs: no public authority, no trust store, no admin endpoint, and loopback alone."""
    apps = caddy["apps"]
    assert caddy["admin"]["disabled"]
    assert apps["pki"]["certificate_authorities"]["local"]["install_trust"] is False
    assert [policy["issuers"] for policy in apps["tls"]["automation"]["policies"]] == [
        [{"module": "internal"}]
    ]
    assert [server["listen"] for server in apps["http"]["servers"].values()] == [[f"127.0.0.1:{port}"]]


def test_the_three_parts_play_over_wss_and_outlive_each_others_deaths(
    config, https_port, tmp_path, stack, monkeypatch
):
    parts = Stack(config["services"], tmp_path, https_port, stack)
    monkeypatch.setattr("tests.support.wire.connect", partial(connect, ssl=parts.tls))
    assert parts.healthy() == [True, True]
    assert "WARNING" not in parts.servers[0].output()
    for path in ("/metrics", "//metrics", "/%6detrics", "/page/../metrics", "/metrics?x"):
        assert b"tokenflip_entries" not in parts.https(path).body
    assert (
        parts.https("/foundry/module.json").json()["download"].startswith(f"https://127.0.0.1:{https_port}/")
    )

    homes = {}
    while len(homes) < 2:  # Each new table has an even chance of either process.
        before = [metric(server, "sockets") for server in parts.servers]
        assert sum(before) < 120
        created = parts.https("/tables", "POST", '{"name": "Mine"}', SECRETS["TOKENFLIP_HOST_KEY"]).json()
        dm = stack.enter_context(Wire(created["dm_link"]))
        for _ in range(3):
            stack.enter_context(Wire(dm.invite()))
        gained = [metric(server, "sockets") - was for server, was in zip(parts.servers, before, strict=True)]
        assert sorted(gained) == [0, 4]
        homes[gained.index(4)] = dm

    for home, dm in homes.items():
        for _ in range(3):
            parts.post_malformed(f"/t/{table_of(dm.link)}/ws")
        before = metric(parts.servers[home], "sockets")
        stack.enter_context(Wire(dm.link))
        assert metric(parts.servers[home], "sockets") == before + 1, "its server was marked down"
    assert "no upstreams available" not in parts.caddy.output()

    dm = homes[0]
    assert socket_url(dm.link).startswith("wss://")
    dm.do("start_session", tokens=4)
    dm.do("plan", item="Rope", npc="Hob")
    parts.servers[0].kill()
    assert parts.healthy() == [True, False]
    moved = stack.enter_context(Wire(dm.link))
    assert moved.view == dm.view

    parts.redis.kill()
    assert parts.healthy() == [False, False]
    parts.redis.start()
    assert moved.do("plan", item="Chalk", npc="Hob")["entry"]["pool"] == {"players": 4, "dm": 0}
    assert parts.servers[1].stop() == 0
    assert close_of(moved.socket).code == 1001

    assert parts.https(f"/t/{table_of(dm.link)}/export", key=dm.key).status in (502, 503)
    logs = "".join(part.output() for part in (parts.redis, parts.caddy, *parts.servers))
    assert not [secret for secret in (*SECRETS.values(), dm.key) if secret in logs]
