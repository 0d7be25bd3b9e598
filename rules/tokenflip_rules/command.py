"""The three shapes of rule: a command, a spend, and a spend on a roll.

A rule is a frozen type whose fields are the command's and whose tag is its `op`. Defining one in `options` or
`upkeep` is all it takes: reading, storing, patches, quotes and undo are the same for every rule.
"""

from typing import ClassVar, Literal, Self

from msgspec import field
from msgspec.structs import replace

from . import d20, limits
from .ledger import Flow
from .phrases import amount
from .refusal import Refusal
from .sight import seen_roll
from .table import Paid, Pool, Record, Roll
from .turn import Turn
from .words import DM, VIEWER, Currency, Id, Seat, Story

Who = Literal["dm", "player", "any"]


class Command(Record, kw_only=True, tag_field="op"):
    op: ClassVar[str]  # Its tag, which `discovery` copies here.
    who: ClassVar[Who] = "dm"
    undoable: ClassVar[bool] = True

    as_player: Id | None = field(default=None, name="as")

    def check_seat(self, seat: Seat) -> None:
        if self.who == "dm" and seat != DM:
            raise Refusal("forbidden", "Only the DM can do that, and not “as” a player. Ask the DM.")
        if self.who == "player" and seat == DM:
            raise Refusal("forbidden", "Only a player can do that. Play “as” one of them.")

    def take(self, turn: Turn) -> str:
        self.check_seat(turn.seat)
        if not self.undoable:
            turn.undo_to = None
        return self.play(turn)

    def play(self, turn: Turn) -> str:
        """Make the change on `turn`, or refuse, and return the sentence for the ledger."""
        raise NotImplementedError


class Spend(Command, kw_only=True):
    who: ClassVar[Who] = "any"
    currency: ClassVar[Currency] = "tokens"

    story: Story | None = None

    def check_system(self, turn: Turn) -> None:
        if self.currency == "tokens":
            turn.check_pool()
        else:
            turn.check_stacking()

    def check_story(self, turn: Turn) -> None:
        if self.currency == "tokens" and turn.table.settings.require_story and not self.story:
            raise Refusal(
                "invalid", "This table wants the story of each token spend. Add a story, then spend."
            )

    def check_balance(self, turn: Turn, cost: int) -> None:
        if self.currency == "inspiration":
            held = turn.table.players[turn.seat].inspiration
            if held < cost:
                raise Refusal(
                    "not_enough",
                    f"That costs {cost} Inspiration and {turn.name()} holds {held}. "
                    "Play a trait, ideal, bond or flaw to earn more.",
                )
            return
        pool = turn.table.pool
        if (pool.dm if turn.seat == DM else pool.players) < cost:
            check_ever_payable(pool, cost)
            short = f"the DM holds {pool.dm}" if turn.seat == DM else f"the players hold {pool.players}"
            raise Refusal(
                "not_enough",
                f"That costs {cost} and {short}. Choose something cheaper, or let the other side spend.",
            )

    def pay(self, turn: Turn, cost: int) -> str:
        """Take the price, and return the opening words of the entry."""
        self.check_story(turn)
        self.check_balance(turn, cost)
        if self.story:
            turn.story = f"{turn.story}\n{self.story}" if turn.story else self.story
        if self.currency == "tokens":
            flip(turn, -cost if turn.seat == DM else cost)
            turn.flows += (Flow(self.op, turn.seat, cost),)
            return f"{turn.name()} flips {amount(cost, 'tokens')}"
        player = turn.table.players[turn.seat]
        turn.change(players={turn.seat: replace(player, inspiration=player.inspiration - cost)})
        turn.flows += (Flow(self.op, turn.seat, inspiration=-cost),)
        return f"{player.name} spends {cost} Inspiration"


class RollSpend(Spend, kw_only=True):
    """Made on an open roll, or declared with its report. Every check comes before any change."""

    label: ClassVar[str]
    place: ClassVar[int] = 1  # Among the offers, lowest first.

    roll: Id | None = None

    @classmethod
    def on_offer(cls, turn: Turn) -> list[Self]:
        return [cls()]

    def caption(self) -> str:
        return self.label

    def cost(self, turn: Turn) -> int:
        raise NotImplementedError

    def check_standing(self, turn: Turn, roll: Roll) -> None:
        """Refuse what is never this seat's to do on this roll. Such a spend is not offered at all."""
        if roll.roller != turn.seat and not (
            roll.player and turn.own_player and turn.table.settings.spend_for_others
        ):
            remedy = "Play “as” its roller." if turn.seat == DM else "Spend on your own roll."
            raise Refusal("forbidden", f"That roll is not yours. {remedy}")

    def check_timing(self, turn: Turn, roll: Roll, *, declared: bool) -> None:
        """Refuse what works only before, or only after, the die is seen."""

    def amend(self, turn: Turn, roll: Roll) -> Roll:
        """The roll's flags after this spend. Reads no die and throws none."""
        return roll

    def d6s(self) -> int:
        return 0

    def check_worth(self, turn: Turn, seen: Roll, amended: Roll) -> None:
        """Refuse what the spender can see is useless."""
        spender = turn.table.players.get(turn.seat)
        inspired = bool(spender and spender.inspiration and turn.table.settings.stacking)
        d20.check_d20_can_help(seen, amended, inspired=inspired)

    def check_in_secret(self, turn: Turn, roll: Roll, *, declared: bool) -> None:
        """The last check, and the only one that may read what the spender cannot see."""

    def tell(self, title: str, was: Roll, roll: Roll) -> str:
        """The entry's words after "Bob flips 1 token"."""
        raise NotImplementedError

    def prepare(self, turn: Turn, roll: Roll, *, declared: bool) -> Roll:
        """Make every check that needs no dice, and return the amended roll."""
        self.check_system(turn)
        self.check_standing(turn, roll)
        self.check_timing(turn, roll, declared=declared)
        if roll.forced:
            raise Refusal("no_effect", "That success is paid for and final. Spend on another roll.")
        if (
            self.currency == "tokens"
            and roll.kind in ("save", "death_save")
            and not turn.table.settings.tokens_on_saves
        ):
            raise Refusal(
                "forbidden", "Tokens do not work on saves here. The DM can turn “tokens on saves” on."
            )
        limits.check_room(roll.spends, limits.SPENDS_A_ROLL, "spends on a roll", "Let it stand.")
        return self.amend(turn, roll)

    def spend_on(self, turn: Turn, key: str, was: Roll, *, declared: bool) -> str:
        roll = self.prepare(turn, was, declared=declared)
        # Players learn whether a declared spend was paid, so the DM's is judged by what they can see.
        if seen := seen_roll(was, VIEWER if declared and turn.seat == DM else turn.seat):
            self.check_worth(turn, seen, roll)
        cost = self.cost(turn)
        self.check_balance(turn, cost)
        self.check_in_secret(turn, was, declared=declared)
        opening = self.pay(turn, cost)

        if boosts := tuple(map(turn.dice, (6,) * self.d6s())):
            roll = replace(roll, boosts=was.boosts + boosts)
        roll = d20.throw(roll, turn.dice)
        paid = Paid(self.op, turn.seat, cost, self.currency, roll.d20s[len(was.d20s) :], boosts, self.story)
        turn.put_roll(key, replace(roll, spends=was.spends | {f"{turn.seq}.{len(was.spends)}": paid}))
        title = turn.title(roll, dm="their own" if turn.seat == DM else "the DM's")
        return f"{opening} {self.tell(title, was, roll)}."

    def play(self, turn: Turn) -> str:
        roll = turn.find_roll(self.roll)
        turn.check_open(roll)
        return self.spend_on(turn, str(self.roll), roll, declared=False)


def flip(turn: Turn, to_the_dm: int) -> None:
    pool = turn.table.pool
    turn.change(pool=Pool(pool.players - to_the_dm, pool.dm + to_the_dm))


def check_ever_payable(pool: Pool, cost: int) -> None:
    if cost > pool.players + pool.dm:
        raise Refusal(
            "not_enough",
            f"That costs {cost} and the whole table has {amount(pool.players + pool.dm, 'tokens')}, so it "
            "can never be paid. Choose something cheaper, or the DM can add tokens to the pool.",
        )
