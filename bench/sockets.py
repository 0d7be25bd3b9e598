"""The load's websocket client.

It does as little as a client can, because it shares the machine with what it measures: the servers are known
to send whole, uncompressed frames, and only the head of each message is decoded.
"""

import asyncio
import secrets
from base64 import b64encode
from collections.abc import Callable
from random import getrandbits
from typing import cast

from msgspec import Struct, json
from websockets.frames import Frame, Opcode

from .figures import Unsound
from .processes import HOST

# A browser's, since a server may keep them for as long as the socket is open.
HEADERS = (
    "Connection: Upgrade\r\nUpgrade: websocket\r\nPragma: no-cache\r\nCache-Control: no-cache\r\n"
    "User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 "
    "Safari/537.36\r\nOrigin: https://foundry.example.org\r\nAccept-Encoding: gzip, deflate, br, zstd\r\n"
    "Accept-Language: en-US,en;q=0.9\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits\r\n"
)


class Head(Struct, gc=False):
    type: str
    seq: int = 0
    id: str = ""


read_head = json.Decoder(Head).decode


def new_id() -> str:
    return f"{getrandbits(128):032x}"  # As long as a browser's.


class Socket(asyncio.Protocol):
    """Speaks Tokenflip's protocol. `hear` gets each message after the welcome; `fail`, any fault."""

    PATH = "/t/{table}/ws"
    transport: asyncio.Transport

    def __init__(
        self, table: str, key: str, hear: Callable[["Socket", Head, bytes], None], fail: Callable[[str], None]
    ) -> None:
        self.table, self.key, self.hear, self.fail = table, key, hear, fail
        self.seq = 0
        self.bytes_heard = 0
        self._unread = b""
        self._upgraded = False
        self._welcome = asyncio.get_running_loop().create_future()

    async def open(self, port: int) -> None:
        await asyncio.get_running_loop().create_connection(lambda: self, HOST, port)
        self.transport.write(
            f"GET {self.PATH.format(table=self.table)} HTTP/1.1\r\nHost: {HOST}:{port}\r\n"
            f"{HEADERS}Sec-WebSocket-Key: {b64encode(secrets.token_bytes(16)).decode()}\r\n\r\n".encode()
        )
        await self._welcome

    def send(self, message: object) -> None:
        self._write(json.encode(message))

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, error: Exception | None) -> None:
        if not self._welcome.done():
            self._welcome.set_exception(Unsound("A socket was closed before its welcome."))
        self.fail("A socket was closed.")

    def data_received(self, data: bytes) -> None:
        data, at = self._unread + data, 0
        if not self._upgraded:
            if b"\r\n\r\n" not in data:
                self._unread = data
                return
            self._upgraded, at = True, data.index(b"\r\n\r\n") + 4
            self._greet()
        while len(data) - at >= 2:
            start, length = at + 2, data[at + 1]
            if length >= 126:
                start += 2 if length == 126 else 8
                length = int.from_bytes(data[at + 2 : start])
            if len(data) < start + length:
                break
            opcode, at = data[at] & 0x0F, start + length
            if opcode == Opcode.TEXT:
                self.bytes_heard += length
                self._read(data[start:at])
            elif opcode == Opcode.PING:
                self._write(data[start:at], Opcode.PONG)
        self._unread = data[at:]

    def _greet(self) -> None:
        self.send({"type": "hello", "protocol": 1, "key": self.key})

    def _read(self, text: bytes) -> None:
        head = read_head(text)
        if head.type == "welcome" and not self._welcome.done():
            self.seq, self.bytes_heard = head.seq, 0
            self._welcome.set_result(None)
        else:
            self.hear(self, head, text)

    def _write(self, payload: bytes, opcode: Opcode = Opcode.TEXT) -> None:
        self.transport.write(Frame(opcode, payload).serialize(mask=True))


class SocketIoSocket(Socket):
    """The same messages, as Socket.IO events."""

    PATH = "/socket.io/?EIO=4&transport=websocket"
    EVENT = b'42["message",'
    PING, PONG, CONNECT = b"2", b"3", b"40"

    def send(self, message: object) -> None:
        self._write(b'42["command",%b]' % json.encode(message))

    def _greet(self) -> None:
        self._write(self.CONNECT + json.encode({"table": self.table, "key": self.key}))

    def _read(self, text: bytes) -> None:
        if text.startswith(self.EVENT):
            super()._read(text[len(self.EVENT) : -1])
        elif text == self.PING:
            self._write(self.PONG)
