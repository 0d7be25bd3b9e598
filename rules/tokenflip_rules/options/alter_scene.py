"""Alter the Scene: pay for a cause and an effect, and the DM narrates the scene anew.

A player's alteration is a proposal, and no token moves until the DM approves it. Players who cannot afford
one may steal the shortfall from the DM's pool, at one burden on a fellow player for each token.
"""

from collections import Counter
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from .. import limits
from ..command import Spend
from ..ledger import Flow
from ..payments import check_ever_payable, flip
from ..phrases import count, listing
from ..prices import Price
from ..proposals import propose
from ..refusal import Refusal
from ..table import Alteration, ProposedAlteration, Table
from ..turn import Turn
from ..values import DM, Cause, Effect, Id

CAUSES: dict[Cause, Price] = {
    "mundane": Price("mundane", 1, "Mundane cause"),
    "unusual": Price("unusual", 2, "Unusual cause"),
    "supernatural": Price("supernatural", 3, "Supernatural cause"),
}
EFFECTS: dict[Effect, Price] = {
    "random": Price("random", 1, "Random effect"),
    "tenuous": Price("tenuous", 2, "Tenuous effect"),
    "lasting": Price("lasting", 3, "Lasting effect"),
}
FLOOR = Price("alter_minimum", 2, "Least for an alteration")

Burdens = Annotated[tuple[Id, ...], Meta(max_length=limits.TOKENS)]


class AlterScene(Spend, tag="alter_scene"):
    place = 6
    label = "Alter the Scene"
    help = "Something changes, if the DM agrees. Pay for its cause, and for how long it lasts."

    cause: Cause
    effect: Effect
    burden: Burdens = ()

    @classmethod
    def priced(cls, table: Table) -> str:
        costs = [cost_of(table, cause, effect) for cause in CAUSES for effect in EFFECTS]
        dearest = count(max(costs), "token")
        return dearest if min(costs) == max(costs) else f"{min(costs)} to {dearest}"

    def play(self, turn: Turn) -> str:
        self.check_system(turn)
        self.check_story(turn)
        if turn.seat == DM:
            if self.burden:
                raise Refusal("forbidden", "Only players steal tokens. Leave `burden` out.")
            opening = self.pay(turn, cost_of(turn.table, self.cause, self.effect))
            _put_in_force(turn, Alteration(self.cause, self.effect, story=self.story))
            return f"{opening} to alter the scene: {self.cause} cause, {self.effect} effect."

        _check_fellows(turn, turn.seat, self.burden)
        draft = ProposedAlteration(turn.seat, "", self.cause, self.effect, 0, self.burden, self.story)
        proposal = restated(turn, draft)
        turn.proposed = proposal.cost
        return propose(turn, proposal)


def cost_of(table: Table, cause: Cause, effect: Effect) -> int:
    return max(FLOOR.at(table), CAUSES[cause].at(table) + EFFECTS[effect].at(table))


def restated(turn: Turn, proposal: ProposedAlteration) -> ProposedAlteration:
    """With the price, the theft and the words that hold now."""
    cost = cost_of(turn.table, proposal.cause, proposal.effect)
    text = (
        f"{turn.name(proposal.player)} proposes to alter the scene for {count(cost, 'token')}: "
        f"{proposal.cause} cause, {proposal.effect} effect."
    )
    if bearers := _bearers(turn, proposal, cost):
        _check_fellows(turn, proposal.player, bearers)
        text += f" The players would {_theft(turn, bearers)}."
    return replace(proposal, cost=cost, text=text)


def approve(turn: Turn, proposal: ProposedAlteration, surcharge: int, narration: str | None) -> str:
    cost = cost_of(turn.table, proposal.cause, proposal.effect) + surcharge
    bearers = _bearers(turn, proposal, cost)
    _check_fellows(turn, proposal.player, bearers)
    for key in bearers:
        bearer = turn.table.players[key]
        turn.change(players={key: replace(bearer, burdens=bearer.burdens + 1)})
    # Stolen tokens come from the DM's pool and are spent straight back into it.
    flip(turn, cost - len(bearers))
    turn.flows += (Flow("alter_scene", proposal.player, cost),)
    turn.narrate(proposal.story, narration)
    _put_in_force(
        turn, Alteration(proposal.cause, proposal.effect, proposal.player, proposal.story, narration)
    )
    text = (
        f"The DM approves, and {turn.name(proposal.player)} alters the scene for {count(cost, 'token')}: "
        f"{proposal.cause} cause, {proposal.effect} effect."
    )
    if bearers:
        text += f" The players {_theft(turn, bearers)}."
    return text


def _theft(turn: Turn, bearers: tuple[str, ...]) -> str:
    borne = (f"{turn.name(key)} takes {count(n, 'burden')}" for key, n in Counter(bearers).items())
    return f"steal {count(len(bearers), 'token')}: {listing(borne)}"


def _bearers(turn: Turn, proposal: ProposedAlteration, cost: int) -> tuple[str, ...]:
    """Who takes a burden, one for each token of the shortfall."""
    check_ever_payable(turn.table.pool, cost)
    held = turn.table.pool.players
    shortfall = max(0, cost - held)
    if len(proposal.burden) < shortfall:
        budget = cost_of(turn.table, proposal.cause, proposal.effect) - shortfall  # Any surcharge would stay.
        cheaper = [effect for effect in EFFECTS if cost_of(turn.table, proposal.cause, effect) <= budget]
        otherwise = f"choose a {cheaper[-1]} effect" if cheaper else "wait for the DM to spend"
        raise Refusal(
            "not_enough",
            f"That costs {cost} and the players hold {held}. "
            f"Steal {shortfall}, naming who takes each burden, or {otherwise}.",
        )
    return proposal.burden[:shortfall]


def _check_fellows(turn: Turn, proposer: str, bearers: tuple[str, ...]) -> None:
    for key in bearers:
        if key == proposer:
            raise Refusal("invalid", "A burden never falls on the proposer. Name a fellow player.")
        if key in turn.table.seated and key not in turn.table.players:
            raise Refusal("not_found", "A player who was to take a burden has left the table. Name another.")
        if not turn.find_player(key).present:
            raise Refusal("invalid", f"{turn.name(key)} is away. Burden a player who is present.")


def _put_in_force(turn: Turn, alteration: Alteration) -> None:
    limits.check_room(turn.table.alterations, limits.ALTERATIONS, "alterations in force", "End one first.")
    turn.change(alterations={f"alteration-{turn.seq}": alteration})
