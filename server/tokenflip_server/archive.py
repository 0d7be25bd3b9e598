"""A table as a JSON Lines file: a header, then each line of its ledger. Both ways run in flat memory."""

from collections.abc import AsyncGenerator, Iterator
from functools import partial
from hashlib import sha256
from io import TextIOWrapper
from itertools import count
from typing import Annotated, Any, BinaryIO, TextIO, TypeVar
from zlib import crc32

from msgspec import DecodeError, Meta, Struct, json, structs

from tokenflip_rules import Refusal

from . import limits, tables
from .campaign import FORMAT, HEAD_BYTES, PAGE, TABLE_ID, Campaign, Line, numbered_line, stray_change
from .encoding import encode
from .ledger_reader import raw_pages
from .restored_keys import Seatings, carry_over
from .stores import Store, StoreError

T = TypeVar("T")

CHANGED = "it has changed since it was exported. If you edited it yourself, add --edited"


class AnyHeader(Struct):
    tokenflip: Annotated[int, Meta(ge=1)]  # The format's version.


class Header(AnyHeader):
    table: Annotated[str, Meta(pattern=TABLE_ID)]
    entries: Annotated[int, Meta(ge=1)]
    check: int | None = None  # Of the table's id, which no mark covers. Format 1 has none.


class Verbatim(Struct, omit_defaults=True):
    """A line as its file has it, spacing aside. A `Line` drops unknown parts and fills in newer defaults."""

    mark: int
    id: str
    outcome: dict[str, Any]
    keys: Any = None
    format: int = 1


class Marker:
    """Marks each line by all that the file holds up to it, so the first wrong mark names a changed line.

    A server knows a ledger by its last mark, so neither can it take an altered import for the table it has.
    """

    def __init__(self) -> None:
        self._so_far = sha256()

    def __call__(self, raw: bytes) -> bytes:
        self._so_far.update(rest := raw[HEAD_BYTES:])
        return b'{"mark":%d%b' % (10**14 + int.from_bytes(self._so_far.digest()[:6]), rest)


async def export(store: Store, table: str, *, with_keys: bool) -> AsyncGenerator[bytes, None]:
    campaign = await tables.fetch(store, table)
    last, marked = campaign.table.seq, Marker()
    yield encode(Header(FORMAT, table, last, crc32(table.encode()))) + b"\n"
    due, reached = 1, False
    async for page in raw_pages(store, table, range(1, last + 1)):
        # Decoded even where they need no change: a backup that could not be imported must not pass for one.
        lines = [numbered_line(raw, seq) for seq, raw in enumerate(page, due)]
        due, reached = due + len(page), page[-1].startswith(campaign.head)
        if due > last and not reached:
            break
        if not with_keys:
            page = [encode(structs.replace(line, keys=None)) for line in lines]
        yield b"\n".join(map(marked, page)) + b"\n"
    if not reached:
        raise StoreError("The table was deleted or restored during the export. Export it again.")


async def restore(
    store: Store, file: BinaryIO, *, replace: bool = False, edited: bool = False
) -> tuple[str, Campaign]:
    """Import a file, all or nothing, and return the table's id and its state in the file."""
    # A byte that is not UTF-8 is carried as far as its own line, so that the refusal can name it.
    rows = _rows(TextIOWrapper(file, "utf-8-sig", errors="surrogateescape"))
    number, row = next(rows, (1, ""))
    if not row:
        raise _fault(number, "the file is empty")
    if (version := _decoded(number, row, AnyHeader, "a Tokenflip export's header").tokenflip) > FORMAT:
        raise _fault(number, f"the file is in format {version} and this Tokenflip reads {FORMAT}. Upgrade it")
    header = _decoded(number, row, Header, "a Tokenflip export's header")
    if version > 1 and not edited and header.check != crc32(header.table.encode()):
        raise _fault(number, CHANGED)

    campaign, seatings = Campaign(), Seatings()
    pages = _pages(rows, number, header, campaign, seatings, trusted=edited)
    replacing = partial(carry_over, store, header.table, campaign, seatings) if replace else None
    if not await store.create(header.table, pages, campaign.snapshot, replacing=replacing):
        raise Refusal(
            "conflict", f"The file is sound, but the table {header.table} exists already. Add --replace."
        )
    return header.table, campaign


def _pages(
    rows: Iterator[tuple[int, str]],
    number: int,
    header: Header,
    campaign: Campaign,
    seatings: Seatings,
    *,
    trusted: bool,
) -> Iterator[list[bytes]]:
    page: list[bytes] = []
    marked = Marker()
    for number, row in rows:
        line = _decoded(number, row, Line, "a whole ledger entry")
        verbatim = _decoded(number, row, Verbatim, "a whole ledger entry")
        if fault := stray_change(row):
            raise _fault(number, fault)
        due = campaign.table.seq + 1
        if due > header.entries:
            raise _fault(number, f"the header promises only {header.entries} entries")
        if line.outcome.entry.seq != due:
            raise _fault(number, f"it holds entry {line.outcome.entry.seq} where entry {due} is due")
        # The earliest exports of format 1 kept the store's random marks, as the founding line's id shows.
        trusted = trusted or (header.tokenflip == due == 1 and line.id == f"server-{line.mark}")
        raw = marked(written := encode(verbatim))
        if raw != written and not trusted:
            raise _fault(number, CHANGED)
        page.append(raw)
        try:
            campaign.enter(line, raw)
        except KeyError as missing:
            raise _fault(number, f"its entry needs a change to {missing}") from None
        if "players" in line.outcome.changes:
            seatings |= {player: line.id for player, seq in campaign.table.seated.items() if seq == due}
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
