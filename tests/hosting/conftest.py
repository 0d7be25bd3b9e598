import json
from contextlib import ExitStack

import pytest
from redis import Redis as RedisClient

from tests.hosting.tools import ROOT
from tests.support.processes import Redis, Server
from tests.support.relay import Relay


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def own_redis(tmp_path, stack):
    return stack.enter_context(Redis(tmp_path / "redis"))


@pytest.fixture
def redis_client(own_redis, stack):
    return stack.enter_context(RedisClient.from_url(own_redis.url))


@pytest.fixture
def relay(own_redis, stack):
    """In front of `own_redis`."""
    relay = stack.enter_context(Relay(own_redis.port))
    relay.flags = ["--redis", f"redis://127.0.0.1:{relay.port}"]
    return relay


@pytest.fixture
def sqlite(tmp_path):
    return ["--data", tmp_path / "data"]


@pytest.fixture(params=["redis", "sqlite"])
def store(request, sqlite):
    """The flags of each kind of store, empty."""
    return sqlite if request.param == "sqlite" else request.getfixturevalue("own_redis").flags


@pytest.fixture
def start_tuned(tmp_path, stack, sqlite):
    """Like `start_server`, with constants changed: `{"limits.SOCKETS": 3}`."""
    started = []

    def start(constants, *flags, store=sqlite):
        environment = {"TUNED": json.dumps(constants), "PYTHONPATH": str(ROOT)}
        started.append(server := Server(tmp_path, store, *flags, environment=environment))
        server.command[2] = "tests.hosting.tuned"
        return stack.enter_context(server)

    yield start
    for server in started:
        assert "Traceback" not in server.output(), server.output()


@pytest.fixture(scope="module")
def unthrottled(redis, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), redis.flags, "--rate-limit", 0) as server:
        yield server
    assert "Traceback" not in server.output(), server.output()
