"""Reads plain values into typed ones, forgiving letter case and spaces, and naming what it cannot read."""

import re
from collections.abc import Callable, Collection
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin

from msgspec import ValidationError, convert, inspect

from . import values
from .ids import folded
from .phrases import listing
from .refusal import Refusal

T = TypeVar("T")

_shape: Callable[[Any], inspect.Type] = cache(inspect.type_info)

# msgspec sorts a set of choices by spelling, which makes nonsense of a ladder.
_IN_GAME_ORDER = {
    frozenset(get_args(kind)): get_args(kind) for kind in vars(values).values() if get_origin(kind) is Literal
}


def read(typed: object, kind: type[T], name: str = "") -> T:
    """`name` is what a screen calls the value, if it is a single one."""
    try:
        return convert(typed, kind)
    except ValidationError:
        tidied = _tidy(typed, _shape(kind), name or "value")
    try:
        return convert(tidied, kind)
    except ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        field = name + place.removeprefix(".command").rstrip("`")
        raise Refusal("invalid", _complaint(field.lstrip("."), problem)) from None


def _complaint(field: str, problem: str) -> str:
    """A slip of the finger on a page gets plain words. Only a program can send the wrong type."""
    name = re.sub(r"\[.*?\]", "", field).replace("d20s", "d20").translate(str.maketrans("._", "  "))
    if name and (bound := re.match(r"Expected `(\w+)` (?:of length )?([<>])= (-?\d+)", problem)):
        kind, sign, limit = bound.groups()
        verb, unit = "takes" if kind == "array" else "must be", " characters" if kind == "str" else ""
        return f"“{name}” {verb} at {'most' if sign == '<' else 'least'} {limit}{unit}."
    if name and problem.startswith("Expected `int"):
        return f"“{name}” needs a whole number."
    where = f"`{field}`" if field else "That"
    return f"{where} is not valid: {problem[0].lower()}{problem[1:200]}."


def as_word(typed: str) -> str:
    """Makes `intense_positive` of " Intense (Positive) "."""
    return "_".join(re.findall(r"[^\W_]+", folded(typed)))


def choose(typed: object, choices: Collection[str], noun: str) -> str:
    word = as_word(typed) if isinstance(typed, str) else None
    if word is None or word not in choices:
        wrong = f"{typed[:60]!r} is not a choice" if isinstance(typed, str) else "A word is needed"
        raise Refusal("invalid", f"{wrong} for {noun}. Choose {listing(choices, 'or')}.")
    return word


def _tidy(typed: Any, shape: inspect.Type, name: str) -> Any:
    """Follows the shape, never the input, so no input can make it go deeper than the protocol does."""
    match shape, typed:
        case inspect.UnionType(types=members), _:
            return _tidy(typed, _member(typed, members), name)
        case inspect.Metadata(type=inner), _:
            return _tidy(typed, inner, name)
        case inspect.LiteralType(values=(int(), *_) as numbers), _:
            return int(choose(str(typed), list(map(str, numbers)), f"“{name}”"))
        case inspect.LiteralType(values=choices), _:
            return choose(
                typed, _IN_GAME_ORDER.get(frozenset(choices)) or list(map(str, choices)), f"`{name}`"
            )
        case inspect.StrType(pattern=str(pattern)), str():
            if not typed.strip():
                raise Refusal("invalid", f"“{name}” is blank. Fill it in.")
            lines = "\n".join(typed.strip().splitlines())
            return lines if re.search(pattern, lines) else " ".join(typed.split())
        case inspect.VarTupleType(item_type=item, max_length=most), list() | tuple():
            return typed if most and len(typed) > most else [_tidy(value, item, name) for value in typed]
        case inspect.StructType(), dict():
            return _tidy_fields(typed, shape)
    return typed


def _member(typed: Any, members: tuple[inspect.Type, ...]) -> inspect.Type:
    tagged = {str(m.tag): m for m in members if isinstance(m, inspect.StructType) and m.tag}
    if not tagged or not isinstance(typed, dict):
        return members[0]
    tag_field = str(next(iter(tagged.values())).tag_field)
    return tagged[choose(typed.get(tag_field), sorted(tagged), f"`{tag_field}`")]


def _tidy_fields(typed: dict[Any, Any], shape: inspect.StructType) -> dict[str, Any]:
    fields = {field.encode_name: field for field in shape.fields}
    tidied = {shape.tag_field: shape.tag} if shape.tag_field else {}
    for key, value in typed.items():
        if key != shape.tag_field:
            field = fields[choose(key, fields, "a field's name")]
            left_empty = value is None or (isinstance(value, str) and not value.strip())
            if field.required or not left_empty:
                tidied[field.encode_name] = _tidy(value, field.type, field.encode_name)
    if missing := [f"`{name}`" for name, field in fields.items() if field.required and name not in tidied]:
        raise Refusal("invalid", f"That is incomplete. Add {listing(missing)}.")
    return tidied
