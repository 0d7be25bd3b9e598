"""What a spend would cost and win. Worked out from what the seat can see, with no die rolled."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import asdict, replace

from .burdens import burdened
from .command import Command, Spend
from .effects import ForceSuccess, RollEffect
from .ledger import Outcome
from .odds import Odds, odds, outlook
from .options import ROLL_SPENDS
from .payments import check_balance
from .phrases import amount
from .proposals import find_proposal
from .record import Record
from .referee import acting
from .refusal import Refusal
from .roll_spend import RollSpend
from .sight import seen_roll, seen_table
from .table import ProposedAward, Roll, Table
from .turn import Turn
from .upkeep.approvals import restated
from .upkeep.reports import ReportRoll
from .values import Currency, Kind, Name, Seat, Visibility


class Quote(Record):
    cost: int
    currency: Currency | None = None
    text: str | None = None
    odds: tuple[Odds, ...] = ()
    outlook: str | None = None
    lost: int = 0  # Inspiration, to a cap or a death.


class Offer(Record):
    command: RollSpend
    label: str
    help: str
    cost: int
    currency: Currency
    price: str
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
        currency = command.paid_in(table)
    lost = sum(flow.lost for flow in turn.flows if flow.lost > 0)
    quoted = Quote(tokens or points, currency, None if dice.used else text, lost=lost)
    if isinstance(command, RollSpend) and command.roll:
        roll = table.rolls[command.roll]
        return _with_odds(quoted, roll, command.effect(table, roll))
    return quoted


def quote_proposal(table: Table, seat: Seat, key: str, now: float) -> Quote:
    """A waiting proposal's price and words as of now, for any seat. Raises what keeps it from approval."""
    turn = Turn(seen_table(table, seat), seat, now, _StandIn())
    proposal = restated(turn, find_proposal(table, key))
    if isinstance(proposal, ProposedAward):
        return Quote(0, text=proposal.text)
    return Quote(proposal.cost, "tokens", proposal.text)


def offers(
    table: Table, seat: Seat, roll: str | Upcoming | None, now: float, as_player: str | None = None
) -> list[Offer]:
    """Each spend that this seat might make on an open roll, declare on an upcoming one, or (given none) make
    by hand."""
    seat = acting(table, seat, as_player)
    turn = Turn(table, seat, now, _StandIn())
    key = seen = None
    if isinstance(roll, Upcoming):
        seen = ReportRoll("", **asdict(roll)).unthrown(turn)
        seen = burdened(table, seen) or seen
    elif roll is not None:
        key, seen = roll, seen_roll(turn.find_roll(roll), seat)
        if not (seen and seen.open_at(now)):
            return []
    # When a spend is ruled out, its larger sizes have nothing to add.
    distinct: dict[object, Offer] = {}
    for spend in _spends(turn, seen):
        offer = _offer(turn, replace(spend, roll=key, by_hand=roll is None, as_player=as_player), seen)
        distinct.setdefault((spend.op, spend.house_name(table), offer.why_not or offer.label), offer)
    return list(distinct.values())


def _spends(turn: Turn, roll: Roll | None) -> Iterator[RollSpend]:
    for option in ROLL_SPENDS:
        for spend in option.on_offer(turn) if option.is_played(turn.table) else ():
            with suppress(Refusal):
                spend.check_seat(turn.seat)
                if roll:
                    spend.check_standing(turn, roll)
                yield spend


def _offer(turn: Turn, spend: RollSpend, roll: Roll | None) -> Offer:
    table = turn.table
    cost, currency = spend.cost(turn), spend.paid_in(table)
    offer = Offer(
        spend, spend.caption(table), spend.explanation(table), cost, currency, amount(cost, currency)
    )
    try:
        if roll is None:
            spend.check_on_sale(turn)
        else:
            effect, amended = spend.prepare(turn, roll, declared=spend.roll is None)
            if spend.roll:
                spend.check_worth(turn, effect, roll, amended)
        check_balance(turn, turn.seat, currency, cost)
    except Refusal as refusal:
        return replace(offer, why_not=refusal.message)
    return _with_odds(offer, roll, effect) if roll and spend.roll else offer


def _with_odds(answer: Answer, roll: Roll, effect: RollEffect) -> Answer:
    if roll.kind == "initiative":
        return answer
    rows = odds(roll, effect)
    # A paid success holds against any target, so one row says it all.
    return replace(answer, odds=rows, outlook=outlook(rows[:1] if type(effect) is ForceSuccess else rows))
