"""People give names. These find the record that a name means, or make it an id."""

import re
from collections.abc import Container, Mapping
from itertools import count
from typing import Protocol
from unicodedata import normalize


class Named(Protocol):
    @property
    def name(self) -> str: ...


def folded(name: str) -> str:
    """Equal for two ways of typing one name."""
    return " ".join(normalize("NFKC", name).casefold().split())


def id_named(records: Mapping[str, Named], name: str) -> str | None:
    wanted = folded(name)
    return next((key for key, record in records.items() if folded(record.name) == wanted), None)


def new_id(name: str, taken: Container[str]) -> str:
    stem = "-".join(re.findall(r"\w+", folded(name)))[:60] or "id"
    return stem if stem not in taken else next(f"{stem}-{n}" for n in count(2) if f"{stem}-{n}" not in taken)
