"""One seat's socket: it follows the table, reconnects, and sends each command exactly once.

A thread of its own reads the socket, so the table stays current while the notebook is busy. That thread
alone replaces `snapshot`, and never runs a caller's code. A caller's own thread sends, waits and resends.
"""

import json
import logging
import random
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from queue import Empty, SimpleQueue
from typing import Any, Literal

import msgspec
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import ClientConnection, connect

from tokenflip_rules import Table, merge

from .errors import BadLink, OutcomeUnknown, Refused, TokenflipError, Unreachable
from .link import Link
from .reading import read

Frame = dict[str, Any]

PROTOCOL = 1
BAD_HELLO = 4400
BAD_KEY = 4401
LARGEST_SENT = 64 * 1024  # The server hangs up on a larger frame, and its reason can be lost on the way.
LARGEST_RECEIVED = 64 * 2**20
HEARTBEAT = 10.0
SHORTEST_BACKOFF = 0.05
LONGEST_BACKOFF = 3.0
RESEND_PAUSE = 0.1

# Without a handler, Python would print a traceback into the notebook for every dropped socket.
logger = logging.getLogger(__name__)
logger.addHandler(logging.NullHandler())
# At DEBUG, websockets logs each frame, and `hello` holds the key.
logger.setLevel(logging.INFO)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The table as of one entry."""

    seq: int
    view: dict[str, Any]

    @cached_property
    def table(self) -> Table:
        return read(self.view | {"seq": self.seq}, Table)


@dataclass
class _Sent:
    """A frame that waits for its answer. `None` in place of one means that the socket dropped."""

    type: str
    answers: SimpleQueue[Frame | None] = field(default_factory=SimpleQueue)


class Connection:
    """Opens at once or raises. From then on it mends itself until it is closed or its key stops working."""

    seat: str
    snapshot: Snapshot
    state: Literal["connecting", "live", "reconnecting", "closed"]

    def __init__(self, link: Link, *, timeout: float) -> None:
        self.link = link
        self.timeout = timeout
        self.state = "connecting"
        self.problem: TokenflipError = Unreachable(f"The server at {link.server} did not answer.")
        self._changed = threading.Condition()
        self._socket: ClientConnection | None = None
        self._sent: dict[str, _Sent] = {}
        self._overhearing: list[SimpleQueue[Frame]] = []
        self._welcome: Frame = {}
        self._clock_offset = 0.0
        self._reader = threading.Thread(target=self._stay_connected, name="tokenflip-socket", daemon=True)
        self._reader.start()
        try:
            self._wait_until(lambda: self.state != "connecting", None)
            self.check_open()
        except BaseException:
            self.close()
            raise

    def check_open(self) -> None:
        if self.state == "closed":
            raise self.problem.with_traceback(None)

    def now(self) -> float:
        """The time on the server's clock."""
        return time.time() + self._clock_offset

    @property
    def news(self) -> object:
        """Differs after each change of `snapshot` or `state`."""
        return self.snapshot, self.state

    def wait_for_news(self, known: object, timeout: float | None) -> bool:
        return self._wait_until(lambda: self.news != known, timeout)

    def _wait_until(self, condition: Callable[[], object], timeout: float | None) -> bool:
        """False if the time ran out. `condition` holds up the reader, so it is never a caller's."""
        with self._changed:
            return bool(self._changed.wait_for(condition, timeout))

    def close(self) -> None:
        self._end(Unreachable("This client is closed. Connect again."))
        if socket := self._socket:
            socket.close()
        self._reader.join()

    def overhear(self) -> SimpleQueue[Frame]:
        """A queue of every frame from now on, and a `kernel.dropped` one each time the socket is lost."""
        frames: SimpleQueue[Frame] = SimpleQueue()
        with self._changed:
            self._overhearing.append(frames)
        return frames

    def stop_overhearing(self, frames: SimpleQueue[Frame]) -> None:
        with self._changed:
            self._overhearing.remove(frames)

    def repeat_welcome(self, frames: SimpleQueue[Frame], **extra: object) -> None:
        """Queue the table as it stands, in its right place among the updates."""
        with self._changed:
            now = {"seq": self.snapshot.seq, "view": self.snapshot.view, "now": self.now(), **extra}
            frames.put(self._welcome | now if self.state == "live" else self._dropped())

    def forward(self, frame: Frame) -> None:
        """Send another's frame, if the socket is up. They overhear the answer, and do their own resending."""
        with self._changed:
            socket = self._socket if self.state == "live" else None
        if socket:
            with suppress(ConnectionClosed):
                socket.send(
                    json.dumps(frame, ensure_ascii=False, separators=(",", ":")).encode(errors="replace"),
                    text=True,
                )

    def _dropped(self) -> Frame:
        return {"type": "kernel.dropped", "message": str(self.problem), "final": self.state == "closed"}

    def _pass_on(self, frame: Frame) -> None:
        for frames in self._overhearing:
            frames.put(frame)

    def request(self, frame: Frame) -> Frame:
        """Send `frame` under a new id until it is answered, and return the answer or raise its refusal."""
        frame = {**frame, "id": secrets.token_urlsafe(12)}
        deadline = time.monotonic() + self.timeout
        may_have_landed = False
        refusal = None
        while socket := self._live_socket(deadline):
            if frame["type"] == "command" and not may_have_landed:
                frame["seen"] = self.snapshot.seq
            answer = self._exchange(socket, frame, deadline)
            if answer is None:
                may_have_landed = frame["type"] in ("command", "rotate")
                continue
            if answer["type"] != "refused":
                return answer
            refusal = Refused(answer["code"], answer["message"])
            if may_have_landed and refusal.code == "stale":
                raise OutcomeUnknown(refusal.message)
            # An only copy is stale if this client was far behind, and by now it has caught up.
            if refusal.code not in ("rate_limited", "unavailable" if may_have_landed else "stale"):
                raise refusal
            time.sleep(RESEND_PAUSE)
        cause = self.problem if self.state != "live" else refusal or Unreachable("The server did not answer.")
        if may_have_landed:
            raise OutcomeUnknown(f"{cause} The change was sent, so check the ledger before you repeat it.")
        raise cause.with_traceback(None)

    def _live_socket(self, deadline: float) -> ClientConnection | None:
        with self._changed:
            self._wait_until(lambda: self.state != "reconnecting", deadline - time.monotonic())
            return self._socket if self.state == "live" and time.monotonic() < deadline else None

    def _exchange(self, socket: ClientConnection, frame: Frame, deadline: float) -> Frame | None:
        text = _encode(frame)
        sent = _Sent(frame["type"])
        with self._changed:
            if socket is not self._socket:
                return None
            self._sent[frame["id"]] = sent
        try:
            with suppress(ConnectionClosed):  # The reader sees that too, and says so.
                socket.send(text, text=True)
            return sent.answers.get(timeout=max(0, deadline - time.monotonic()))
        except Empty:
            return None
        finally:
            with self._changed:
                del self._sent[frame["id"]]

    def _stay_connected(self) -> None:
        backoff = 0.0
        while not self._wait_until(lambda: self.state == "closed", backoff * random.uniform(0.5, 1)):
            link = self.link
            try:
                self._follow(link)
                problem: TokenflipError = Unreachable("Catching up with the table.")
            except Exception as error:  # Whatever it is, callers are waiting to hear of it.
                problem = _explain(error, link)
            backoff = (
                min(backoff * 2, LONGEST_BACKOFF) if backoff and self.state != "live" else SHORTEST_BACKOFF
            )
            with self._changed:
                if self.state == "connecting" or isinstance(problem, BadLink):
                    self._end(problem)
                elif self.state != "closed":
                    self.state, self.problem = "reconnecting", problem
                self._socket = None
                for sent in self._sent.values():
                    sent.answers.put(None)
                self._pass_on(self._dropped())
                self._changed.notify_all()

    def _follow(self, link: Link) -> None:
        """Read one socket until it fails, or until a new one is needed for a gap or a new key."""
        with connect(
            link.websocket,
            compression=None,
            max_size=LARGEST_RECEIVED,
            open_timeout=self.timeout,
            ping_interval=HEARTBEAT,
            ping_timeout=HEARTBEAT,
            close_timeout=1,
            logger=logger,
        ) as socket:
            self._socket = socket
            with suppress(ConnectionClosed):  # `recv` raises it again, with the server's reason.
                socket.send(_encode({"type": "hello", "protocol": PROTOCOL, "key": link.key}), text=True)
            while self.state != "closed" and self.link is link:
                frame = msgspec.json.decode(
                    socket.recv(None if self.state == "live" else self.timeout), type=Frame
                )
                if frame["type"] == "update" and frame["seq"] != self.snapshot.seq + 1:
                    return
                with self._changed:
                    self._take(frame)
                    self._pass_on(frame)
                    self._changed.notify_all()

    def _take(self, frame: Frame) -> None:
        if frame["type"] == "welcome":
            self.seat = frame["you"].get("player", frame["you"]["role"])
            self._clock_offset = frame["now"] - time.time()
            read(frame["view"], Table)  # A server that lacks what this client needs fails here, and plainly.
            self._welcome, self.snapshot = frame, Snapshot(frame["seq"], frame["view"])
            if self.state != "closed":
                self.state = "live"
        elif frame["type"] == "update":
            self.snapshot = Snapshot(frame["seq"], merge(self.snapshot.view, frame["patch"]))
            if frame["entry"]["by"] != self.seat:
                return
        if sent := self._sent.get(frame.get("id", "")):
            if sent.type == "rotate" and frame["type"] == "invited":
                self.link = replace(self.link, key=frame["key"])
                self.state, self.problem = "reconnecting", Unreachable("Changing to the new key.")
            sent.answers.put(frame)

    def _end(self, problem: TokenflipError) -> None:
        with self._changed:
            if self.state != "closed":
                self.state, self.problem = "closed", problem
                self._pass_on(self._dropped())
            self._changed.notify_all()


def _encode(frame: Frame) -> bytes:
    try:
        text = msgspec.json.encode(frame, enc_hook=_plain)
    except (TypeError, UnicodeError) as error:
        raise Refused("invalid", f"That value cannot be sent: {error}.") from None
    if len(text) > LARGEST_SENT:
        raise Refused(
            "invalid", f"That is {len(text):,} bytes, and the limit is {LARGEST_SENT:,}. Shorten its text."
        )
    return text


def _plain(value: object) -> object:
    """Numbers taken from a DataFrame are NumPy's, not Python's."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{type(value).__name__} is not text, a number or a list")


def _explain(error: Exception, link: Link) -> TokenflipError:
    if isinstance(error, ConnectionClosed) and error.rcvd:
        if error.rcvd.code == BAD_KEY:
            return BadLink(
                f"That link opens no table at {link.server}: its key is wrong or was revoked, or the table "
                f"is gone. The host can make a new DM link with `tokenflip table rotate {link.table}`."
            )
        if error.rcvd.code == BAD_HELLO:
            return BadLink(f"The server at {link.server} speaks another protocol: {error.rcvd.reason}")
        if error.rcvd.reason:
            return Unreachable(f"The server at {link.server} closed the connection: {error.rcvd.reason}")
    if isinstance(error, msgspec.MsgspecError):
        return Unreachable(f"The server at {link.server} runs another version of Tokenflip ({error}).")
    if isinstance(error, InvalidStatus):
        return Unreachable(
            f"{link.server} answered with HTTP {error.response.status_code}. "
            "Check that it is a Tokenflip server, and that it is running."
        )
    cause = getattr(error, "strerror", None) or str(error) or "timed out"
    return Unreachable(f"The server at {link.server} cannot be reached ({cause}). Check that it is running.")
