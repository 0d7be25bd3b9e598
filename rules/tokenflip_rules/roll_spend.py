"""A spend on a roll: made on an open one, declared with its report, or made by hand for dice out of sight."""

from typing import Self

from msgspec.structs import replace

from . import limits, payments
from .command import Spend
from .effects import ForceSuccess, RollEffect
from .refusal import Refusal
from .sight import seen_roll
from .table import Paid, Roll, Table
from .turn import Turn
from .values import DM, VIEWER, Id


class RollSpend(Spend, kw_only=True):
    """A subclass names its price and its effect. Every check comes before any change."""

    on_roll = True
    place = 1

    roll: Id | None = None
    by_hand: bool = False

    def effect(self, table: Table, roll: Roll | None) -> RollEffect:
        """What it does to that roll, or (given none) by hand."""
        raise NotImplementedError

    @classmethod
    def on_offer(cls, turn: Turn) -> list[Self]:
        return [cls()]

    def caption(self, table: Table) -> str:
        return self.title()

    def explanation(self, table: Table) -> str:
        return self.explained(table)

    def cost(self, turn: Turn) -> int:
        assert self.price
        return self.price.at(turn.table)

    def check_on_sale(self, turn: Turn) -> None:
        """Refuse what this seat cannot buy here now, on any roll or none."""
        self.check_system(turn)

    def check_standing(self, turn: Turn, roll: Roll) -> None:
        """Refuse what is never this seat's to do on this roll. Such a spend is not offered at all."""
        effect = self.effect(turn.table, None)
        if effect.hinders:
            if (roll.roller == DM) == (turn.seat == DM):
                raise Refusal("forbidden", "That roll is your own side's. Choose one of the other side's.")
        elif roll.roller != turn.seat and not (
            roll.player and turn.own_player and turn.table.settings.spend_for_others
        ):
            remedy = "Play “as” its roller." if turn.seat == DM else "Spend on your own roll."
            raise Refusal("forbidden", f"That roll is not yours. {remedy}")
        if roll.kind == "initiative" and type(effect) is ForceSuccess:
            raise Refusal("forbidden", "Initiative neither fails nor succeeds. Choose another spend.")

    def check_allowed(self, turn: Turn, roll: Roll, *, declared: bool) -> None:
        """Refuse what this table does not allow on this kind of roll, or at this moment."""
        saving = roll.kind in ("save", "death_save")
        if saving and self.currency == "tokens" and not turn.table.settings.tokens_on_saves:
            raise Refusal(
                "forbidden", f"Tokens do not work on saves here. {turn.the_dm} can turn “Tokens on saves” on."
            )

    def tell(self, effect: RollEffect, table: Table, title: str, was: Roll, roll: Roll) -> str:
        """The entry's words after "Bob flips 1 token"."""
        return effect.tell(title, was, roll)

    def todo(self, table: Table) -> str:
        return self.effect(table, None).by_hand()

    def prepare(self, turn: Turn, roll: Roll, *, declared: bool) -> tuple[RollEffect, Roll]:
        """Make every check that reads no die, and return the effect and the amended roll."""
        self.check_on_sale(turn)
        self.check_standing(turn, roll)
        self.check_allowed(turn, roll, declared=declared)
        if roll.forced:
            raise Refusal("no_effect", "That success is paid for and final. Spend on another roll.")
        limits.check_room(roll.spends, limits.SPENDS_A_ROLL, "spends on a roll", "Let it stand.")
        effect = self.effect(turn.table, roll)
        if roll.visibility == "blind" and type(effect) is ForceSuccess:
            raise Refusal("forbidden", "Success cannot be bought on a blind roll. Choose another spend.")
        return effect, effect.amend(roll)

    def check_worth(self, turn: Turn, effect: RollEffect, seen: Roll, amended: Roll) -> None:
        effect.check_worth(seen, amended, inspired=amended.disadvantage and _can_inspire(turn))

    def spend_on(self, turn: Turn, key: str, was: Roll, *, declared: bool) -> str:
        effect, roll = self.prepare(turn, was, declared=declared)
        # Players learn whether a declared spend was paid, so the DM's is judged by what they can see.
        if seen := seen_roll(was, VIEWER if declared and turn.seat == DM else turn.seat):
            self.check_worth(turn, effect, seen, roll)
        table, cost = turn.table, self.cost(turn)
        currency = self.paid_in(table)
        if type(effect) is ForceSuccess:
            # This gives away a hidden target, which is better than taking the price for nothing.
            payments.check_balance(turn, turn.seat, currency, cost)
            effect.check_worth(was, roll, inspired=False)
            if declared and was.target is None:
                raise Refusal("no_effect", "No target is known. If the roll fails, spend on it afterwards.")
        opening = self.pay(turn, cost)

        roll = effect.throw(roll, turn.dice)
        added = len(was.boosts)
        paid = Paid(
            self.op,
            turn.seat,
            cost,
            currency,
            effect.new_d20s(was, roll),
            roll.boosts[added:],
            self.story,
            self.house_name(table) or self.title(),
            roll.sides[added:],
        )
        turn.put_roll(key, replace(roll, spends=was.spends | {f"{turn.seq}.{len(was.spends)}": paid}))
        title = turn.title(roll, dm="their own" if turn.seat == DM else "the DM's")
        return f"{opening} {self.tell(effect, table, title, was, roll)}."

    def spend_by_hand(self, turn: Turn) -> str:
        self.check_on_sale(turn)
        opening = self.pay(turn, self.cost(turn))
        turn.todo = self.todo(turn.table)
        return f"{opening} for {self.caption(turn.table)}. {turn.todo}"

    def play(self, turn: Turn) -> str:
        if self.by_hand == (self.roll is not None):
            raise Refusal(
                "invalid",
                "Name the `roll` to spend on, or else set `by_hand`, or declare the spend with a roll.",
            )
        if self.roll is None:
            return self.spend_by_hand(turn)
        roll = turn.find_roll(self.roll)
        turn.check_open(roll)
        return self.spend_on(turn, self.roll, roll, declared=False)


def _can_inspire(turn: Turn) -> bool:
    spender, settings = turn.table.players.get(turn.seat), turn.table.settings
    return bool(spender and spender.inspiration and settings.stacking and "inspire" not in settings.off)
