"""Seeded ways to spoil a piece of JSON."""

import copy
import json

# No field of any frame or entry takes one of these.
NEVER_VALID = ([[[]]], {"\0": [[]]}, [{"op": {}}], {"op": [None]})
# These suit some fields, so a frame with one may be sound.
ODD = (
    None,
    True,
    0,
    -1,
    1.5,
    2**63,
    -(10**30),
    1e308,
    "",
    " ",
    "\0",
    "dm",
    "viewer",
    "__proto__",
    "{0}",
    "🐉" * 5000,
    [],
    {},
)


def places(value):
    """Each container in `value`, with each of its keys."""
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def with_one_of(values, document, chance):
    document = copy.deepcopy(document)
    container, key = chance.choice(list(places(document)))
    container[key] = chance.choice(values)
    return json.dumps(document).encode()


def with_a_bit_flipped(data, chance, at=None):
    flipped = bytearray(data)
    flipped[chance.randrange(len(data)) if at is None else at] ^= 1 << chance.randrange(8)
    return bytes(flipped)


def malformed(document, chance):
    """Bytes that cannot be read as what `document` is."""
    whole = json.dumps(document).encode()
    at = chance.randrange(1, len(whole))
    match chance.randrange(10):
        case 0:
            return whole[:at]
        case 1:
            return whole[:at] + chance.choice([b"\xff", b"\xc3", b"\xed\xa0\x80", b"\0"]) + whole[at:]
        case 2:
            return b"\1" + chance.randbytes(chance.randrange(200))
        case 3:
            return whole + chance.choice([b"}", b",", b"x", whole])
        case 4:
            depth = chance.choice([3, 100, 2000, 20_000])
            return with_one_of(["NEST"], document, chance).replace(b'"NEST"', b"[" * depth + b"]" * depth)
        case 5:
            literal = chance.choice([b"NaN", b"Infinity", b"1e999", b'"\\ud800"', b"01", b"'a'"])
            return with_one_of(["LITERAL"], document, chance).replace(b'"LITERAL"', literal)
        case 6:
            return json.dumps(chance.choice([[document], 7, None, "hello", {}])).encode()
    return with_one_of(NEVER_VALID, document, chance)
