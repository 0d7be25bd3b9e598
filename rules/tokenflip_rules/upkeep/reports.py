"""A roll comes to the table: its dice, then any burden, then the spends declared for it."""

from contextlib import suppress
from functools import reduce
from itertools import islice
from operator import or_
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta
from msgspec.structs import replace

from .. import d20, limits
from ..burdens import burdened, shed_burden
from ..command import Command
from ..options import ROLL_SPENDS
from ..real_dice import lay_out
from ..refusal import Refusal
from ..roll_spend import RollSpend
from ..table import Roll
from ..turn import Turn
from ..values import D20, Difference, Id, Kind, Name, Sentence, Target, Visibility

if TYPE_CHECKING:
    Declared = RollSpend
else:
    Declared = reduce(or_, ROLL_SPENDS)

RECENT = 20
FORGET_EVERY = 8  # Reports.
LATE_AFTER = 30
DEATH_SAVE_TARGET = 10
OPENING = "The DM's"


class ReportRoll(Command, tag="report_roll"):
    who = "any"

    roll: Id
    kind: Kind
    d20s: Annotated[tuple[D20, ...], Meta(max_length=limits.D20S_A_ROLL)] = ()
    modifier: Difference = 0
    advantage: bool = False
    disadvantage: bool = False
    label: Name | None = None
    skill: Name | None = None
    companion: bool = False
    visibility: Visibility = "public"
    target: Target | None = None
    target_visible: bool = False
    crit_at: Annotated[int, Meta(ge=2, le=21)] = 20
    fumble_at: Annotated[int, Meta(ge=0, le=20)] = 1
    lucky: bool = False
    luck_spent: bool = False
    minimum: D20 = 1
    maximum: D20 = 20
    advantage_dice: Annotated[int, Meta(ge=2, le=3)] = 2
    declared: Annotated[tuple[Declared, ...], Meta(max_length=limits.SPENDS_A_ROLL)] = ()
    rolled_at: float | None = None
    real_dice: bool = False
    bears_burden: bool = False
    locked: Sentence | None = None

    def play(self, turn: Turn) -> str:
        if self.roll in turn.table.rolls:
            raise Refusal("invalid", f"The roll {self.roll!r} has been reported already. Use a new id.")
        held = len(turn.table.rolls)
        if held > RECENT and (held - RECENT) % FORGET_EVERY == 0:
            _forget_old_rolls(turn)
        if held >= limits.OPEN_ROLLS_A_SEAT:
            _check_room_for_roll(turn)
        roll = self.unthrown(turn)
        if self.real_dice and self.d20s:
            roll = lay_out(roll, self.fitting_counts(turn, roll), turn.dice)
        roll = d20.throw(roll, turn.dice)
        text = f"{turn.title(roll, dm=OPENING)}: {d20.reading(roll)}."

        if self.rolled_at is not None and turn.now - self.rolled_at > LATE_AFTER:
            # The table has moved on, and a change now would surprise everyone.
            late = "The report came too late, so nothing was applied or paid."
            unpaid = (late,) if self.declared else ()
            turn.put_roll(self.roll, replace(roll, open=False, locked=self.locked, unpaid=unpaid))
            turn.undo_to = None
            return f"{text} {late}"

        turn.put_roll(self.roll, roll)
        as_reported = turn.table
        if under_burden := burdened(turn.table, roll, counted=self.bears_burden):
            shed_burden(turn, turn.seat)
            roll = d20.throw(under_burden, turn.dice)
            turn.put_roll(self.roll, roll)
            text += f" A burden brings disadvantage: {d20.reading(roll)}."
        for spend in self.declared:
            text += " " + self.honour(turn, spend)
        if self.locked:
            turn.put_roll(self.roll, replace(turn.table.rolls[self.roll], open=False, locked=self.locked))
        # An undo takes back the burden and the spends, never the roll itself.
        turn.undo_to = as_reported if under_burden or turn.flows else None
        return text

    def unthrown(self, turn: Turn) -> Roll:
        target, target_visible = self.target, self.target_visible
        if self.kind == "death_save":
            target, target_visible = DEATH_SAVE_TARGET if target is None else target, True
        elif self.kind == "initiative" or target is None:
            target, target_visible = None, False
        plain = Roll(
            kind=self.kind,
            open=True,
            closes_at=turn.now + turn.table.settings.roll_window,
            d20s=self.d20s,
            boosts=(),
            modifier=self.modifier,
            advantage=self.advantage,
            disadvantage=self.disadvantage,
            spends={},
            kept=0,
            total=0,
            critical=False,
            player=turn.own_player,
            character=turn.own_player and turn.table.players[turn.own_player].character.name,
        )
        # In two steps, as Python passes more than 15 keywords by way of a dict.
        return replace(
            plain,
            label=self.label,
            skill=self.skill,
            companion=self.companion,
            visibility=self.visibility,
            target=target,
            target_visible=target_visible,
            crit_at=self.crit_at,
            fumble_at=self.fumble_at,
            lucky=self.lucky,
            # Reported dice have had their reroll, so a 1 among them is what it came up as.
            luck_spent=self.lucky and (self.luck_spent or (1 in self.d20s and not self.real_dice)),
            minimum=self.minimum,
            maximum=self.maximum,
            advantage_dice=self.advantage_dice,
        )

    def fitting_counts(self, turn: Turn, roll: Roll) -> set[int]:
        """How many d20s may have been thrown: for the roll itself, or with its burden and spends foreseen."""
        counts = {d20.wanted_d20s(roll)}
        roll = burdened(turn.table, roll) or roll
        counts.add(d20.wanted_d20s(roll))
        for spend in self.declared:
            with suppress(Refusal):
                _, roll = spend.prepare(turn, replace(roll, d20s=()), declared=True)
                counts.add(d20.wanted_d20s(roll))
        return counts

    def honour(self, turn: Turn, spend: RollSpend) -> str:
        """Pay a declared spend. If it cannot be paid the roll stands, and says why."""
        roll = turn.table.rolls[self.roll]
        try:
            spend.check_seat(turn.seat)
            return spend.spend_on(turn, self.roll, roll, declared=True)
        except Refusal as refusal:
            reason = f"{spend.caption(turn.table)} was not paid: {refusal}"
        turn.put_roll(self.roll, replace(roll, unpaid=(*roll.unpaid, reason)))
        return reason


def _forget_old_rolls(turn: Turn) -> None:
    """Those that are closed and no longer recent."""
    rolls = turn.table.rolls
    older = islice(rolls.items(), len(rolls) - RECENT + 1)
    if forgotten := [key for key, roll in older if not roll.open_at(turn.now)]:
        turn.change(rolls=dict.fromkeys(forgotten))


def _check_room_for_roll(turn: Turn) -> None:
    player, now = turn.own_player, turn.now
    own = [roll for roll in turn.table.rolls.values() if roll.player == player and roll.open_at(now)]
    limits.check_room(own, limits.OPEN_ROLLS_A_SEAT, "open rolls for each seat", "Resolve some, or wait.")
