"""At the server's own computer: what is printed can be read, pasted and scanned."""

import json
import re
import socket
import subprocess
from collections import namedtuple
from datetime import UTC, datetime

import psutil
import pytest
import segno

from tests.hosting.tools import failure, listed, new_table, run
from tests.support.processes import Redis, clean_environment, eventually, tokenflip
from tests.support.wire import table_of
from tokenflip_server import network

LAST_LINE = r"Only this machine|Phones on this network|phones cannot join"


def introduction(server):
    eventually(lambda: re.search(LAST_LINE, server.output()))
    return server.output()


def pasted(line, **variables):
    """Run as a host would: in another terminal, in another folder, with nothing of this install on PATH."""
    environment = clean_environment(PATH="/usr/bin:/bin", **variables)
    said = subprocess.check_output(line, shell=True, cwd="/", env=environment, text=True)
    return re.search(r"DM link: +(\S+)", said)[1]


@pytest.mark.parametrize("kind", ["sqlite", "redis", "vouched-for redis with a password"])
def test_the_printed_command_makes_a_table_on_the_running_server(
    kind, start_server, stack, tmp_path, monkeypatch, wire
):
    monkeypatch.chdir(tmp_path)
    store, variables = ["--data", "Ana's tables"], {}
    if kind == "redis":
        store = stack.enter_context(Redis(tmp_path)).flags
    elif kind != "sqlite":
        redis = stack.enter_context(Redis(tmp_path, "--requirepass", "owlet", "--appendonly", "no"))
        store, variables = ["--trust-redis"], {"TOKENFLIP_REDIS": redis.url.replace("//", "//:owlet@")}
    server = start_server(store=store, environment=variables)
    (line,) = re.findall(r".* table create .*", introduction(server))
    assert "owlet" not in line
    link = pasted(line, **variables)
    assert link.startswith(server.url)
    assert wire(link).view["name"] == "My table"


def test_links_name_a_server_that_is_running_or_else_the_last(start_server, sqlite):
    def origin(*arguments):
        return json.loads(run("table", *arguments, "--json", *sqlite).stdout)["dm_link"].partition("/t/")[0]

    assert origin("create", "Mine") == "http://127.0.0.1:8420"
    first, second = start_server(), start_server()
    introduction(second)
    assert origin("rotate", "Mine") == second.url
    second.kill()
    assert origin("create", "Ours") == first.url
    assert origin("rotate", "Ours", "--public-url", "https://dice.example.org") == "https://dice.example.org"
    first.kill()
    assert origin("rotate", "Mine") == second.url


def test_a_unique_name_serves_as_a_table_and_the_list_says_when_it_was_played(start_server, sqlite, wire):
    server = start_server()
    played, *twins = (new_table(server, name) for name in ("Łódź / Night #2", "Twins", "twins"))
    at = wire(played).do("start_session")["entry"]["at"]
    rotated = run("table", "rotate", "  łÓdź /  NIGHT #2\r", "--json", *sqlite)
    assert json.loads(rotated.stdout)["table"] == table_of(played)
    assert all(table_of(twin) in failure("table", "delete", "Twins", *sqlite) for twin in twins)

    when = datetime.fromtimestamp(int(at), UTC)
    assert {row["table"]: row["last_played"] for row in listed(sqlite)} == {
        table_of(played): when.isoformat(),
        **dict.fromkeys(map(table_of, twins)),
    }
    narrow = clean_environment(PYTHONIOENCODING="cp1252")
    rows = tokenflip("table", "list", *sqlite, env=narrow, encoding="cp1252").stdout
    assert f"played {when.astimezone():%Y-%m-%d}  ?ód? / Night #2" in rows
    assert rows.count("never played") == 2


def test_house_rules_are_saved_and_loaded_into_a_table_in_play(start_server, sqlite, tmp_path, wire):
    server, file = start_server(), tmp_path / "ours.ini"
    ours, theirs = (wire(new_table(server, name)) for name in ("Ours", "Theirs"))
    ours.do("configure", settings={"boost_die": 8})
    ours.do("set_spend", name="Druga próba", currency="tokens", price=1, effect="reroll")
    run("table", "save-rules", "Ours", "--output", file, *sqlite)
    saved = file.read_text(encoding="utf-8")
    assert saved == ours.ask("rules")["text"] == run("table", "save-rules", "Ours", *sqlite).stdout

    before = theirs.view
    for wrong, cause in (
        (saved.replace("reroll", "rerol").encode(), "effect"),
        (saved.encode("utf-16"), "not UTF-8"),
        (saved.encode() + b"#" * 100_000, "characters"),
    ):
        assert cause in failure("table", "load-rules", "Theirs", "-", *sqlite, input=wrong)
    assert theirs.refresh() == before

    file.write_text(saved, encoding="utf-8-sig", newline="\r\n")
    assert "adds “Druga próba”" in run("table", "load-rules", "Theirs", file, *sqlite).stdout
    assert theirs.refresh() == ours.view | {"name": "Theirs"}
    theirs.do("undo", entry=theirs.seq)
    assert theirs.view == before


@pytest.mark.parametrize(
    "arguments",
    [
        "list",
        "list --json",
        "export any",
        "export --all --output out",
        "rotate any",
        "revoke any ana",
        "delete any",
    ],
)
def test_a_mistyped_data_folder_is_named_and_not_made(arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert f"no store at {tmp_path / 'dtaa'}" in failure("table", *arguments.split(), "--data", "dtaa")
    assert list(tmp_path.iterdir()) == []


def test_a_command_that_starts_a_store_says_so(sqlite):
    assert str(sqlite[1]) in run("table", "create", "First", *sqlite).stderr
    assert run("table", "create", "Second", *sqlite).stderr == ""


def test_a_server_for_phones_prints_its_network_address_and_the_dm_link_as_a_qr_code(start_server, wire):
    server = start_server("--host", "0.0.0.0", "--first-table", "Mine")
    said = introduction(server)
    link = re.search(r"DM link: +(\S+)", said)[1]
    own = {one.address for adapter in psutil.net_if_addrs().values() for one in adapter} - {"127.0.0.1"}
    assert re.match(rf"http://(.*):{server.port}/t/", link)[1] in own
    assert wire(server.relink(link)).view["name"] == "Mine"

    # Each character is two squares, one above the other, and what is drawn is light.
    rows = [row[2:] for row in said.splitlines() if "█" in row or "▀" in row]
    squares = [[int(cell in dark) for cell in row] for row in rows for dark in (" ▄", " ▀")]
    code = [list(row) for row in segno.make_qr(link).matrix_iter(border=2)]
    assert squares[: len(code)] == code


def test_a_terminal_without_block_letters_still_gets_its_qr_code(start_server):
    server = start_server(
        "--host", "0.0.0.0", "--first-table", "Łódź", environment={"PYTHONIOENCODING": "cp1252"}
    )
    assert "??" not in introduction(server)


def test_a_server_on_loopback_prints_no_qr_code(start_server):
    assert "█" not in introduction(start_server("--first-table", "Mine"))


@pytest.mark.parametrize(
    ("adapters", "address"),
    [
        ({"docker0": "172.17.0.1", "wlan0": "10.0.0.7", "tun0": "10.0.0.2"}, "10.0.0.7"),
        (
            {"vEthernet (WSL)": "192.168.0.1", "Wi-Fi": "192.168.1.5", "unplugged": "192.168.0.2"},
            "192.168.1.5",
        ),
        ({"en0": "172.20.10.2", "en1": "169.254.1.1", "utun3": "100.64.0.1"}, "172.20.10.2"),
        ({}, None),
    ],
)
def test_phones_are_sent_to_the_real_network(adapters, address, monkeypatch):
    adapters, made = {"lo": "127.0.0.1"} | adapters, namedtuple("made", "family address isup")
    found = {name: made(socket.AF_INET, ip, name != "unplugged") for name, ip in adapters.items()}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: found)
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {name: [one] for name, one in found.items()})
    assert network.phone_origin("0.0.0.0", 80) == (address and f"http://{address}:80")
    assert [network.phone_origin(host, 80) for host in ("localhost", "127.0.0.2", "::1", "fd00::5")] == [
        *[None] * 3,
        "http://[fd00::5]:80",
    ]
