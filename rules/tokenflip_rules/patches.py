"""JSON Merge Patches (RFC 7396) between two states of a view. No function alters its arguments."""

from collections.abc import Mapping
from functools import cache
from itertools import compress
from operator import is_not
from typing import Any

from msgspec import Struct, StructMeta
from msgspec.structs import astuple, fields

Json = dict[str, Any]


def merge(view: Json, patch: Json) -> Json:
    merged = dict(view)
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        elif type(value) is dict:
            held = merged.get(key)
            merged[key] = merge(held if type(held) is dict else {}, value)
        else:
            merged[key] = value
    return merged


def patch_to(record: Struct, changes: Mapping[str, Any]) -> Json:
    """The smallest patch that makes `changes` to a record. Of a dict, they name only the keys that change."""
    patch: Json = {}
    for name, new in changes.items():
        old = getattr(record, name)
        if type(new) is str:
            if new != old:
                patch[name] = new
        elif inner := amendments(old, new) if type(new) is dict else _record_difference(old, new):
            patch[name] = inner
    return patch


def difference(old: Mapping[str, Any], new: Mapping[str, Any]) -> Json:
    """The smallest patch from `old` to `new`. Values may be records, and `None` stands for absence."""
    patch = amendments(old, new)
    for key in old:
        if key not in new:
            patch[key] = None
    return patch


def amendments(old: Mapping[str, Any], new: Mapping[str, Any]) -> Json:
    """The same, but a key that `new` leaves out stays as it was."""
    patch = {}
    for key, value in new.items():
        held = old.get(key)
        if held is None or value is None:
            if held is not value:
                patch[key] = value
        elif type(type(value)) is StructMeta:  # Several times quicker than `isinstance`.
            if inner := _record_difference(held, value):
                patch[key] = inner
        elif type(value) is dict:
            if inner := difference(held, value):
                patch[key] = inner
        elif held != value:
            patch[key] = value
    return patch


def _record_difference(old: Any, new: Any) -> Json:
    names, omitted = _layout(new.__class__)
    patch: Json = {}
    for name in compress(names, map(is_not, astuple(old), astuple(new))):
        held, value = getattr(old, name), getattr(new, name)
        if held == value:
            continue
        if type(value) is dict:
            patch[name] = difference(held, value)
        elif type(type(value)) is StructMeta:
            patch[name] = _record_difference(held, value)
        else:
            patch[name] = None if name in omitted and value == omitted[name] else value
    return patch


@cache
def _layout(record: type[Struct]) -> tuple[tuple[str, ...], Json]:
    """A record's fields, and the values at which they are left out of its JSON."""
    optional = fields(record) if record.__struct_config__.omit_defaults else ()
    return record.__struct_fields__, {field.name: field.default for field in optional if not field.required}
