"""A bare, blocking websocket client that keeps every frame. It shares no code with the real clients."""

import json
import secrets

from websockets.sync.client import connect


def table_of(link):
    return link.partition("#")[0].rpartition("/")[2]


def socket_url(link):
    return "ws" + link.partition("#")[0].removeprefix("http") + "/ws"


def merged(view, patch):
    if not isinstance(patch, dict):
        return patch
    both = (view if isinstance(view, dict) else {}) | patch
    return {
        key: merged(view.get(key) if isinstance(view, dict) else None, patch[key]) if key in patch else value
        for key, value in both.items()
        if value is not None
    }


class Wire:
    def __init__(self, link, **hello):
        self.link, self.key = link, link.partition("#")[2]
        self.frames, self.view, self.seq = [], None, 0
        self.socket = connect(socket_url(link), max_size=None, max_queue=None, proxy=None).__enter__()
        self.send(type="hello", protocol=1, key=self.key, **hello)
        self.welcome = self.receive()

    def send(self, **frame):
        self.socket.send(json.dumps(frame))

    def read(self, seconds):
        return self.socket.recv(seconds)

    def receive(self, seconds=30):
        frame = json.loads(self.read(seconds))
        self.frames.append(frame)
        if frame["type"] == "welcome":
            self.view, self.seq = frame["view"], frame["seq"]
        elif frame["type"] == "update":
            assert frame["seq"] == self.seq + 1, "updates must come in order, with no gap"
            self.view, self.seq = merged(self.view, frame["patch"]), frame["seq"]
        return frame

    def until(self, condition):
        while not condition(frame := self.receive()):
            pass
        return frame

    def answer(self, id):
        return self.until(lambda frame: frame.get("id") == id)

    def reach(self, seq):
        """Read until the view is at `seq`, and return the view."""
        while self.seq < seq:
            self.receive()
        return self.view

    def ask(self, type, **fields):
        """Send any request, and return its answer."""
        fields.setdefault("id", secrets.token_hex(8))
        self.send(type=type, **fields)
        return self.answer(fields["id"])

    def attempt(self, op, **fields):
        """Send a command, and return its update or refusal. Write `as_` for `as`."""
        self.drain()
        command = {name.rstrip("_"): value for name, value in fields.items()}
        return self.ask("command", seen=self.seq, command={"op": op, **command})

    def do(self, op, **fields):
        answer = self.attempt(op, **fields)
        assert answer["type"] == "update", answer
        return answer

    def drain(self):
        """Read what has arrived so far."""
        try:
            while True:
                self.receive(0)
        except TimeoutError:
            return self.view

    def refresh(self):
        """The view as the store has it now: no answer is given until the head has been checked."""
        self.ask("quote", command={"op": "end_session"})
        return self.view

    def invite(self, player=None):
        """Returns a link."""
        return self.ask("invite", player=player)["link"]

    def seat(self, *names, level=5):
        """Seat players, whose ids are their names in lower case."""
        for name in names:
            character = {"name": f"{name}'s hero", "level": level}
            self.do("seat_player", player=name.lower(), name=name, character=character)

    def close(self):
        self.socket.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
