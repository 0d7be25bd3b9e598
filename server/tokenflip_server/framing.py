"""Messages as websocket frames (RFC 6455, 5.2), which suit every socket: nothing in them is negotiated.

aiohttp's own sends are coroutines that frame and compress a message anew for each socket, and wait on a slow
one. A large message is cut up: into fragments, or for a client that asked, into compressed parts that it can
count.
"""

import asyncio
import zlib
from collections.abc import Iterable
from struct import pack

from msgspec import Struct

from .encoding import encode_short

FINAL, TEXT, BINARY, PING, PONG = 0x80, 0x1, 0x2, 0x9, 0xA
FRAGMENT_BYTES = 64 * 1024
STRETCH_BYTES = 256 * 1024  # Cut up between two turns of the event loop.
PART_BYTES = 16 * 1024
WORTH_COMPRESSING = 8 * 1024  # Any less arrives in a connection's first flight of packets anyway.


def frame(first_byte: int, payload: bytes) -> bytes:
    size = len(payload)
    if size < 126:
        return pack("!BB", first_byte, size) + payload
    if size < 2**16:
        return pack("!BBH", first_byte, 126, size) + payload
    return pack("!BBQ", first_byte, 127, size) + payload


def framed(message: object) -> bytes:
    return frame(FINAL | TEXT, encode_short(message))


class Piece(Struct, frozen=True):
    """Some of a message's text: as it is while that is short, else in frames that hold `size` bytes."""

    text: bytes = b""
    frames: list[bytes] = []
    size: int = 0


NO_ENDING = Piece()


async def ending(texts: Iterable[bytes], compress: bool) -> Piece:
    """An end that many messages can share. However long it is, little of it is ever held as text."""
    pieces, text = [], b""
    for more in texts:
        if len(text) > STRETCH_BYTES:
            pieces.append(await _cut(text, compress, first=False, last=False))
            await asyncio.sleep(0)
            text = b""
        text += more
    if not pieces and _is_short(text, compress):
        return Piece(text)
    pieces.append(await _cut(text, compress, first=False, last=True))
    return Piece(
        b"", [frame for piece in pieces for frame in piece.frames], sum(piece.size for piece in pieces)
    )


async def message(start: bytes, compress: bool, end: Piece = NO_ENDING) -> list[bytes]:
    text = start + end.text
    if not end.frames and _is_short(text, compress):
        return [frame(FINAL | TEXT, text)]
    own = await _cut(text, compress, first=True, last=not end.frames)
    notice = [framed({"type": "parts", "bytes": own.size + end.size})] if compress else []
    return notice + own.frames + end.frames


def _is_short(text: bytes, compress: bool) -> bool:
    return len(text) < (WORTH_COMPRESSING if compress else FRAGMENT_BYTES)


async def _cut(text: bytes, compress: bool, *, first: bool, last: bool) -> Piece:
    if compress:
        data = await asyncio.to_thread(_deflated, text, last)
        parts = [frame(FINAL | BINARY, data[at : at + PART_BYTES]) for at in range(0, len(data), PART_BYTES)]
        return Piece(frames=parts, size=len(data))
    starts = range(0, len(text), FRAGMENT_BYTES)
    fragments = [
        frame(
            TEXT * (first and at == 0) | FINAL * (last and at == starts[-1]), text[at : at + FRAGMENT_BYTES]
        )
        for at in starts
    ]
    return Piece(frames=fragments, size=len(text))


def _deflated(text: bytes, last: bool) -> bytes:
    """Raw deflate has no checksum, so pieces compressed apart make one stream when joined."""
    deflater = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    return deflater.compress(text) + deflater.flush(zlib.Z_FINISH if last else zlib.Z_SYNC_FLUSH)
