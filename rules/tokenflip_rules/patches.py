"""JSON Merge Patches (RFC 7396) between two states of a view. Neither function alters its arguments."""

from typing import Any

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


def difference(old: Json, new: Json) -> Json:
    """The smallest patch that turns `old` into `new`."""
    patch = {}
    for key, value in new.items():
        held = old.get(key)
        if held != value:
            patch[key] = difference(held, value) if type(held) is dict and type(value) is dict else value
    for key in old:
        if key not in new:
            patch[key] = None
    return patch
