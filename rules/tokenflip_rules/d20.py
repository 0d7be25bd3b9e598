"""How a d20 roll comes out.

Advantage and disadvantage are two flags. One alone keeps the best or the worst die; both, or neither, keep
the first. A die, once rolled, stays on the roll unless someone pays to reroll it.
"""

from collections.abc import Callable

from msgspec.structs import replace

from . import limits
from .phrases import listing
from .refusal import Refusal
from .table import Roll

Dice = Callable[[int], int]  # Rolls one die with that many faces.

SUCCEEDED = "That roll has succeeded already. Spend on another roll."
_WORST_FIRST = {False: 0, None: 1, True: 2}


def wanted_d20s(roll: Roll) -> int:
    if roll.advantage == roll.disadvantage:
        return 1
    return roll.advantage_dice + roll.extra_dice if roll.advantage else 2


def missing_d20s(roll: Roll) -> int:
    missing = wanted_d20s(roll) - len(roll.d20s)
    return missing if missing > 0 else 0


def has_luck(roll: Roll) -> bool:
    """Lucky rerolls one 1 in the whole roll, however many dice it comes to have."""
    return roll.lucky and not roll.luck_spent


def keep(roll: Roll, d20s: tuple[int, ...]) -> int:
    if roll.advantage == roll.disadvantage:
        return d20s[0]
    return max(d20s) if roll.advantage else min(d20s)


def automatic(roll: Roll, natural: int) -> bool | None:
    """A success or failure that no total can change."""
    if roll.forced:
        return True
    if roll.kind == "attack":
        if natural >= roll.crit_at and roll.maximum >= roll.crit_at:
            return True
        if natural <= roll.fumble_at:
            return False
    return None


def face(roll: Roll, natural: int) -> int:
    """What a die counts as, under a trait such as Reliable Talent."""
    if natural < roll.minimum:
        natural = roll.minimum
    return roll.maximum if natural > roll.maximum else natural


def total(roll: Roll, natural: int) -> int:
    return face(roll, natural) + roll.modifier + sum(roll.boosts)


def throw(roll: Roll, dice: Dice) -> Roll:
    """Roll the d20s that the flags call for and that are not there yet, and settle the result."""
    for place in range(len(roll.d20s), wanted_d20s(roll)):
        roll = put_d20(roll, place, dice(20), dice)
    return settle(roll)


def put_d20(roll: Roll, place: int, die: int, dice: Dice) -> Roll:
    """Lay a die in that place among the roll's d20s, once Lucky has had its say."""
    if die == 1 and has_luck(roll):
        die, roll = dice(20), replace(roll, luck_spent=True, rerolled=(place,))
    return replace(roll, d20s=(*roll.d20s[:place], die, *roll.d20s[place + 1 :]))


def settle(roll: Roll) -> Roll:
    natural = keep(roll, roll.d20s)
    reached = total(roll, natural)
    certain = automatic(roll, natural)
    if certain is None:
        success = None if roll.target is None else reached >= roll.target
    else:
        success = None if roll.target is None and not roll.forced else certain
    return replace(
        roll,
        kept=roll.d20s.index(natural),
        total=reached,
        critical=certain is True and not roll.forced,
        fumble=certain is False,
        success=success,
    )


def with_one_more_d20(roll: Roll) -> Roll:
    limits.check_room(roll.d20s, limits.D20S_A_ROLL, "d20s on a roll", "Try another spend.")
    return replace(roll, extra_dice=len(roll.d20s) + missing_d20s(roll) + 1 - roll.advantage_dice)


def rank(roll: Roll, natural: int) -> tuple[int, int]:
    """Orders the faces of the d20 from worst to best for this roll. Faces that come out alike are equal."""
    return _WORST_FIRST[automatic(roll, natural)], face(roll, natural)


def check_room_to_improve(roll: Roll) -> None:
    """Refuse a better d20 where the die in sight shows that there is nothing to gain."""
    natural = roll.natural
    if roll.critical or natural == 20:
        raise Refusal("no_effect", f"That is a natural {natural} already. Spend on another roll.")
    # A hit can still become a critical, and a death save a 20.
    if roll.success and roll.kind not in ("attack", "death_save"):
        raise Refusal("no_effect", SUCCEEDED)
    if face(roll, 20) == face(roll, natural) and automatic(roll, 20) == automatic(roll, natural):
        raise Refusal("no_effect", "No d20 counts for more on that roll. Spend on another roll.")


def check_advantage_can_help(roll: Roll, helped: Roll, *, inspired: bool) -> None:
    check_room_to_improve(roll)
    # This may be the first of two steps to advantage, but only Inspiration takes disadvantage away.
    at_best = helped
    if helped.disadvantage or not helped.advantage:
        at_best = replace(helped, advantage=True, disadvantage=helped.disadvantage and not inspired)
    if not missing_d20s(at_best) and rank(roll, keep(at_best, roll.d20s)) <= rank(roll, roll.natural):
        raise Refusal("no_effect", "The dice are already rolled, and would come out no better. Try a Boost.")


def result(roll: Roll) -> str:
    """The total, with as much of the verdict as everyone who sees the roll may know."""
    if roll.forced:
        return f"{roll.total}, a paid success"
    if roll.critical:
        return f"{roll.total}, a critical hit"
    if roll.fumble:
        return f"{roll.total}, a miss on a natural {roll.natural}"
    if not roll.target_visible:
        return str(roll.total)
    return f"{roll.total}, a {'success' if roll.success else 'failure'} against {roll.target}"


def reading(roll: Roll) -> str:
    natural = roll.natural
    die = face(roll, natural)
    bounded = "" if die == natural else f" as {die}"
    if len(roll.d20s) > 1:
        shown = f"the d20s show {listing(roll.d20s)}, and the {natural} counts{bounded}"
    else:
        shown = f"the d20 shows {natural}{bounded and f', which counts{bounded}'}"
    return f"{shown}, for a total of {result(roll)}"
