"""Every way to name a Redis. No message may hold any part of a password."""

import subprocess
from urllib.parse import quote

import pytest

from tests.hosting.tools import failure, listed, new_table, run
from tests.support.processes import Redis, free_port, tokenflip
from tokenflip_server.stores import StoreError
from tokenflip_server.stores.redis_pool import pool_for

PASSWORD = "owl@bear/4#2?%"


@pytest.fixture
def locked(tmp_path, stack):
    return stack.enter_context(Redis(tmp_path / "redis", "--requirepass", PASSWORD))


def test_a_password_works_and_is_never_logged(locked, start_server, wire):
    server = start_server(
        store=["--redis", f" redis://:{quote(PASSWORD, safe='')}@127.0.0.1:{locked.port}/2 "]
    )
    dm = wire(new_table(server))
    dm.do("start_session")
    locked.kill()
    for _ in range(2):  # The first may share the fate of a check that was under way.
        assert dm.attempt("end_session")["code"] == "unavailable"
    assert "cannot reach Redis" in server.output()
    assert "owl" not in server.output() + str(dm.frames)


@pytest.mark.parametrize("account", ["", ":owlet@", "owlet@", "someone:owlet@"])
def test_a_wrong_password_is_named_and_not_shown(locked, account):
    message = failure("table", "list", "--redis", f"redis://{account}127.0.0.1:{locked.port}")
    assert "does not accept the server's password" in message
    assert "owl" not in message


def test_serve_without_its_redis_says_why_and_stops(own_redis):
    own_redis.kill()
    done = tokenflip("serve", "--port", 0, "--redis", own_redis.url.replace("//", "//:owlet@"), check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: The server cannot reach Redis.")
    assert "owl" not in done.stderr


@pytest.mark.parametrize(
    "url",
    [
        "",
        "owl.test:6379",
        "http://:owl@redis.test",
        "redis://:owl",
        "redis://:42/owl@redis.test",
        "redis://:big@owl/2@redis.test",
        "redis://:big@owl?x@redis.test",
        "redis://:big@owl#x@redis.test",
        "redis://:[owl@redis.test",
        "redis://:owl@redis.test/two",
        "redis://:owl@redis.test?owl=1",
        "redis://:owl@redis.test?retry_on_timeout=yes",
        "redis://:owl@redis.test?ssl_ca_certs=ca.pem",
        "rediss://:owl@redis.test?ssl_cert_reqs=owl",
        "redis+sentinel://:owl@redis.test:26379",
        "redis+sentinel://:owl@redis.test:port/tables",
    ],
)
def test_a_malformed_url_is_refused_without_being_dialled_or_quoted(url):
    with pytest.raises(StoreError, match="URL") as refused:
        pool_for(url)
    assert "owl" not in refused.value.detail


def test_a_unix_socket_works(tmp_path_factory, stack):
    folder = tmp_path_factory.mktemp("unix")
    stack.enter_context(Redis(folder, "--unixsocket", folder / "s"))
    assert listed(["--redis", f"unix://{folder / 's'}?db=1"]) == []


def test_rediss_checks_the_certificate_and_its_name(tmp_path, stack, start_server, wire):
    certificate, key, port = tmp_path / "redis.crt", tmp_path / "redis.key", free_port()
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=redis -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = [
        "--tls-port",
        port,
        "--tls-cert-file",
        certificate,
        "--tls-key-file",
        key,
        "--tls-auth-clients",
        "no",
    ]
    stack.enter_context(Redis(tmp_path / "redis", *tls, "--requirepass", "owlet"))

    url, trusting = f"rediss://:owlet@127.0.0.1:{port}", f"?ssl_ca_certs={certificate}"
    first, second = (start_server(store=["--redis", url + trusting]) for _ in range(2))
    dm = wire(new_table(first))
    watcher = wire(second.relink(dm.link))
    assert watcher.reach(dm.do("start_session")["seq"]) == dm.view
    assert "Sunless" in run("table", "list", *first.store).stdout

    for untrusted in (url, url.replace("127.0.0.1", "localhost") + trusting):
        message = failure("table", "list", "--redis", untrusted)
        assert "certificate verify failed" in message
        assert "owl" not in message
