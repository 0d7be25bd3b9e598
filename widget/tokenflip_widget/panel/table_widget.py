"""The shared components in a cell. `web/notebook/kernel.js` is the other end.

Their frames pass through the kernel's client, so the key stays in the kernel and the browser needs no route
to the server. They travel as messages, never as widget state, so none is saved with the notebook.
The kernel's own frames go among the server's, with types that start with `kernel.`.
"""

import threading
import time
from importlib.resources import files
from queue import Empty
from typing import Any

import anywidget
import traitlets

from ..connection import Frame
from ..plain_client import PlainClient
from . import saving

BUNDLE = files("tokenflip_widget") / "bundle"
BEAT = 1.0  # Seconds. A browser that hears nothing for three takes the kernel for dead.
GATHER = 0.01  # Jupyter drops messages past 1,000 a second, so a burst of frames goes as one.
UNASKED_WELCOMES = 30


class TableWidget(anywidget.AnyWidget):
    _esm = (BUNDLE / "panel.js").read_text("utf-8")
    _css = (BUNDLE / "panel.css").read_text("utf-8")
    url = traitlets.Unicode().tag(sync=True)

    def __init__(self, client: PlainClient) -> None:
        super().__init__(url=client.link.page)
        self._client, self._connection = client, client.connection
        self._frames = self._connection.overhear()
        self._asked: set[str] = set()
        # A browser's `hello` waits behind a running cell, so it is welcomed before it is heard from.
        self._welcomes_due = UNASKED_WELCOMES
        self.on_msg(self._hear)
        self._relay = threading.Thread(target=self._keep_relaying, name="tokenflip-panel", daemon=True)
        self._relay.start()

    def close(self) -> None:
        if self._relay.is_alive():
            self._frames.put({"type": "kernel.dropped", "message": "This panel is closed.", "final": True})
            self._relay.join(BEAT)
        super().close()

    def _hear(self, _widget: object, frame: Frame, _buffers: object) -> None:
        """Runs on the kernel's own thread, between cells."""
        self._frames.put({"type": "kernel.heard", "id": frame.get("id")})
        if frame["type"] == "hello":
            self._welcomes_due = 0
            self._connection.repeat_welcome(self._frames)
        elif frame["type"] in saving.ERRANDS:
            self._frames.put({"type": "kernel.done", "id": frame["id"]} | self._run_errand(frame))
        elif frame["type"] != "rotate":  # Its answer holds the DM's new key.
            self._asked.add(frame["id"])
            self._connection.forward(frame)

    def _run_errand(self, frame: Frame) -> dict[str, Any]:
        try:
            return {"message": saving.ERRANDS[frame["type"]](self._client, **frame["with"])}
        except Exception as error:  # Whatever it is, a button is waiting to hear of it.
            return {"message": str(error), "failed": True}

    def _keep_relaying(self) -> None:
        sent_at = greeted_at = time.time()
        while True:
            frames = [frame for frame in self._gather() if self._is_for_the_browser(frame)]
            self.send({"frames": frames})
            if any(frame["type"] == "kernel.dropped" and frame["final"] for frame in frames):
                return self._connection.stop_overhearing(self._frames)
            if time.time() - sent_at > 2 * BEAT:  # The browser may have given this kernel up.
                self._welcomes_due = UNASKED_WELCOMES
            sent_at = time.time()
            if self._welcomes_due and sent_at - greeted_at >= BEAT / 2:
                self._welcomes_due, greeted_at = max(0, self._welcomes_due - 1), sent_at
                self._connection.repeat_welcome(self._frames, unasked=True)

    def _gather(self) -> list[Frame]:
        try:
            first = self._frames.get(timeout=BEAT)
        except Empty:
            return []
        time.sleep(GATHER)
        return [first, *(self._frames.get() for _ in range(self._frames.qsize()))]

    def _is_for_the_browser(self, frame: Frame) -> bool:
        """Answers to Python's own requests are not: one may hold a key."""
        asked = frame.get("id") in self._asked
        if frame["type"] != "kernel.heard":
            self._asked.discard(frame.get("id", ""))
        return asked or frame["type"] in ("welcome", "update") or frame["type"].startswith("kernel.")
