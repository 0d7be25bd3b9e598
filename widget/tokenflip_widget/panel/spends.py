"""The spends on one open roll, each with its price and odds."""

from collections.abc import Callable

from msgspec import to_builtins
from msgspec.structs import replace

from tokenflip_rules import DM, Offer, Refusal, Table, offers, parse
from tokenflip_rules.phrases import amount

from ..errors import Refused
from . import fields
from .controls import Button, Desk, Note
from .parts import FromTable, Group, Markup, Part, Rows, Text, chip, html, tag


class Spends(Group):
    """What the DM, or a player for whom the DM acts, can spend on one roll."""

    def __init__(self, desk: Desk, roll: Callable[[], str], note: Note, when: FromTable[bool]) -> None:
        self.desk, self.roll, self.note = desk, roll, note
        self.spender, self.story = fields.seat("Spend as"), fields.story()
        self.spender.on_change(desk.redraw)
        self.tier = fields.tier(blank="Their own")
        self.tier.on_change(desk.redraw)
        self.offers: dict[tuple[str | None, str], Offer] = {}
        crowd = Group(
            "", self.tier, when=lambda t: any(o.command.op == "group_flashback" for o in self.offers.values())
        )
        super().__init__(
            "spends",
            Rows("column grow offers", lambda table: self.offers, self._offer),
            Group("form", self.spender, crowd, self.story),
            when=when,
        )

    @property
    def in_use(self) -> bool:
        return not self.hidden and self.story.in_use

    def show(self, table: Table) -> None:
        spender = self.spender.read(table)
        try:
            found = offers(table, DM, self.roll(), self.desk.client.connection.now(), spender)
        except Refusal:  # That player cannot see this roll, or has left.
            found = []
        self.offers = {(spender, offer.label): self._for_tier(table, offer) for offer in found}
        super().show(table)

    def _for_tier(self, table: Table, offer: Offer) -> Offer:
        """A group flashback is offered at the spender's own tier, and the crowd may be of another."""
        if offer.command.op != "group_flashback" or not (tier := self.tier.read(table)):
            return offer
        command = to_builtins(offer.command) | {"tier": tier}
        try:
            quoted = self.desk.quote(table, command)
        except Refused as refusal:
            return replace(offer, why_not=refusal.message)
        return replace(offer, command=parse(command), cost=quoted.cost, outlook=quoted.outlook, why_not=None)

    def _offer(self, name: tuple[str | None, str]) -> Part:
        shown = self.offers[name]

        def spend() -> None:
            told = self.story.read(self.desk.client.table)
            self.desk.client.send(to_builtins(shown.command) | {"story": told})
            self.story.reset()

        def terms(table: Table) -> Markup:
            nonlocal shown
            shown = self.offers[name]
            button.widget.disabled = shown.why_not is not None
            if shown.why_not:
                return tag("span", "unmet", shown.why_not)
            return html(chip(amount(shown.cost, shown.currency), "price"), shown.outlook)

        button = Button(self.desk, shown.label, spend, self.note, css="offer")
        return Group("tight", button, Text("grow", terms))
