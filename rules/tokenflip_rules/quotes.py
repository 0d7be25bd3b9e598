"""What a spend would cost and win. Worked out from what the seat can see, with no die rolled."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from msgspec.structs import asdict, replace

from .burdens import take_burden
from .command import Command, RollSpend, Spend
from .ledger import Outcome
from .odds import Odds, odds, outlook
from .options import ROLL_SPENDS
from .referee import acting
from .refusal import Refusal
from .sight import seen_table
from .table import Record, Roll, Table
from .turn import Turn
from .upkeep.rolls import ReportRoll
from .words import Currency, Kind, Name, Seat, Visibility


class Quote(Record):
    cost: int
    currency: Currency | None = None
    text: str | None = None
    odds: tuple[Odds, ...] = ()
    outlook: str | None = None


class Offer(Record):
    command: RollSpend
    label: str
    cost: int
    currency: Currency
    odds: tuple[Odds, ...] = ()
    outlook: str | None = None
    why_not: str | None = None


Answer = TypeVar("Answer", Quote, Offer)


class Upcoming(Record):
    """A roll that is about to be made."""

    kind: Kind
    skill: Name | None = None
    advantage: bool = False
    disadvantage: bool = False
    visibility: Visibility = "public"


class _StandIn:
    """Dice for a dry run. They show a middling face, and remember that they were asked for."""

    used = False

    def __call__(self, faces: int) -> int:
        self.used = True
        return faces // 2


def quote(table: Table, seat: Seat, command: Command, now: float, ledger: Sequence[Outcome] = ()) -> Quote:
    """A dry run of any command. Raises the `Refusal` that the command would meet."""
    seat = acting(table, seat, command.as_player)
    table, dice = seen_table(table, seat), _StandIn()
    turn = Turn(table, seat, now, dice, ledger)
    text = command.take(turn)

    tokens = turn.proposed + sum(flow.tokens for flow in turn.flows if flow.tokens > 0)
    points = -sum(flow.inspiration for flow in turn.flows if flow.by == turn.own_player)
    currency: Currency | None = "tokens" if tokens else "inspiration" if points else None
    if isinstance(command, Spend):
        currency = command.currency
    quoted = Quote(tokens or points, currency, None if dice.used else text)
    if isinstance(command, RollSpend):
        return _with_odds(quoted, turn, command, table.rolls[str(command.roll)])
    return quoted


def offers(
    table: Table, seat: Seat, roll: str | Upcoming, now: float, as_player: str | None = None
) -> list[Offer]:
    """Each spend that this seat might make on an open roll, or declare on an upcoming one."""
    seat = acting(table, seat, as_player)
    turn = Turn(seen_table(table, seat), seat, now, _StandIn())
    if isinstance(roll, Upcoming):
        key = None
        seen = ReportRoll("", **asdict(roll)).unthrown(turn)
        seen = take_burden(turn, seen) or seen
    else:
        key, seen = roll, turn.find_roll(roll)
        if not seen.open_at(now):
            return []
    found = [_offer(turn, replace(s, roll=key, as_player=as_player), seen) for s in _spends(turn, seen)]
    # When a spend is ruled out, its larger sizes have nothing to add.
    distinct: dict[object, Offer] = {}
    for offer in found:
        distinct.setdefault((offer.command.op, offer.why_not or offer.label), offer)
    return sorted(distinct.values(), key=lambda offer: offer.command.place)


def _spends(turn: Turn, roll: Roll) -> Iterator[RollSpend]:
    settings = turn.table.settings
    for option in ROLL_SPENDS:
        if settings.pool if option.currency == "tokens" else settings.stacking:
            try:
                option().check_seat(turn.seat)
                option().check_standing(turn, roll)
            except Refusal:
                continue
            yield from option.on_offer(turn)


def _offer(turn: Turn, spend: RollSpend, roll: Roll) -> Offer:
    offer = Offer(spend, spend.caption(), spend.cost(turn), spend.currency)
    declared = spend.roll is None
    try:
        amended = spend.prepare(turn, roll, declared=declared)
        if not declared:
            spend.check_worth(turn, roll, amended)
        spend.check_balance(turn, offer.cost)
    except Refusal as refusal:
        return replace(offer, why_not=refusal.message)
    return offer if declared else _with_odds(offer, turn, spend, roll)


def _with_odds(answer: Answer, turn: Turn, spend: RollSpend, roll: Roll) -> Answer:
    if roll.kind == "initiative":
        return answer
    amended = spend.amend(turn, roll)
    rows = odds(roll, amended, spend.d6s())
    # A paid success holds against any target, so one row says it all.
    return replace(answer, odds=rows, outlook=outlook(rows[:1] if amended.forced else rows))
