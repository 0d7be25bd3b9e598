"""The browser's client and Python's are held to the same recorded conversations."""

import json

import pytest

from tests.support.processes import eventually
from tests.support.web_source import serve_web_source
from tests.transcripts.record import SCENES, record, stored
from tests.transcripts.replay import Replay
from tokenflip_widget import Client
from tokenflip_widget.errors import Refused

NAMES = [scene.__name__ for scene in SCENES]


class InPython:
    def open(self, link):
        self.connection = Client(link).connection

    def where(self):
        state, snapshot = self.connection.state, self.connection.snapshot
        return {"end": "online" if state == "live" else state, "seq": snapshot.seq, "view": snapshot.view}

    def ask(self, frame):
        try:
            return self.connection.request(frame)
        except Refused as refusal:
            return {"code": refusal.code, "message": refusal.message}

    def close(self):
        self.connection.close()


class InBrowser:
    def __init__(self, browser, server):
        # The page's policy would keep it from a socket on another port.
        self.page = serve_web_source(browser.new_page(bypass_csp=True))
        self.page.goto(server.url)

    def open(self, link):
        script = """async (link) => {
            const { Connection } = await import("/web/client/connection.js");
            const { parseLink } = await import("/web/client/link.js");
            window.connection = new Connection(parseLink(link));
        }"""
        self.page.evaluate(script, link)

    def where(self):
        # As text, since Playwright's own encoding drops a key named __proto__.
        script = "JSON.stringify({ end: connection.state, seq: connection.seq, view: connection.view })"
        return json.loads(self.page.evaluate(script))

    def ask(self, frame):
        script = """(frame) => (frame.type === "command"
            ? connection.command(frame.command).then((seq) => ({ seq }))
            : connection.request(frame)
        ).catch(({ code, message }) => ({ code, message }))"""
        return self.page.evaluate(script, frame)

    def close(self):
        self.page.close()


@pytest.fixture(params=["python", "browser"])
def client(request, browser, server):
    driver = InPython() if request.param == "python" else InBrowser(browser, server)
    yield driver
    driver.close()


def essence(answer):
    """What a caller learns from an answer."""
    if "seq" in answer:
        return answer["seq"]
    return {name: value for name, value in answer.items() if name not in ("type", "id")}


def follow(client, transcript):
    *steps, end = transcript
    with Replay(steps) as replay:
        client.open(replay.link)
        replay.opened.set()
        for step in (step for step in steps if "ask" in step):
            eventually(lambda at=step["at"]: client.where()["seq"] == at)
            assert essence(client.ask(step["ask"])) == essence(step["outcome"])
        eventually(lambda: not replay.left and client.where()["end"] == end["end"])
        eventually(lambda: client.where()["seq"] == end["seq"])
        assert client.where() == end
        assert replay.faults == []


@pytest.mark.parametrize("name", NAMES)
def test_a_client_follows_the_transcript(client, name):
    follow(client, stored(name))


@pytest.mark.parametrize("code", ["unavailable", "rate_limited"])
def test_not_now_is_no_answer_to_a_resent_command(client, code):
    *before, resend, duplicate, end = stored("a_lost_answer")
    not_now = {"server": {"type": "refused", "id": resend["client"]["id"], "code": code, "message": "Later."}}
    follow(client, [*before, resend, not_now, resend, duplicate, end])


def outline(step):
    """A step without its times, random ids and wording."""
    frame = step.get("server", {})
    return (
        sorted(step),
        step.get("close"),
        frame.get("type"),
        frame.get("code"),
        frame.get("seq"),
        sorted(frame),
    )


def test_the_server_still_talks_as_recorded(tmp_path):
    for name, steps in record(tmp_path).items():
        assert list(map(outline, steps)) == list(map(outline, stored(name))), f"Record {name} again."
