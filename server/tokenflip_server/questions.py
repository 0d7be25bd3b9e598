"""The frames that ask the rules something and change nothing, each with its answer."""

from collections.abc import Sequence
from typing import Any

from msgspec import field, to_builtins

from tokenflip_rules import AnyCommand, Outcome, Refusal, Seat, Table, Upcoming, offers, quote
from tokenflip_rules.words import Id

from .frame import Frame, RequestId

Answer = dict[str, Any]


class AskQuote(Frame, tag="quote"):
    id: RequestId
    command: AnyCommand

    def answer(self, table: Table, seat: Seat, now: float, ledger: Sequence[Outcome]) -> Answer:
        return {"type": "quoted", "id": self.id, **to_builtins(quote(table, seat, self.command, now, ledger))}


class AskOffers(Frame, tag="offers"):
    id: RequestId
    roll: Id | None = None
    upcoming: Upcoming | None = None
    as_player: Id | None = field(default=None, name="as")

    def answer(self, table: Table, seat: Seat, now: float, ledger: Sequence[Outcome]) -> Answer:
        if (subject := self.roll or self.upcoming) is None:
            raise Refusal("invalid", "Name a `roll`, or describe an `upcoming` one.")
        return {"type": "offered", "id": self.id, "offers": offers(table, seat, subject, now, self.as_player)}


Question = AskQuote | AskOffers
