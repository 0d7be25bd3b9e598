import pytest
from playwright.sync_api import expect

from tests.page.screen import DESKTOP, Screen
from tests.support.presses import without_press_delay

expect.set_options(timeout=20_000)


@pytest.fixture
def visit(browser):
    """Opens a link in a browser of its own. Any script error, missing string or CSP breach fails the test."""
    screens = []

    def open_screen(link, device=DESKTOP, *, press_delay=False, **options):
        context = browser.new_context(**device, **options)
        screens.append(Screen(context if press_delay else without_press_delay(context), link))
        return screens[-1]

    yield open_screen
    for screen in screens:
        screen.page.context.close()
    assert [fault for screen in screens for fault in screen.faults] == []


@pytest.fixture
def dm(wire, dm_link):
    """The DM's bare socket, at a session of Ana, Ben and Cleo: the players hold 2 tokens and the DM 1."""
    client = wire(dm_link)
    client.seat("Ana", "Ben", "Cleo")
    client.do("start_session")
    return client
