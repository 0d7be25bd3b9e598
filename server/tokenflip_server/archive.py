"""A table as a JSON Lines file: a header, then each line of its ledger. Both ways run in flat memory."""

from collections.abc import AsyncIterator, Iterator
from hashlib import sha256
from io import TextIOWrapper
from itertools import count
from typing import Annotated, BinaryIO, TextIO, TypeVar

from msgspec import DecodeError, Meta, Raw, Struct, json
from msgspec.structs import replace

from tokenflip_rules import Changes, Refusal

from . import limits, tables
from .campaign import FORMAT, HEAD_BYTES, PAGE, TABLE_ID, Campaign, Line, decode_line, encode
from .stores import Store, StoreError

T = TypeVar("T")


class AnyHeader(Struct):
    tokenflip: Annotated[int, Meta(ge=1)]  # The format's version.


class Header(AnyHeader):
    table: Annotated[str, Meta(pattern=TABLE_ID)]
    entries: Annotated[int, Meta(ge=1)]


class Parts(Struct):
    changes: dict[str, Raw]
    before: dict[str, Raw] | None = None


class Outline(Struct):
    """Which parts of the table a line names. Decoding a `Line` drops unknown ones without a word."""

    outcome: Parts


class Marker:
    """Marks each line by all that the file holds up to it.

    A server knows a ledger by its last mark. If a file kept its marks while its keys were left out or its
    values edited, a server with the old table in memory would take the imported one for it.
    """

    def __init__(self) -> None:
        self._so_far = sha256()

    def __call__(self, raw: bytes) -> bytes:
        self._so_far.update(rest := raw[HEAD_BYTES:])
        return b'{"mark":%d%b' % (10**14 + int.from_bytes(self._so_far.digest()[:6]), rest)


async def export(store: Store, table: str, *, with_keys: bool) -> AsyncIterator[bytes]:
    campaign = await tables.fetch(store, table)
    last, marked = campaign.table.seq, Marker()
    yield encode(Header(FORMAT, table, last)) + b"\n"
    for first in range(1, last + 1, PAGE):
        end = min(first + PAGE - 1, last)
        page = await store.read(table, first, end)
        if len(page) != end - first + 1 or (end == last and not page[-1].startswith(campaign.head)):
            raise StoreError("The table was deleted or restored during the export. Export it again.")
        if not with_keys:
            page = [encode(replace(decode_line(raw), keys=None)) for raw in page]
        yield b"\n".join(map(marked, page)) + b"\n"


async def restore(store: Store, file: BinaryIO) -> tuple[str, Campaign]:
    """Import a file, all or nothing, and return the table's id and state."""
    # A byte that is not UTF-8 is carried as far as its own line, so that the refusal can name it.
    rows = _rows(TextIOWrapper(file, "utf-8-sig", errors="surrogateescape"))
    number, row = next(rows, (1, ""))
    if not row:
        raise _fault(number, "the file is empty")
    if (version := _decoded(number, row, AnyHeader, "a Tokenflip export's header").tokenflip) > FORMAT:
        raise _fault(number, f"the file is in format {version} and this Tokenflip reads {FORMAT}. Upgrade it")
    header = _decoded(number, row, Header, "a Tokenflip export's header")

    campaign = Campaign()
    taken = Refusal("conflict", f"The table {header.table} exists already. Delete it first to replace it.")
    if await store.snapshot(header.table):
        raise taken
    if not await store.create(header.table, _pages(rows, number, header, campaign), lambda: encode(campaign)):
        raise taken
    return header.table, campaign


def _pages(
    rows: Iterator[tuple[int, str]], number: int, header: Header, campaign: Campaign
) -> Iterator[list[bytes]]:
    page: list[bytes] = []
    marked = Marker()
    for number, row in rows:
        line = _decoded(number, row, Line, "a whole ledger entry")
        parts = _decoded(number, row, Outline, "a whole ledger entry").outcome
        if unknown := {*parts.changes, *(parts.before or ())} - Changes.__optional_keys__:
            raise _fault(number, f"it changes {min(unknown)[:60]!r}, which is no part of a table")
        due = campaign.table.seq + 1
        if due > header.entries:
            raise _fault(number, f"the header promises only {header.entries} entries")
        if line.outcome.entry.seq != due:
            raise _fault(number, f"it holds entry {line.outcome.entry.seq} where entry {due} is due")
        page.append(raw := marked(encode(line)))
        campaign.enter(line, raw)
        if len(page) == PAGE:
            yield page
            page = []
    if campaign.table.seq < header.entries:
        raise _fault(number, f"the file is cut short after entry {campaign.table.seq} of {header.entries}")
    if page:
        yield page


def _rows(file: TextIO) -> Iterator[tuple[int, str]]:
    for number in count(1):
        row = file.readline(limits.IMPORT_LINE_CHARACTERS + 1)
        if not row:
            return
        if len(row) > limits.IMPORT_LINE_CHARACTERS:
            raise _fault(number, f"it is longer than {limits.IMPORT_LINE_CHARACTERS} characters")
        if row := row.strip():
            yield number, row


def _decoded(number: int, row: str, kind: type[T], what: str) -> T:
    try:
        return json.decode(row, type=kind)
    except UnicodeError:
        raise _fault(number, "it is not UTF-8. The file is cut short, or saved in another encoding") from None
    except (DecodeError, RecursionError) as error:
        raise _fault(number, f"it is not {what} ({str(error)[:200]})") from None


def _fault(number: int, cause: str) -> Refusal:
    return Refusal("invalid", f"Line {number}: {cause}. Nothing was imported.")
