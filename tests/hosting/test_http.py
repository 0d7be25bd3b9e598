"""What browsers and Foundry fetch: the right address in links, files that keep, and pages for people."""

import gzip
import json
import re
import tomllib
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from aiohttp.test_utils import make_mocked_request
from redis import Redis as RedisClient
from websockets.sync.client import connect

from tests.hosting.tools import ROOT, export_url, http
from tests.support.processes import Redis
from tests.support.wire import socket_url
from tokenflip_server import network
from tokenflip_server.origins import Origins

PROXIED = [
    ({"X-Forwarded-Proto": "https", "X-Forwarded-Host": "dice.example"}, "https://dice.example"),
    (
        {"x-forwarded-proto": "WSS, http", "x-forwarded-host": "dice.example:8443, inner"},
        "https://dice.example:8443",
    ),
    ({"Forwarded": 'proto=https;host="dice.example", proto=http;host=inner'}, "https://dice.example"),
    ({"X-Forwarded-Proto": "javascript", "X-Forwarded-Host": "dice.example"}, "http://dice.example"),
]


def get(url, **headers):
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=30)
    connection.request("GET", f"{parts.path}?{parts.query}", headers=headers)
    with connection.getresponse() as response:
        reply = response.status, response.headers, response.read()
    connection.close()
    return reply


@pytest.mark.parametrize(("headers", "origin"), PROXIED)
def test_links_and_the_manifest_name_the_proxy(server, dm_link, headers, origin):
    manifest = http(f"{server.url}/foundry/module.json", **headers).json()
    assert manifest["download"] == f"{origin}/foundry/tokenflip.zip"
    with connect(socket_url(dm_link), additional_headers=headers, proxy=None) as socket:
        socket.send(json.dumps({"type": "hello", "protocol": 1, "key": dm_link.partition("#")[2]}))
        socket.send(json.dumps({"type": "invite", "id": "viewer"}))
        invited = next(frame for frame in map(json.loads, socket) if frame["type"] == "invited")
    assert invited["link"].startswith(f"{origin}/t/")


def test_a_forwarded_host_that_is_no_host_is_refused(server):
    assert http(f"{server.url}/foundry/module.json", **{"X-Forwarded-Host": "a/b"}).status == 400


class Ends:
    def __init__(self, peer):
        self.get_extra_info = {"peername": (peer, 50000), "sockname": ("127.0.0.1", 8420)}.get


@pytest.mark.parametrize(
    ("public_url", "listens_on", "peer", "headers", "origin"),
    [
        (None, "0.0.0.0", "127.0.0.1", {"Host": "localhost:8420"}, "http://192.168.1.5:8420"),
        (None, "::", "::1", {"Host": "[::1]:8420"}, "http://192.168.1.5:8420"),
        (None, "127.0.0.1", "127.0.0.1", {"Host": "localhost:8420"}, "http://localhost:8420"),
        (None, "0.0.0.0", "192.168.1.9", {"Host": "laptop.local:8420"}, "http://laptop.local:8420"),
        # In a container, whose own address no phone reaches.
        (None, "0.0.0.0", "172.17.0.1", {"Host": "localhost:8420"}, "http://localhost:8420"),
        # Through a tunnel that runs on the same computer.
        (
            None,
            "0.0.0.0",
            "127.0.0.1",
            {"Host": "a.example", "X-Forwarded-Proto": "https"},
            "https://a.example",
        ),
        ("https://b.example", "0.0.0.0", "127.0.0.1", {"Host": "localhost:8420"}, "https://b.example"),
    ],
)
def test_a_link_for_others_has_an_address_that_they_reach(
    monkeypatch, public_url, listens_on, peer, headers, origin
):
    monkeypatch.setattr(network, "_network_address", lambda: "192.168.1.5")
    request = make_mocked_request("GET", "/", headers, transport=Ends(peer))
    assert Origins(public_url, listens_on).for_others(request) == origin


def test_only_the_servers_own_computer_is_told_its_folders(server):
    assert set(http(f"{server.url}/tables").json()["commands"]) == {"create", "list", "rotate"}
    for headers in {"Host": "dice.example"}, {"X-Forwarded-For": "203.0.113.7"}, PROXIED[2][0]:
        assert http(f"{server.url}/tables", **headers).json() == {"by_host_key": False}


def test_a_page_is_checked_each_time_and_its_files_are_kept_for_good(server, dm_link):
    status, headers, page = get(dm_link)
    assert (status, headers["Cache-Control"]) == (200, "no-cache")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert get(dm_link, **{"If-None-Match": headers["ETag"]})[0] == 304
    assert get(dm_link, **{"If-None-Match": 'W/"an older build"'})[2] == page

    files = re.findall(r'"(/page/[^"]+\.(?:js|css))"', page.decode())
    assert len(files) == 2
    for path in files:
        assert re.search(r"-[A-Z0-9]{8}\.", path)
        _, headers, packed = get(server.url + path, **{"Accept-Encoding": "gzip, deflate"})
        assert "immutable" in headers["Cache-Control"]
        assert gzip.decompress(packed) == get(server.url + path)[2]

    # During an upgrade another process may have it, so its absence must not be kept.
    status, headers, _ = get(f"{server.url}/page/table-AAAAAAAA.js")
    assert (status, headers["Cache-Control"]) == (404, "no-store")


def test_a_person_gets_a_page_where_a_program_gets_json(server, dm_link):
    for url, status in (
        (f"{server.url}/tabel", 404),
        (f"{server.url}/page/x", 404),
        (export_url(dm_link), 403),
    ):
        for accepted, kind in ("text/html,*/*;q=0.8", "text/html"), ("*/*", "application/json"):
            got, headers, _ = get(url, Accept=accepted)
            assert (got, headers.get_content_type()) == (status, kind)


def test_the_modules_version_is_the_packages(server):
    package = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert http(f"{server.url}/foundry/module.json").json()["version"] == package["version"]


def test_metrics_are_for_the_servers_own_computer_or_the_host_key(server, start_server):
    key, elsewhere = "a-long-enough-host-key-for-tests", {"X-Forwarded-For": "203.0.113.7"}
    keyed = start_server(environment={"TOKENFLIP_HOST_KEY": key})
    assert http(f"{keyed.url}/metrics").status == 200
    assert http(f"{keyed.url}/metrics", key=key, **elsewhere).status == 200
    for url in f"{keyed.url}/metrics", f"{server.url}/metrics":
        for wrong in None, "wrong", " ":
            assert http(url, key=wrong, **elsewhere).status == 404
        assert http(url, Host="dice.example").status == 404


def test_a_proxy_keeps_a_server_that_can_only_read(start_server, tmp_path):
    with Redis(tmp_path / "redis") as redis:
        server = start_server(store=redis.flags)
        reading = f"{server.url}/healthz?only=reading"
        with RedisClient.from_url(redis.url) as client:
            client.config_set("maxmemory", 1)
        assert (get(f"{server.url}/healthz")[0], get(reading)[0]) == (503, 200)
    assert get(reading)[0] == 503


def test_nobody_is_told_the_folders_behind_a_proxy_that_may_add_no_header(start_server):
    proxied = start_server("--public-url", "https://dice.example")
    assert http(f"{proxied.url}/tables").json() == {"by_host_key": False}
