"""People give names. These find the record that a name means, or make it an id."""

import re
from collections.abc import Container, Mapping
from functools import lru_cache
from hashlib import sha256
from itertools import count
from typing import Protocol
from unicodedata import normalize

from . import limits


class Named(Protocol):
    @property
    def name(self) -> str: ...


def folded(name: str) -> str:
    """Equal for two ways of typing one name."""
    return " ".join(normalize("NFKC", name).casefold().split())


def id_named(records: Mapping[str, Named], name: str) -> str | None:
    wanted = _fingerprint(name)
    return next((key for key, record in records.items() if _fingerprint(record.name) == wanted), None)


@lru_cache(maxsize=4 * limits.NPCS)
def _fingerprint(name: str) -> bytes:
    # A name can fold to 18 times its length, which is too slow to repeat for every NPC and too big to keep.
    return sha256(folded(name).encode()).digest()


def new_id(name: str, taken: Container[str]) -> str:
    stem = "-".join(re.findall(r"\w+", folded(name)))[:60] or "id"
    return stem if stem not in taken else next(f"{stem}-{n}" for n in count(2) if f"{stem}-{n}" not in taken)
