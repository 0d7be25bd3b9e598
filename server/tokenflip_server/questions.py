"""The frames that ask the rules something and change nothing, each with its answer."""

from collections.abc import Sequence
from typing import Any

from msgspec import field, to_builtins

from tokenflip_rules import (
    AnyCommand,
    Outcome,
    Refusal,
    Seat,
    Table,
    Upcoming,
    guide,
    offers,
    quote,
    quote_proposal,
    rules_file,
)
from tokenflip_rules.referee import acting
from tokenflip_rules.values import Id

from .frame import Frame, RequestId

Answer = dict[str, Any]


class AskQuote(Frame, tag="quote"):
    id: RequestId
    command: AnyCommand | None = None
    proposal: Id | None = None

    def answer(self, table: Table, seat: Seat, now: float, ledger: Sequence[Outcome]) -> Answer:
        if self.command:
            quoted = quote(table, seat, self.command, now, ledger)
        elif self.proposal:
            quoted = quote_proposal(table, seat, self.proposal, now)
        else:
            raise Refusal("invalid", "That is incomplete. Add a `command`, or a waiting `proposal`.")
        return {"type": "quoted", "id": self.id, **to_builtins(quoted)}


class AskOffers(Frame, tag="offers"):
    id: RequestId
    roll: Id | None = None
    upcoming: Upcoming | None = None
    by_hand: bool = False
    as_player: Id | None = field(default=None, name="as")

    def answer(self, table: Table, seat: Seat, now: float, ledger: Sequence[Outcome]) -> Answer:
        if (subject := self.roll or self.upcoming) is None and not self.by_hand:
            raise Refusal("invalid", "Name a `roll`, describe an `upcoming` one, or set `by_hand`.")
        return {"type": "offered", "id": self.id, "offers": offers(table, seat, subject, now, self.as_player)}


class AskGuide(Frame, tag="guide"):
    id: RequestId
    as_player: Id | None = field(default=None, name="as")

    def answer(self, table: Table, seat: Seat, now: float, ledger: Sequence[Outcome]) -> Answer:
        reader = acting(table, seat, self.as_player) if self.as_player else seat
        return {"type": "guided", "id": self.id, **to_builtins(guide(table, reader))}


class AskRules(Frame, tag="rules"):
    id: RequestId

    def answer(self, table: Table, seat: Seat, now: float, ledger: Sequence[Outcome]) -> Answer:
        return {"type": "rules_file", "id": self.id, "text": rules_file.write(table)}


Question = AskQuote | AskOffers | AskGuide | AskRules
