"""The protocol's frames. `docs/protocol.md` describes them."""

from typing import Annotated, Any, final

from msgspec import DecodeError, Meta, Struct, json

from tokenflip_rules import DM, VIEWER, AnyCommand, Entry, Refusal, Seat, read
from tokenflip_rules.values import Id

from . import limits
from .frame import Frame, RequestId
from .ledger_reader import LedgerQuestion, LedgerReader
from .lookback import AskRecap, AskSearch
from .questions import Question

PROTOCOL = 1

Key = Annotated[str, Meta(max_length=256)]
Seq = Annotated[int, Meta(ge=0, le=2**53)]


class Resume(Struct, frozen=True, forbid_unknown_fields=True):
    """Which view a client holds: the id of the entry that it stands at, and the version that sent it."""

    last: RequestId
    version: Annotated[str, Meta(max_length=64)]


class Hello(Frame, tag="hello"):
    protocol: int
    key: Key
    since: Seq | None = None
    player: Id | None = None
    compress: bool = False
    resume: Resume | None = None


class Pair(Frame, tag="pair"):
    key: Annotated[Key, Meta(min_length=22)]


@final
class Play(Frame, tag="command"):
    id: RequestId
    seen: Seq
    command: AnyCommand


@final
class AskHistory(LedgerQuestion, tag="history"):
    before: Seq | None = None
    after: Seq | None = None
    limit: Annotated[int, Meta(ge=1, le=limits.HISTORY_PAGE)] = 100

    def span(self, seq: int) -> range:
        whole = range((self.after or 0) + 1, seq + 1 if self.before is None else min(self.before, seq + 1))
        return whole[-self.limit :] if self.after is None else whole[: self.limit]

    async def answer(self, ledger: LedgerReader) -> dict[str, Any]:
        entries = await ledger.entries(self.span(ledger.table.seq))
        return {"type": "entries", "id": self.id, "entries": entries}


@final
class Ping(Frame, tag="ping"):
    id: RequestId


class Invite(Frame, tag="invite"):
    id: RequestId
    player: Id | None = None


class Register(Frame, tag="register"):
    id: RequestId
    player: Id
    code: Annotated[str, Meta(min_length=64, max_length=64)]


class Revoke(Frame, tag="revoke"):
    id: RequestId
    player: Id | None = None
    key: Key | None = None


class Rotate(Frame, tag="rotate"):
    id: RequestId
    everyone: bool = False


class Update(Frame, tag="update"):
    seq: int
    id: str
    entry: Entry
    patch: dict[str, Any]


Opening = Hello | Pair
KeyRequest = Invite | Register | Revoke | Rotate
Request = Play | Question | KeyRequest | AskHistory | AskRecap | AskSearch | Ping

_decode_request = json.Decoder(Request).decode


def read_request(data: bytes) -> Request:
    try:
        request: Request = _decode_request(data)
    except (DecodeError, UnicodeError, RecursionError):
        # Slower, but it forgives what people type and explains the rest.
        request = read_json(data, Request)
    return request


def reads_ledger(request: Request, seat: Seat) -> bool:
    """Whether the rules need past entries to judge it. A seat that may not give it is refused without."""
    command = getattr(request, "command", None)
    return bool(command and command.reads_ledger and seat != VIEWER and (seat == DM or command.who != "dm"))


def needs(request: Request, seq: int) -> range:
    """Those entries, when the latest is `seq`."""
    command = getattr(request, "command", None)
    return command.needs(seq) if command else range(0)


def read_json(data: bytes, kind: Any) -> Any:
    try:
        return read(json.decode(data), kind)
    except (DecodeError, UnicodeError) as error:
        raise Refusal("invalid", f"That is not valid JSON: {error}. Send one JSON object.") from None
    except RecursionError:
        raise Refusal(
            "invalid", "That JSON is nested too deeply. Send one object, as in the manual."
        ) from None


class Addressed(Struct):
    id: RequestId


def id_of(data: bytes) -> str | None:
    """The id of a frame that is wrong in some other way."""
    try:
        return json.decode(data, type=Addressed).id
    except (DecodeError, UnicodeError, RecursionError):
        return None
