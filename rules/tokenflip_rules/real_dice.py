"""The d20s that someone threw and typed in, before Lucky has had its say."""

from msgspec.structs import replace

from . import d20
from .d20 import Dice
from .phrases import count, listing
from .refusal import Refusal
from .table import Roll


def lay_out(roll: Roll, fitting: set[int], dice: Dice) -> Roll:
    """`fitting` holds each number of dice that makes sense. One more, typed last, is Lucky's reroll."""
    typed, lucky = roll.d20s, d20.has_luck(roll)
    if len(typed) in fitting:
        return d20.put_d20(roll, typed.index(1), 1, dice) if 1 in typed else roll
    if lucky and 1 in typed[:-1] and len(typed) - 1 in fitting:
        return d20.put_d20(replace(roll, d20s=typed[:-1]), typed.index(1), 1, lambda _: typed[-1])
    if len(typed) < min(fitting):
        remedy = "Type them all, or none to have them rolled for you."
    elif roll.advantage and roll.disadvantage:
        remedy = "Advantage and disadvantage cancel, so type the first."
    elif roll.advantage or roll.disadvantage:
        remedy = "Check the dice and what is ticked."
    else:
        remedy = "Tick advantage or disadvantage, or type one die."
    takes = listing(sorted(fitting), "or")
    raise Refusal("invalid", f"You typed {count(len(typed), 'd20')}, and this roll takes {takes}. {remedy}")
