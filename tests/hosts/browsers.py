"""Debian's Firefox and WebKit, which Playwright cannot drive, behind the few calls that a test needs."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager
from itertools import count

from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from websockets.sync.client import connect

from tests.support.processes import Process, free_port

WIDTH, HEIGHT = 500, 800
# Nothing but loopback is reached: all else goes to a proxy that is not there.
FIREFOX_PREFERENCES = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.dns.disabled": True,
}


def installed(command):
    path = shutil.which(command)
    assert path, f"{command} is not installed. `scripts/test` installs it."
    return path


class Listener(Process):
    def answers(self):
        socket.create_connection(("127.0.0.1", self.port)).close()
        return True

    def __exit__(self, *_):
        self.stop()  # So that it ends its own children.


class Firefox:
    """Over WebDriver BiDi, which Firefox speaks with no driver."""

    def __init__(self, link):
        self.link, self.ids = link, count()
        self.call("session.new", capabilities={})
        self.tab = self.call("browsingContext.create", type="tab")["context"]
        self.call(
            "browsingContext.setViewport", context=self.tab, viewport={"width": WIDTH, "height": HEIGHT}
        )

    def call(self, method, **params):
        self.link.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        answer = json.loads(self.link.recv(60))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        for address in ("about:blank", url):
            self.call("browsingContext.navigate", context=self.tab, url=address, wait="complete")

    def evaluate(self, expression):
        script = f"JSON.stringify(({expression}) ?? null)"
        done = self.call(
            "script.evaluate", expression=script, target={"context": self.tab}, awaitPromise=False
        )
        assert done["type"] == "success", done
        return json.loads(done["result"]["value"])

    def click(self, x, y, times=1):
        press = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self._perform("pointer", [{"type": "pointerMove", "x": x, "y": y}, *press * times])

    def type(self, text):
        self._perform("key", [{"type": half, "value": key} for key in text for half in ("keyDown", "keyUp")])

    def _perform(self, type, actions):
        source = {"type": type, "id": type, "actions": actions}
        self.call("input.performActions", context=self.tab, actions=[source])


class WebKit:
    def __init__(self, driver):
        self.driver = driver
        driver.set_window_size(WIDTH, HEIGHT)

    def open(self, url):
        for address in ("about:blank", url):
            self.driver.get(address)

    def evaluate(self, expression):
        return self.driver.execute_script(f"return ({expression}) ?? null")

    def click(self, x, y, times=1):
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(x, y)
        for _ in range(times):
            actions.pointer_action.click()
        actions.perform()

    def type(self, text):
        self.driver.switch_to.active_element.send_keys(text)


@contextmanager
def firefox(home):
    port, nowhere = free_port(), free_port()
    preferences = FIREFOX_PREFERENCES | {f"network.proxy.{kind}_port": nowhere for kind in ("http", "ssl")}
    (home / "user.js").write_text(
        "".join(f"user_pref({json.dumps(each)[1:-1]});\n" for each in preferences.items())
    )
    command = [installed("firefox-esr"), "--headless", "--profile", home, "--remote-debugging-port", port]
    with (
        Listener(command, port, home / "firefox.log", {"HOME": str(home)}),
        connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as link,
    ):
        yield Firefox(link)


@contextmanager
def webkit(home):
    port = free_port()
    command = [installed("WebKitWebDriver"), "--host=127.0.0.1", f"--port={port}"]
    with (
        virtual_display() as display,
        Listener(command, port, home / "webkit.log", {"HOME": str(home), "DISPLAY": display}),
        webdriver.Remote(f"http://127.0.0.1:{port}", options=webdriver.WebKitGTKOptions()) as driver,
    ):
        yield WebKit(driver)


@contextmanager
def virtual_display():
    command = [installed("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()
