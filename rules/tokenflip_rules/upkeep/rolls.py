"""The life of a roll after its report: resolved, reopened or locked, given a target, shown or hidden."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from .. import d20, limits
from ..burdens import take_back_burden
from ..command import Command
from ..refusal import Refusal
from ..table import Roll
from ..turn import Turn
from ..values import DM, Id, Sentence, Target, Visibility
from .reports import OPENING


class ResolveRoll(Command, tag="resolve_roll"):
    who = "any"
    undoable = False

    roll: Id

    def play(self, turn: Turn) -> str:
        roll = _own_roll(turn, self.roll)
        turn.check_open(roll)
        turn.put_roll(self.roll, replace(roll, open=False))
        return f"{turn.title(roll, dm=OPENING)} stands at {d20.result(roll)}."


class LockRoll(Command, tag="lock_roll"):
    """For a tabletop that can no longer change the roll: a spend on it would buy nothing."""

    who = "any"
    undoable = False

    roll: Id
    why: Sentence
    shown: Annotated[tuple[Id, ...], Meta(max_length=limits.SPENDS_A_ROLL + 1)] | None = None

    def play(self, turn: Turn) -> str:
        roll = _own_roll(turn, self.roll)
        late = [key for key in roll.spends if self.shown is not None and key not in self.shown]
        unshown = tuple(dict.fromkeys((*roll.unshown, *late)))
        # Spends may have used the burden's die, so they are undone first.
        unborne = roll.burdened and not roll.spends and self.shown is not None and "burden" not in self.shown
        if roll.locked and unshown == roll.unshown and not unborne:
            raise Refusal("no_effect", "That roll is closed for good already. Nothing needs doing.")
        text = f"{turn.title(roll, dm=OPENING)} takes no more spends. {self.why}"
        if unborne:
            roll = take_back_burden(turn, roll)
            text += f" The burden came too late for it, and waits for the next roll: {d20.reading(roll)}."
        turn.put_roll(self.roll, replace(roll, open=False, locked=roll.locked or self.why, unshown=unshown))
        return text


class ReopenRoll(Command, tag="reopen_roll"):
    undoable = False

    roll: Id

    def play(self, turn: Turn) -> str:
        roll = turn.find_roll(self.roll)
        turn.check_unlocked(roll)
        if roll.open_at(turn.now):
            raise Refusal("no_effect", "That roll is still open. Spend on it, or resolve it.")
        turn.put_roll(
            self.roll, replace(roll, open=True, closes_at=turn.now + turn.table.settings.roll_window)
        )
        return f"The DM reopens {turn.title(roll, dm='their own')}."


class SetTarget(Command, tag="set_target"):
    roll: Id
    target: Target
    target_visible: bool = False

    def play(self, turn: Turn) -> str:
        roll = turn.find_roll(self.roll)
        turn.check_unlocked(roll)
        if roll.kind == "initiative":
            raise Refusal("invalid", "Initiative has no target. Choose another roll.")
        visible = self.target_visible or roll.kind == "death_save"
        roll = d20.settle(replace(roll, target=self.target, target_visible=visible))
        turn.put_roll(self.roll, roll)
        if not visible:
            turn.secret, turn.privy = True, None
        verdict = "succeeds" if roll.success else "fails"
        return f"The DM sets a target of {self.target}, and {turn.title(roll, dm='their own')} {verdict}."


class SetVisibility(Command, tag="set_visibility"):
    who = "any"
    undoable = False

    roll: Id
    visibility: Visibility

    def play(self, turn: Turn) -> str:
        turn.find_roll(self.roll)  # Nobody lifts a blindfold from their own roll.
        roll = _own_roll(turn, self.roll)
        if roll.visibility == self.visibility:
            raise Refusal("no_effect", f"That roll is {self.visibility} already. Nothing needs doing.")
        turn.put_roll(self.roll, replace(roll, visibility=self.visibility))
        return f"{turn.title(roll, dm=OPENING)} is now {self.visibility}: {d20.reading(roll)}."


def _own_roll(turn: Turn, key: str) -> Roll:
    """One that this seat may close: any for the DM, and for a player their own, even a blind one."""
    roll = turn.table.rolls.get(key)
    if roll is None or roll.player != turn.seat:
        roll = turn.find_roll(key)
    if turn.seat not in (DM, roll.player):
        raise Refusal("forbidden", "That roll is not yours. Ask its roller or the DM.")
    return roll
