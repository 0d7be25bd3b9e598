import json
import secrets
from urllib.request import Request, urlopen

import pytest

from tests.foundry.game import Game, Windows
from tests.foundry.world import World
from tests.support.loaded_dice import LoadedServer
from tests.support.relay import Relay

HOST_KEY = secrets.token_hex(16)


def new_table(server):
    """Over HTTP, which spares each test the command line's start."""
    headers = {"Authorization": f"Bearer {HOST_KEY}", "Content-Type": "application/json"}
    with urlopen(Request(f"{server.url}/tables", b'{"name": "The Sunless Road"}', headers)) as response:
        return json.load(response)["dm_link"]


@pytest.fixture(scope="session")
def loaded_server(redis, tmp_path_factory):
    process = LoadedServer(tmp_path_factory.mktemp("loaded"), redis.flags)
    process.environment["TOKENFLIP_HOST_KEY"] = HOST_KEY
    with process:
        yield process
    assert "Traceback" not in process.output(), process.output()


@pytest.fixture
def server_dice(loaded_server):
    """Call it with the faces that the server's next dice will show."""
    yield loaded_server.load
    loaded_server.load()


@pytest.fixture
def dnd5e():
    """A test that depends on the version's message shapes parametrises this."""
    return "5.3"


@pytest.fixture(scope="module")
def windows(browser):
    return Windows(browser)


@pytest.fixture
def empty_game(windows, loaded_server, dnd5e):
    """A new world and a new table, with no browser open yet."""
    with World(dnd5e) as world:
        game = Game(windows, world, new_table(loaded_server))
        yield game
        game.close()


@pytest.fixture
def game(empty_game):
    return empty_game.begin()


@pytest.fixture
def relay(empty_game, loaded_server):
    """The game's browsers reach the server through this, which can hold or cut their traffic."""
    with Relay(loaded_server.port) as relay:
        empty_game.relay = relay
        empty_game.link = empty_game.link.replace(f":{loaded_server.port}/", f":{relay.port}/")
        yield relay


@pytest.fixture
def relayed_game(empty_game, relay):
    return empty_game.begin()
