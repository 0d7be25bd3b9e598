"""Buying one of the table's own spends. Its stored record says all that a built-in option's class does."""

from collections.abc import Callable
from typing import Self

from ..bonus import Bonus
from ..command import Listing
from ..effects import Add, ForceSuccess, GainAdvantage, ImposeDisadvantage, Reroll, RollEffect, Subtract
from ..phrases import amount, listing
from ..refusal import Refusal
from ..roll_spend import RollSpend
from ..settings import HouseSpend
from ..table import Roll, Table
from ..turn import KINDS, Turn, find
from ..values import DM, Currency, Id, Seat, SpendEffect

# Each is given the spend's amount. A story has no effect on any roll.
EFFECTS: dict[SpendEffect, Callable[[str], RollEffect]] = {
    "add": lambda size: Add(Bonus.read(size)),
    "subtract": lambda size: Subtract(Bonus.read(size)),
    "reroll": lambda _: Reroll(),
    "reroll_best": lambda _: Reroll(keep_better=True),
    "advantage": lambda _: GainAdvantage(),
    "disadvantage": lambda _: ImposeDisadvantage(),
    "succeed": lambda _: ForceSuccess(),
}


class BuyHouseSpend(RollSpend, tag="spend"):
    place = 3

    spend: Id

    @classmethod
    def is_played(cls, table: Table) -> bool:
        return bool(table.spends)

    @classmethod
    def listings(cls, table: Table, seat: Seat) -> list[Listing]:
        return [
            Listing(
                cls.op,
                rule.name,
                _help(rule),
                amount(rule.price, rule.currency),
                rule.currency,
                on_roll=rule.effect != "story",
                mine=(seat == DM or seat in table.players) and _may_buy(rule, seat),
                spend=key,
            )
            for key, rule in table.spends.items()
            if table.settings.plays(rule.currency)
        ]

    @classmethod
    def on_offer(cls, turn: Turn) -> list[Self]:
        return [cls(str(listed.spend)) for listed in cls.listings(turn.table, turn.seat) if listed.mine]

    def rule(self, table: Table) -> HouseSpend:
        return find(table.spends, self.spend, "spend")

    def caption(self, table: Table) -> str:
        return table.spends[self.spend].name if self.spend in table.spends else self.spend

    def house_name(self, table: Table) -> str:
        return self.rule(table).name

    def explanation(self, table: Table) -> str:
        return _help(self.rule(table))

    def paid_in(self, table: Table) -> Currency:
        return self.rule(table).currency

    def cost(self, turn: Turn) -> int:
        return self.rule(turn.table).price

    def check_on_sale(self, turn: Turn) -> None:
        rule = self.rule(turn.table)
        turn.check_plays(rule.currency)
        if not _may_buy(rule, turn.seat):
            buyer = "the DM" if rule.who == "dm" else "a player"
            raise Refusal("forbidden", f"Only {buyer} can buy {rule.name}. Choose another spend.")

    def check_standing(self, turn: Turn, roll: Roll) -> None:
        super().check_standing(turn, roll)
        rule = self.rule(turn.table)
        if roll.kind not in rule.kinds:
            raise Refusal("forbidden", f"{rule.name} works only on {_kinds(rule)}. Choose another spend.")

    def check_allowed(self, turn: Turn, roll: Roll, *, declared: bool) -> None:
        rule = self.rule(turn.table)
        if rule.when == ("after" if declared else "before"):
            raise Refusal("forbidden", f"{rule.name} is bought only {rule.when} the roll.")

    def effect(self, table: Table, roll: Roll | None) -> RollEffect:
        rule = self.rule(table)
        if rule.effect == "story":
            raise Refusal("forbidden", f"{rule.name} changes no roll. Buy it without one.")
        return _effect(rule)

    def tell(self, effect: RollEffect, table: Table, title: str, was: Roll, roll: Roll) -> str:
        return f"({self.caption(table)}) {effect.tell(title, was, roll)}"

    def play(self, turn: Turn) -> str:
        rule = self.rule(turn.table)
        if rule.effect != "story" or self.roll:
            return super().play(turn)
        self.check_on_sale(turn)
        return f"{self.pay(turn, rule.price)} for {rule.name}."


def _effect(rule: HouseSpend) -> RollEffect:
    return EFFECTS[rule.effect](rule.amount or "")


def _may_buy(rule: HouseSpend, seat: Seat) -> bool:
    return rule.who in ("both", "dm" if seat == DM else "players")


def _kinds(rule: HouseSpend) -> str:
    return listing(f"{KINDS[kind]}s" for kind in rule.kinds)


def _help(rule: HouseSpend) -> str:
    if rule.text or rule.effect == "story":
        return rule.text or "Pay, and tell what happens."
    only = f" Only on {_kinds(rule)}." if len(rule.kinds) < len(KINDS) else ""
    return _effect(rule).by_hand() + only
