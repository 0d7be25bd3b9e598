"""A websocket server that plays the server's half of a transcript, and checks the client's."""

import json
import socket
import threading
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.transcripts.record import KEY


class Replay:
    def __init__(self, steps):
        self.left = [step for step in steps if step.keys() & {"client", "server", "close"}]
        self.faults = []
        self.opened = threading.Event()  # A client that is closed on while it opens may rightly not open.
        self._ids = {}  # The client's own id for each recorded one.
        self._server = serve(self._play, "127.0.0.1", 0)
        self.link = f"http://127.0.0.1:{self._server.socket.getsockname()[1]}/t/table#{KEY}"

    def _play(self, client):
        with suppress(ConnectionClosed):
            while self.left:
                step = self.left.pop(0)
                if "close" in step:
                    self.opened.wait()
                if "client" in step:
                    self._expect(step["client"], self._next_frame(client))
                elif "server" in step:
                    frame = step["server"]
                    if frame.get("id") in self._ids:
                        frame = frame | {"id": self._ids[frame["id"]]}
                    client.send(json.dumps(frame))
                elif step["close"] == 1006:
                    return client.socket.shutdown(socket.SHUT_RDWR)
                else:
                    return client.close(step["close"], step["reason"])
            self.faults.append(f"Past the end: {self._next_frame(client)}")
        return None

    def _next_frame(self, client):
        while (frame := json.loads(client.recv()))["type"] == "ping":
            client.send(json.dumps({"type": "pong", "id": frame["id"]}))
        return frame

    def _expect(self, wanted, frame):
        for name in ("since", "resume", "compress"):  # Each client asks for the welcome that suits it.
            frame.pop(name, None)
        if "id" in wanted:
            wanted = wanted | {"id": self._ids.setdefault(wanted["id"], frame.get("id"))}
        if frame != wanted:
            self.faults.append(f"Wanted {wanted}, got {frame}")

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.opened.set()
        self._server.shutdown()
