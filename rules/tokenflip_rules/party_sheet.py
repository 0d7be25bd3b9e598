"""Reads a party as it is pasted from a spreadsheet: player, character, level and Inspiration."""

import csv
import re

from .ids import folded
from .reading import read
from .record import Record
from .refusal import Refusal
from .values import Count, Level, Name

HEADINGS = {
    "player": ("player", "players", "player name"),
    "character": ("character", "characters", "character name", "pc", "hero"),
    "level": ("level", "lvl", "lv", "character level"),
    "inspiration": ("inspiration", "insp", "inspiration points"),
}
NEEDED = ("player", "character", "level")
SHAPE = "Give a player, a character, a level and, if you like, Inspiration."

Rows = dict[int, list[str]]  # By the number that a spreadsheet shows.


class Member(Record):
    player: Name
    character: Name
    level: Level
    inspiration: Count = 0


def read_party(text: str) -> dict[int, Member]:
    columns, rows = _columns(_rows(text))
    if not rows:
        raise Refusal("invalid", f"There is nobody in that. {SHAPE}")
    party = {}
    for number, cells in rows.items():
        try:
            party[number] = _member(columns, cells)
        except Refusal as refusal:
            raise refusal.at(f"Row {number}") from None
    return party


def _rows(text: str) -> Rows:
    """Without the empty ones, and split at whichever mark makes most of them whole."""
    lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", text.removeprefix("\ufeff"))
    readings = [list(csv.reader(lines, delimiter=mark, skipinitialspace=True)) for mark in "\t;,"]
    best = max(readings, key=lambda rows: sum(min(len(row), len(NEEDED)) for row in rows))
    stripped = ([cell.strip() for cell in row] for row in best)
    return {number: row for number, row in enumerate(stripped, 1) if any(row)}


def _columns(rows: Rows) -> tuple[list[str | None], Rows]:
    """What each column holds, and the rows that are neither title nor header."""
    for number, cells in rows.items():
        columns = [_heading(cell) for cell in cells]
        if len(set(columns) - {None}) >= 2:
            return _named(columns, cells, number), {n: row for n, row in rows.items() if n > number}

    first = next((number for number, cells in rows.items() if sum(map(bool, cells)) > 1), 0)
    rows = {number: cells for number, cells in rows.items() if number >= first}
    margin = min((list(map(bool, cells)).index(True) for cells in rows.values()), default=0)
    for number, cells in rows.items():
        if any(cells[margin + len(HEADINGS) :]):
            raise Refusal("invalid", f"Row {number} has too many cells. {SHAPE} Or add a header.")
    return [*[None] * margin, *HEADINGS], rows


def _heading(cell: str) -> str | None:
    words = folded(cell).strip(".:")
    return next((column for column, headings in HEADINGS.items() if words in headings), None)


def _named(columns: list[str | None], header: list[str], number: int) -> list[str | None]:
    missing = [column for column in NEEDED if column not in columns]
    names = [folded(cell) for cell in header]
    if missing in (["player"], ["character"]) and "name" in names:  # It can only be the other name.
        columns[names.index("name")] = missing.pop()
    if missing:
        raise Refusal("invalid", f"Row {number}, the header, has no “{missing[0]}” column. {SHAPE}")
    for column in HEADINGS:
        if columns.count(column) > 1:
            raise Refusal("invalid", f"Row {number}, the header, has two “{column}” columns. Remove one.")
    return columns


def _member(columns: list[str | None], cells: list[str]) -> Member:
    given: dict[str, object] = {
        column: cell for column, cell in zip(columns, cells, strict=False) if column and cell
    }
    for column in NEEDED:
        if column not in given:
            raise Refusal("invalid", f"There is no {column}. {SHAPE}")
    for column in given.keys() & ("level", "inspiration"):
        whole = re.fullmatch(r"\+?(\d{1,9})(?:[.,]0{1,2})?", folded(str(given[column])))
        if not whole:
            raise Refusal("invalid", f"The {column} is “{given[column]!s:.40}”. Give a whole number.")
        given[column] = int(whole[1])
    return read(given, Member)
