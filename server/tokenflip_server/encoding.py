"""Whatever the server stores or sends, as JSON."""

from msgspec import json

_encoder, _scratch = json.Encoder(), bytearray()

encode = _encoder.encode


def encode_short(value: object) -> bytes:
    """Quicker, as one buffer serves every call. That buffer never shrinks, and is the event loop's alone."""
    _encoder.encode_into(value, _scratch)
    return bytes(_scratch)
