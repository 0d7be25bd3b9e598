"""A websocket client that reads only when told to, and sends any frames at all."""

import json
import socket
from urllib.parse import urlsplit

from websockets.frames import Frame, Opcode

HANDSHAKE = (
    "GET {path}/ws HTTP/1.1\r\nHost: {netloc}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
PING = Frame(Opcode.PING, b"").serialize(mask=True)


def text(message):
    return Frame(Opcode.TEXT, json.dumps(message).encode()).serialize(mask=True)


class RawSocket(socket.socket):
    def __init__(self, link):
        super().__init__()
        address = urlsplit(link)
        self.key = address.fragment
        self.settimeout(30)
        self.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        self.connect((address.hostname, address.port))
        self.sendall(HANDSHAKE.format(path=address.path, netloc=address.netloc).encode())
        self.read_until(b"\r\n\r\n")

    def hello(self, wait=True, **fields):
        self.sendall(text({"type": "hello", "protocol": 1, "key": self.key, **fields}))
        if wait:
            self.read_until(b'"welcome"')

    def read_until(self, wanted):
        heard = b""
        while wanted not in heard:
            more = self.recv(4096)
            assert more, f"closed after {heard[-200:]!r}"
            heard += more
        return heard
