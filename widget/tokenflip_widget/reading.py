"""Reads what a server sends. A newer one may send more than this client knows of, and that is left out."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from msgspec import ValidationError, convert, inspect

T = TypeVar("T")

_shape: Callable[[Any], inspect.Type] = cache(inspect.type_info)


class _Unknown(Exception):
    """A choice, or a kind of record, that this version does not have."""


def read(sent: object, kind: type[T]) -> T:
    try:
        return convert(sent, kind)
    except ValidationError:
        with suppress(_Unknown):
            sent = _known(sent, _shape(kind))
        return convert(sent, kind)


def _known(sent: Any, shape: inspect.Type) -> Any:
    match shape, sent:
        case inspect.UnionType(types=members), _ if sent is not None:
            return _known(sent, _member(sent, members))
        case inspect.LiteralType(values=values), _ if sent not in values:
            raise _Unknown
        case inspect.StructType(fields=fields, tag_field=tag_field), dict():
            shapes = {field.encode_name: field.type for field in fields} | {tag_field: inspect.AnyType()}
            return {name: _known(value, shapes[name]) for name, value in sent.items() if name in shapes}
        case inspect.DictType(value_type=item), dict():
            return _known_items(sent, item)
        case inspect.CollectionType(item_type=item), list():
            return list(_known_items(dict(enumerate(sent)), item).values())
    return sent


def _known_items(sent: dict[Any, Any], shape: inspect.Type) -> dict[Any, Any]:
    known = {}
    for key, value in sent.items():
        with suppress(_Unknown):
            known[key] = _known(value, shape)
    return known


def _member(sent: Any, members: tuple[inspect.Type, ...]) -> inspect.Type:
    tagged = [member for member in members if isinstance(member, inspect.StructType) and member.tag_field]
    if not tagged or not isinstance(sent, dict):
        return members[0]
    for member in tagged:
        if sent.get(member.tag_field) == member.tag:
            return member
    raise _Unknown
