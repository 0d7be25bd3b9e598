"""A table's rules as a small INI file, to read, edit and share. What it leaves out has its default."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec import inspect, to_builtins

from .house_rules import SETTING_TYPES, Rules, described, with_settings
from .reading import as_word, choose, read
from .refusal import Refusal
from .settings import AwardReason, HouseSpend, Settings
from .table import Table
from .upkeep.house_spends import SetSpend

SWITCH = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}
SECTIONS = ("settings", "prices", "reason", "spend")
PLAIN_SETTINGS = [name for name in SETTING_TYPES if name not in ("prices", "reasons")]


def write(table: Table) -> str:
    settings = to_builtins(table.settings)
    sections = {"settings": settings, "prices": settings.pop("prices")}
    sections |= {f"reason {number}": reason for number, reason in enumerate(settings.pop("reasons"), 1)}
    sections |= {f"spend {key}": to_builtins(spend) for key, spend in table.spends.items()}
    lines = ["# House rules for Tokenflip"]
    for heading, fields in sections.items():
        lines += [
            "",
            f"[{heading}]",
            *(f"{name} = {_written(value)}".strip() for name, value in fields.items()),
        ]
    return "\n".join(lines) + "\n"


def parse(text: str) -> Rules:
    settings = Settings()
    spends: dict[str, HouseSpend] = {}
    for heading, fields in _sections(text).items():
        try:
            kind, key, *_ = *heading.split(maxsplit=1), "", ""
            match choose(kind, SECTIONS, "a section"):
                case "settings":
                    settings = with_settings(settings, dict(_setting(*item) for item in fields.items()))
                case "prices":
                    prices = {name: _number(value) for name, value in fields.items()}
                    settings = with_settings(settings, {"prices": prices})
                case "reason":
                    reason = read(_typed(fields, "points"), AwardReason)
                    settings = with_settings(settings, {"reasons": to_builtins((*settings.reasons, reason))})
                case _:
                    given = _typed(fields, "price") | {"spend": key}
                    if "kinds" in fields:
                        given["kinds"] = _list(fields["kinds"])
                    key, spend = read(given, SetSpend).among(spends)
                    if spends.setdefault(key, spend) is not spend:
                        raise Refusal("invalid", "That spend is in the file twice. Keep one of them.")
        except Refusal as refusal:
            raise refusal.at(f"Under [{heading[:60]}]") from None
    return Rules(settings, spends)


def _sections(text: str) -> dict[str, dict[str, str]]:
    # Not `configparser`, which takes seconds over a long line of spaces or a file of wrong lines.
    sections: dict[str, dict[str, str]] = {}
    fields: dict[str, str] | None = None
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))), 1):
        if not line or line.startswith(("#", ";")):
            continue
        if line.startswith("[") and line.endswith("]"):
            heading = line[1:-1].strip()
            repeated = heading in sections
            sections[heading] = fields = {}
        elif fields is not None and (pair := re.fullmatch("([^=:]+)[=:](.*)", line)):
            name = as_word(pair[1])
            repeated = name in fields
            fields[name] = pair[2].strip()
        else:
            raise Refusal(
                "invalid",
                f"Line {number} is not a [section], or a “name = value” under one. Is this a rules file?",
            )
        if repeated:
            raise Refusal("invalid", f"Line {number} repeats an earlier one. Keep one of them.")
    if not sections:
        raise Refusal("invalid", "That file holds no rules. Choose one that Tokenflip saved.")
    return sections


def _setting(typed: str, value: str) -> tuple[str, Any]:
    name = choose(typed, PLAIN_SETTINGS, "a setting")
    title, _, shape = described(name)
    if isinstance(shape, inspect.BoolType):
        return name, SWITCH[choose(value, SWITCH, f"“{title}”")]
    return name, _list(value) if isinstance(shape, inspect.VarTupleType) else _number(value)


def _typed(fields: Mapping[str, str], number: str) -> dict[str, Any]:
    return {name: _number(value) if name == number else value for name, value in fields.items()}


def _number(value: str) -> int | str:
    """What is no number is left for `read` to refuse, by its field's name."""
    found = re.fullmatch(r"[dD]?([-+]?\d{1,9})", value)
    return int(found[1]) if found else value


def _list(value: str) -> list[str]:
    return [item for item in re.split("[,;]", value) if item.strip()]


def _written(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return ", ".join(value) if isinstance(value, tuple | list) else str(value)
