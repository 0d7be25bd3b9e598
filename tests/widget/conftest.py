from contextlib import ExitStack

import pytest

from tests.support.relay import Relay
from tests.widget.evening import play_evening
from tokenflip_widget import Client


@pytest.fixture
def client():
    """Opens clients, and closes them afterwards."""
    with ExitStack() as opened:
        yield lambda link, timeout=60: opened.enter_context(Client(link, timeout=timeout))


@pytest.fixture
def dm(client, dm_link):
    return client(dm_link)


@pytest.fixture
def evening(dm):
    """The DM's client, well into a session."""
    play_evening(dm)
    return dm


@pytest.fixture
def relay(server):
    with Relay(server.port) as opened:
        opened.relink = lambda link: link.replace(f":{server.port}/", f":{opened.port}/")
        yield opened
