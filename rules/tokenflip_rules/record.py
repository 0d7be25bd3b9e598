"""The base of every stored or sent type: frozen, strict, and without its defaults in JSON."""

from typing import dataclass_transform

from msgspec import Struct


@dataclass_transform(frozen_default=True)
class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass
