"""What a host sees: the first start, flags and variables, health, metrics and logs."""

import json
import re
import shlex
import socket
import stat
import subprocess
import sys

import click
import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from tests.hosting.tools import ROOT, export_url, failure, http, listed, metric, new_table, run
from tests.support.processes import (
    TOKENFLIP,
    Process,
    Server,
    clean_environment,
    eventually,
    free_port,
    tokenflip,
)
from tests.support.wire import table_of
from tokenflip_server import cli


def introduction(process, starts=1):
    eventually(lambda: process.output().count("Only this machine can connect") == starts)
    return process.output().rpartition("Tokenflip is serving")[2]


def test_the_first_start_makes_a_table_and_later_ones_say_how_to_get_back_in(tmp_path, wire):
    port, home = free_port(), tmp_path / "a home"
    environment = {"HOME": str(home), "XDG_DATA_HOME": ""}
    arguments = shlex.split((ROOT / "scripts/run").read_text().rpartition('tokenflip" ')[2])[:-1]
    with Process([*TOKENFLIP, *arguments, "--port", port], port, tmp_path / "log", environment) as server:
        said = introduction(server)
        (link,) = re.findall(r"DM link: +(\S+)", said)
        wire(link).do("start_session")
        assert http(re.search(r"\S+module\.json", said)[0]).json()["id"] == "tokenflip"
        listening = psutil.Process(server.process.pid).net_connections()
        assert {one.laddr.ip for one in listening} == {"127.0.0.1"}
        (file,) = home.rglob("tokenflip.sqlite3")
        assert str(file) in said
        assert stat.S_IMODE(file.stat().st_mode) == 0o600

        assert server.stop() == 0
        said = introduction(server.start(), starts=2)
        assert link.partition("#")[2] not in said
        (advice,) = re.findall(r".* table rotate .*", said)
        rotated = subprocess.check_output(shlex.split(advice), env=clean_environment(), text=True)
        assert wire(re.search(r"DM link: +(\S+)", rotated)[1]).view["session"]["open"]


def options(command):
    if isinstance(command, click.Group):
        return [option for member in command.commands.values() for option in options(member)]
    return [parameter for parameter in command.params if isinstance(parameter, click.Option)]


def test_every_flag_has_its_variable_and_its_row_in_the_manual():
    manual = "".join((ROOT / f"docs/{page}.md").read_text() for page in ("hosting", "backups", "redis"))
    assert len(options(cli.main)) > 20
    for option in options(cli.main):
        (flag,) = option.opts
        assert option.envvar == "TOKENFLIP" + flag[1:].upper().replace("-", "_")
        assert f"`{flag}" in manual


def test_a_server_can_be_set_up_by_variables_alone(own_redis, tmp_path, wire):
    server = Server(tmp_path, [])
    server.command = [*TOKENFLIP, "serve"]
    variables = {
        "HOST": "127.0.0.1",
        "PORT": server.port,
        "REDIS": own_redis.url,
        "PUBLIC_URL": "https://Dice.example.org/",
        "RATE_LIMIT": 0.001,
        "HOST_KEY": "short",
        "FIRST_TABLE": "Thursdays",
    }
    server.environment |= {f"TOKENFLIP_{name}": str(value) for name, value in variables.items()}
    with server:
        link = eventually(lambda: re.search(r"https://dice\.example\.org/t/\S+", server.output()))[0]
        dm = wire(server.relink(link))
        assert dm.invite().startswith("https://dice.example.org/t/")
        assert dm.ask("ping")["code"] == "rate_limited"
        assert http(f"{server.url}/tables", "POST", '{"name": "Fridays"}', "short").status == 201
        assert "short enough to guess" in server.output()
    assert {row["name"] for row in listed(own_redis.flags)} == {"Thursdays", "Fridays"}


def test_a_store_flag_overrules_the_other_stores_variable(own_redis, sqlite):
    run("table", "create", "In SQLite", *sqlite, env={"TOKENFLIP_REDIS": own_redis.url})
    run("table", "create", "In Redis", *own_redis.flags, env={"TOKENFLIP_DATA": str(sqlite[1])})
    rows = json.loads(
        run("table", "list", env={"TOKENFLIP_DATA": str(sqlite[1]), "TOKENFLIP_JSON": "1"}).stdout
    )
    assert [row["name"] for row in rows + listed(own_redis.flags)] == ["In SQLite", "In Redis"]


def test_a_port_in_use_is_named(server, sqlite):
    done = tokenflip("serve", "--port", server.port, "--first-table", "Mine", *sqlite, check=False)
    assert done.stderr.splitlines()[-1].startswith(f"Error: Cannot listen on 127.0.0.1 port {server.port}")
    assert listed(sqlite) == []


@pytest.mark.parametrize("pause", ["gateway.HEARTBEAT_SECONDS", "scribe.POLL_SECONDS"])
def test_a_server_whose_background_work_fails_stops_and_says_why(pause, sqlite):
    command = [sys.executable, "-m", "tests.hosting.tuned", "serve", "--port", "0", *sqlite]
    environment = clean_environment(TUNED=json.dumps({pause: "no number"}))
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=60)
    assert (done.returncode, "TypeError" in done.stderr) == (1, True)


def test_a_printed_command_says_when_its_variable_is_not_set():
    assert "--redis is empty" in failure("table", "list", "--redis", "")


def test_a_low_limit_on_open_files_is_raised(tmp_path, sqlite, stack):
    server = Server(tmp_path, sqlite)
    server.command = ["sh", "-c", 'ulimit -S -n 64 && exec "$@"', "sh", *server.command]
    stack.enter_context(server)
    for _ in range(100):
        stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
    assert metric(server, "sockets") == 0  # It could not accept a 101st connection with 64 files.


def test_health_and_metrics_follow_the_store(own_redis, start_server, wire):
    server = start_server(store=own_redis.flags)
    dm = wire(new_table(server))
    dm.do("start_session")
    dm.attempt("start_session")
    with pytest.raises(ConnectionClosed, match="4401"):
        wire(dm.link + "0")
    assert http(f"{server.url}/healthz") == (200, b'{"status": "ok"}')
    assert [metric(server, name) for name in ("entries_total", "tables", "store_errors_total")] == [1, 1, 0]
    assert metric(server, "refusals_total", code="no_effect") == 1
    assert metric(server, "closes_total", code="4401") == 1

    own_redis.kill()
    down = http(f"{server.url}/healthz")
    assert (down.status, down.json()["message"]) == (503, "The server cannot reach Redis.")
    for _ in range(20):
        dm.attempt("end_session")
    assert metric(server, "store_errors_total") >= 20
    assert 1 <= server.output().count("cannot reach Redis") < 10
    own_redis.start()
    eventually(lambda: http(f"{server.url}/healthz").status == 200)


def test_no_key_name_or_story_reaches_a_log_or_a_metric(own_redis, start_server, wire):
    server = start_server("--host-key", "owlbear-host-key-0123", store=own_redis.flags)
    created = http(f"{server.url}/tables", "POST", '{"name": "Owlbears"}', "owlbear-host-key-0123").json()
    dm = wire(created["dm_link"])
    dm.seat("Owlbear")
    player = wire(dm.invite("owlbear"))
    player.do("claim", reason="bond", story="An owlbear raised me.")
    player.attempt("owlbear")
    player.socket.send('{"owlbear": ')
    http(export_url(dm.link), key=dm.key)
    for request in (
        f"GET /{dm.key} HTTP/9\r\n\r\n",
        f"GET / HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {dm.key}\0\r\n\r\n",
        f"GET / HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {dm.key * 300}\r\n\r\n",
    ):
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            connection.sendall(request.encode())
            assert b" 400 " in connection.recv(100)
    own_redis.kill()
    player.attempt("claim", reason="bond", story="An owlbear raised me.")
    metrics = http(f"{server.url}/metrics").body.decode()
    server.stop()

    for line in ("is listening on", f"Created the table {table_of(dm.link)}", "is exporting", "Stopping"):
        assert line in server.output()
    for secret in ("owlbear", dm.key, player.key):
        assert secret not in (server.output() + metrics).lower()
    assert table_of(dm.link) not in metrics


def test_a_host_header_that_is_no_host_is_refused(server, dm_link):
    for path in ("/foundry/module.json", "/foundry/tokenflip.zip", f"/t/{table_of(dm_link)}/ws"):
        for host in ("\xff", 'a"b', "a/b"):
            assert "`Host` header" in http(server.url + path, Host=host).json()["message"]


def test_an_unknown_address_gets_a_message(server):
    assert http(f"{server.url}/t/any/thing").json()["code"] == "not_found"
    assert http(f"{server.url}/page/../cli.py").status in (403, 404)
