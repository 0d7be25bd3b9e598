"""The life of a roll: reported, open to spends, then resolved."""

from functools import reduce
from itertools import islice
from operator import or_
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta
from msgspec.structs import replace

from .. import d20, limits
from ..burdens import take_burden
from ..command import Command, RollSpend
from ..options import ROLL_SPENDS
from ..refusal import Refusal
from ..table import Roll
from ..turn import Turn
from ..words import D20, DM, Difference, Id, Kind, Name, Target, Visibility

if TYPE_CHECKING:
    Declared = RollSpend
else:
    Declared = reduce(or_, ROLL_SPENDS)

RECENT = 20
FORGOTTEN_AT_ONCE = 8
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
    lucky: bool = False
    minimum: D20 = 1
    advantage_dice: Annotated[int, Meta(ge=2, le=3)] = 2
    declared: Annotated[tuple[Declared, ...], Meta(max_length=limits.SPENDS_A_ROLL)] = ()
    rolled_at: float | None = None

    def play(self, turn: Turn) -> str:
        if self.roll in turn.table.rolls:
            raise Refusal("invalid", f"The roll {self.roll!r} has been reported already. Use a new id.")
        _make_room(turn)
        roll = d20.throw(self.unthrown(turn), turn.dice)
        text = f"{turn.title(roll, dm=OPENING)}: {d20.reading(roll)}."

        if self.rolled_at is not None and turn.now - self.rolled_at > LATE_AFTER:
            # The table has moved on, and a change now would surprise everyone.
            late = "The report came too late, so nothing was applied or paid."
            turn.put_roll(self.roll, replace(roll, open=False, unpaid=(late,) if self.declared else ()))
            turn.undo_to = None
            return f"{text} {late}"

        turn.put_roll(self.roll, roll)
        as_reported = turn.table
        if burdened := take_burden(turn, roll):
            roll = d20.throw(burdened, turn.dice)
            turn.put_roll(self.roll, roll)
            text += f" A burden brings disadvantage: {d20.reading(roll)}."
        for spend in self.declared:
            text += " " + self.honour(turn, spend)
        # An undo takes back the burden and the spends, never the roll itself.
        turn.undo_to = as_reported if burdened or turn.flows else None
        return text

    def unthrown(self, turn: Turn) -> Roll:
        target, target_visible = self.target, self.target_visible
        if self.kind == "death_save":
            target, target_visible = DEATH_SAVE_TARGET, True
        elif self.kind == "initiative" or target is None:
            target, target_visible = None, False
        return Roll(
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
            label=self.label,
            skill=self.skill,
            companion=self.companion,
            visibility=self.visibility,
            target=target,
            target_visible=target_visible,
            crit_at=self.crit_at,
            lucky=self.lucky,
            minimum=self.minimum,
            advantage_dice=self.advantage_dice,
        )

    def honour(self, turn: Turn, spend: RollSpend) -> str:
        """Pay a declared spend. If it cannot be paid the roll stands, and says why."""
        roll = turn.table.rolls[self.roll]
        try:
            spend.check_seat(turn.seat)
            return spend.spend_on(turn, self.roll, roll, declared=True)
        except Refusal as refusal:
            reason = f"{spend.caption()} was not paid: {refusal}"
        turn.put_roll(self.roll, replace(roll, unpaid=(*roll.unpaid, reason)))
        if roll.visibility == "blind" and roll.player:
            turn.cover += f" {reason}"  # The roller sees nothing else, and no die had a part in it.
        return reason


class ResolveRoll(Command, tag="resolve_roll"):
    who = "any"
    undoable = False

    roll: Id

    def play(self, turn: Turn) -> str:
        roll = turn.table.rolls.get(self.roll)
        if roll is None or roll.player != turn.seat:  # Its roller may close even a blind roll.
            roll = turn.find_roll(self.roll)
        if turn.seat not in (DM, roll.player):
            raise Refusal("forbidden", "That roll is not yours. Its roller or the DM resolves it.")
        turn.check_open(roll)
        turn.put_roll(self.roll, replace(roll, open=False))
        return f"{turn.title(roll, dm=OPENING)} stands at {d20.result(roll)}."


class ReopenRoll(Command, tag="reopen_roll"):
    undoable = False

    roll: Id

    def play(self, turn: Turn) -> str:
        roll = turn.find_roll(self.roll)
        if roll.open_at(turn.now):
            raise Refusal("no_effect", "That roll is still open. Spend on it, or resolve it.")
        turn.put_roll(
            self.roll, replace(roll, open=True, closes_at=turn.now + turn.table.settings.roll_window)
        )
        return f"The DM reopens {turn.title(roll, dm='their own')}."


class SetTarget(Command, tag="set_target"):
    undoable = False

    roll: Id
    target: Target
    target_visible: bool = False

    def play(self, turn: Turn) -> str:
        roll = turn.find_roll(self.roll)
        if roll.kind in ("initiative", "death_save"):
            raise Refusal(
                "invalid", "Initiative has no target, and a death save's is always 10. Choose another roll."
            )
        roll = d20.settle(replace(roll, target=self.target, target_visible=self.target_visible))
        turn.put_roll(self.roll, roll)
        if not self.target_visible:
            turn.secret, turn.privy = True, None
        verdict = "succeeds" if roll.success else "fails"
        return f"The DM sets a target of {self.target}, and {turn.title(roll, dm='their own')} {verdict}."


def _make_room(turn: Turn) -> None:
    """Forget closed rolls that are no longer recent."""
    rolls = turn.table.rolls
    if len(rolls) < RECENT + FORGOTTEN_AT_ONCE:
        return
    older = islice(rolls.items(), len(rolls) - RECENT + 1)
    if forgotten := [key for key, roll in older if not roll.open_at(turn.now)]:
        turn.change(rolls=dict.fromkeys(forgotten))
    if len(rolls) >= limits.OPEN_ROLLS_A_SEAT:
        own = [roll for roll in rolls.values() if roll.roller == turn.seat and roll.open_at(turn.now)]
        limits.check_room(own, limits.OPEN_ROLLS_A_SEAT, "open rolls for each seat", "Resolve some, or wait.")
