"""Taking a price: tokens flip to the other side, and Inspiration is gone."""

from msgspec.structs import replace

from .ledger import Flow
from .phrases import amount
from .refusal import Refusal
from .table import Pool
from .turn import Turn
from .values import DM, Currency, Seat


def held(turn: Turn, payer: Seat, currency: Currency) -> int:
    if currency == "inspiration":
        return turn.table.players[payer].inspiration
    return turn.table.pool.dm if payer == DM else turn.table.pool.players


def check_balance(turn: Turn, payer: Seat, currency: Currency, cost: int) -> None:
    balance = held(turn, payer, currency)
    if balance >= cost:
        return
    if currency == "inspiration":
        raise Refusal(
            "not_enough",
            f"That costs {cost} Inspiration and {turn.name(payer)} holds {balance}. "
            "Play a trait, ideal, bond or flaw to earn more.",
        )
    check_ever_payable(turn.table.pool, cost)
    short = f"the DM holds {balance}" if payer == DM else f"the players hold {balance}"
    remedy = "Choose something cheaper, or wait" if balance else "Wait"
    raise Refusal("not_enough", f"That costs {cost} and {short}. {remedy} for the other side to spend.")


def check_ever_payable(pool: Pool, cost: int) -> None:
    if cost > pool.players + pool.dm:
        raise Refusal(
            "not_enough",
            f"That costs {cost} and the whole table has {amount(pool.players + pool.dm, 'tokens')}, so it "
            "can never be paid. Choose something cheaper, or the DM can add tokens to the pool.",
        )


def pay(turn: Turn, payer: Seat, currency: Currency, cost: int, op: str, name: str | None = None) -> str:
    """Returns the opening words of the entry."""
    check_balance(turn, payer, currency, cost)
    if currency == "tokens":
        flip(turn, -cost if payer == DM else cost)
        turn.flows += (Flow(op, payer, cost, name=name),)
        return f"{turn.name(payer)} flips {amount(cost, 'tokens')}"
    player = turn.table.players[payer]
    turn.change(players={payer: replace(player, inspiration=player.inspiration - cost)})
    turn.flows += (Flow(op, payer, inspiration=-cost, name=name),)
    return f"{player.name} spends {cost} Inspiration"


def flip(turn: Turn, to_the_dm: int) -> None:
    pool = turn.table.pool
    turn.change(pool=Pool(pool.players - to_the_dm, pool.dm + to_the_dm))
