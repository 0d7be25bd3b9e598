import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support.processes import Redis, Server
from tests.support.wire import Wire

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="session")
def redis(tmp_path_factory):
    """Shared by the whole run. A test that kills Redis starts its own."""
    with Redis(tmp_path_factory.mktemp("redis")) as process:
        yield process


@pytest.fixture(scope="session")
def server(redis, tmp_path_factory):
    """Shared by the whole run. A test that kills a server uses `start_server`."""
    with Server(tmp_path_factory.mktemp("server"), redis.flags) as process:
        yield process
    assert "Traceback" not in process.output(), process.output()


@pytest.fixture(scope="session")
def second_server(redis, tmp_path_factory):
    """Another process on the same Redis."""
    with Server(tmp_path_factory.mktemp("server"), redis.flags) as process:
        yield process
    assert "Traceback" not in process.output(), process.output()


@pytest.fixture
def start_server(tmp_path):
    """Starts a server of the test's own: on SQLite, unless `store` is given."""
    started = []

    def start(*flags, store=None, environment=None):
        store = store or ["--data", tmp_path / "data"]
        started.append(Server(tmp_path, store, *flags, environment=environment).start())
        return started[-1]

    yield start
    for process in started:
        process.kill()
    for process in started:
        assert "Traceback" not in process.output(), process.output()


@pytest.fixture
def dm_link(server):
    """A new, empty table on the shared server."""
    return server.create_table()


@pytest.fixture
def wire():
    """Opens bare websocket clients, and closes them afterwards."""
    opened = []

    def open_wire(link, **hello):
        opened.append(Wire(link, **hello))
        return opened[-1]

    yield open_wire
    for client in opened:
        client.close()


# Playwright holds this thread's event loop while it runs, so it must end before any async test begins.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "Chromium is not installed. `scripts/test` installs it."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)
