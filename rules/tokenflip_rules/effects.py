"""All that a spend can do to a roll. The built-in options and a table's own spends are made of these.

An effect knows nothing of prices or seats. It says when it is useless, changes the roll, counts the ways that
its dice can fall, and has its words.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import ClassVar

from msgspec.structs import replace

from . import d20
from .bonus import Bonus
from .d20 import Dice
from .phrases import listing
from .record import Record
from .refusal import Refusal
from .table import Roll

FAILED = "That roll has failed already. Spend on another roll."


class RollEffect(Record):
    hinders: ClassVar[bool] = False  # It is for the other side's roll.

    def amend(self, roll: Roll) -> Roll:
        """The roll's flags after this. Reads no die and throws none."""
        return roll

    def check_worth(self, seen: Roll, amended: Roll, *, inspired: bool) -> None:
        """Refuse what the spender can see is useless. `inspired`: they could go on to lift disadvantage."""
        raise NotImplementedError

    def throw(self, amended: Roll, dice: Dice) -> Roll:
        return d20.throw(amended, dice)

    def new_d20s(self, was: Roll, roll: Roll) -> tuple[int, ...]:
        return roll.d20s[len(was.d20s) :]

    def naturals(self, amended: Roll) -> Iterable[tuple[int, int]]:
        """Each d20 that may count afterwards, and in how many ways."""
        falls = _falls(d20.missing_d20s(amended), d20.has_luck(amended), best=not amended.disadvantage)
        return [(d20.keep(amended, amended.d20s + new), ways) for new, ways in falls]

    def ways_to_make_up(self, shortfall: int) -> int:
        """In how many ways what this adds to the total makes up for that much."""
        return shortfall <= 0

    def tell(self, title: str, was: Roll, roll: Roll) -> str:
        """What happened, to follow "Bob flips 1 token"."""
        raise NotImplementedError

    def by_hand(self) -> str:
        """What to do with real dice."""
        raise NotImplementedError


class Add(RollEffect):
    bonus: Bonus

    def check_worth(self, seen: Roll, amended: Roll, *, inspired: bool) -> None:
        if seen.fumble:
            raise Refusal(
                "no_effect", f"A natural {seen.natural} misses whatever the total. Only another d20 can help."
            )
        if seen.critical or seen.success:
            raise Refusal("no_effect", d20.SUCCEEDED)

    def throw(self, amended: Roll, dice: Dice) -> Roll:
        return _with_added(amended, self.bonus.throw(dice), self.bonus.sides)

    def ways_to_make_up(self, shortfall: int) -> int:
        return self.bonus.ways_to_reach(shortfall)

    def tell(self, title: str, was: Roll, roll: Roll) -> str:
        return f"on {title}: {self.outcome(was, roll)}"

    def outcome(self, was: Roll, roll: Roll) -> str:
        return f"{_source(self.bonus)} adds {_added(was, roll)}, for a total of {d20.result(roll)}"

    def by_hand(self) -> str:
        return f"Add {self.bonus} to your roll."


class Subtract(RollEffect):
    hinders = True

    bonus: Bonus

    def check_worth(self, seen: Roll, amended: Roll, *, inspired: bool) -> None:
        if seen.critical:
            raise Refusal("no_effect", "A critical hit stands whatever the total. Spend on another roll.")
        if seen.fumble or seen.success is False:
            raise Refusal("no_effect", FAILED)

    def throw(self, amended: Roll, dice: Dice) -> Roll:
        return _with_added(amended, tuple(-value for value in self.bonus.throw(dice)), self.bonus.sides)

    def ways_to_make_up(self, shortfall: int) -> int:
        return self.bonus.ways_to_reach(0) - self.bonus.ways_to_reach(1 - shortfall)

    def tell(self, title: str, was: Roll, roll: Roll) -> str:
        taken = f"{_source(self.bonus)} takes off {_added(was, roll)}"
        return f"on {title}: {taken}, for a total of {d20.result(roll)}"

    def by_hand(self) -> str:
        return f"Take {self.bonus} off their roll."


class Reroll(RollEffect):
    """Replaces the one d20 that helps most: the lowest, of those that can count."""

    keep_better: bool = False

    def check_worth(self, seen: Roll, amended: Roll, *, inspired: bool) -> None:
        d20.check_room_to_improve(seen)
        best = max(natural for natural, _ in self.naturals(seen))
        if d20.rank(seen, best) <= d20.rank(seen, seen.natural):
            raise Refusal("no_effect", "The other d20 is no better, and would count. Choose another spend.")

    def throw(self, amended: Roll, dice: Dice) -> Roll:
        place = self.place(amended)
        old = amended.d20s[place]
        rerolled = tuple(index for index in amended.rerolled if index != place)
        roll = d20.put_d20(replace(amended, rerolled=rerolled), place, dice(20), dice)
        new = roll.d20s[place]
        if self.keep_better and old >= new:
            return replace(amended, discarded=(*roll.discarded, new), luck_spent=roll.luck_spent)
        return d20.settle(replace(roll, discarded=(*roll.discarded, old)))

    def place(self, roll: Roll) -> int:
        return 0 if roll.advantage == roll.disadvantage else roll.d20s.index(min(roll.d20s))

    def new_d20s(self, was: Roll, roll: Roll) -> tuple[int, ...]:
        return roll.discarded[-1:] if roll.d20s == was.d20s else (roll.d20s[self.place(was)],)

    def naturals(self, amended: Roll) -> Iterable[tuple[int, int]]:
        d20s, place = amended.d20s, self.place(amended)
        floor = d20s[place] if self.keep_better else 1
        return [
            (d20.keep(amended, (*d20s[:place], max(new, floor), *d20s[place + 1 :])), ways)
            for (new,), ways in _falls(1, d20.has_luck(amended), best=True)
        ]

    def tell(self, title: str, was: Roll, roll: Roll) -> str:
        (new,) = self.new_d20s(was, roll)
        return (
            f"on {title}: the {was.d20s[self.place(was)]} is rolled again and shows {new}, "
            f"and the {roll.natural} counts, for a total of {d20.result(roll)}"
        )

    def by_hand(self) -> str:
        return f"Roll the die again, and keep the {'better' if self.keep_better else 'new'} one."


class _BetterD20(RollEffect):
    gain: ClassVar[str]

    def check_worth(self, seen: Roll, amended: Roll, *, inspired: bool) -> None:
        d20.check_advantage_can_help(seen, amended, inspired=inspired)

    def tell(self, title: str, was: Roll, roll: Roll) -> str:
        return f"{self.gain} {title}: {d20.reading(roll)}"


class GainAdvantage(_BetterD20):
    gain = "for advantage on"

    def amend(self, roll: Roll) -> Roll:
        if roll.advantage:
            raise Refusal("no_effect", "That roll has advantage already. Choose another spend.")
        return replace(roll, advantage=True)

    def by_hand(self) -> str:
        return "Roll a second d20, and keep the higher."


class OneMoreD20(_BetterD20):
    gain = "for another d20 on"

    def amend(self, roll: Roll) -> Roll:
        return d20.with_one_more_d20(roll)


class LiftDisadvantage(_BetterD20):
    gain = "to take disadvantage off"

    def amend(self, roll: Roll) -> Roll:
        return replace(roll, disadvantage=False, steadied=True)


class ImposeDisadvantage(RollEffect):
    hinders = True

    def amend(self, roll: Roll) -> Roll:
        if roll.disadvantage:
            raise Refusal("no_effect", "That roll has disadvantage already. Spend on another roll.")
        if roll.steadied:
            raise Refusal(
                "no_effect", "Inspiration took that roll's disadvantage away for good. Spend on another roll."
            )
        return replace(roll, disadvantage=True)

    def check_worth(self, seen: Roll, amended: Roll, *, inspired: bool) -> None:
        worst = d20.keep(amended, seen.d20s + (1,) * d20.missing_d20s(amended))
        if d20.rank(seen, worst) >= d20.rank(seen, seen.natural):
            raise Refusal("no_effect", "That roll would come out no worse. Spend on another roll.")
        if seen.kind == "death_save":
            return  # Whether it passes or fails, a 1 counts as two failures and a 20 revives.
        if seen.success is False:
            raise Refusal("no_effect", FAILED)
        if seen.success and seen.kind != "attack" and d20.settle(replace(seen, d20s=(worst,))).success:
            raise Refusal("no_effect", "That roll would succeed all the same. Spend on another roll.")

    def tell(self, title: str, was: Roll, roll: Roll) -> str:
        return f"for disadvantage on {title}: {d20.reading(roll)}"

    def by_hand(self) -> str:
        return "They roll a second d20, and keep the lower."


class ForceSuccess(RollEffect):
    """A hit, but never a critical."""

    def amend(self, roll: Roll) -> Roll:
        return replace(roll, forced=True)

    def check_worth(self, seen: Roll, amended: Roll, *, inspired: bool) -> None:
        if seen.critical or seen.success:
            raise Refusal("no_effect", "That roll has succeeded already. Keep what it would cost.")

    def tell(self, title: str, was: Roll, roll: Roll) -> str:
        return f"and {title} succeeds"

    def by_hand(self) -> str:
        return "Your failed roll succeeds."


def _with_added(roll: Roll, values: tuple[int, ...], sides: int) -> Roll:
    if roll.sides or sides != 6:
        roll = replace(roll, sides=(roll.sides or (6,) * len(roll.boosts)) + (sides,) * len(values))
    return d20.settle(replace(roll, boosts=roll.boosts + values))


def _source(bonus: Bonus) -> str:
    return str(bonus) if bonus.sides else "it"


def _added(was: Roll, roll: Roll) -> str:
    return listing(map(abs, roll.boosts[len(was.boosts) :]))


@cache
def _falls(number: int, lucky: bool, best: bool) -> list[tuple[tuple[int, ...], int]]:
    """The one die that matters among `number` new d20s, and the ways that each face can come up."""
    if not number:
        return [((), 1)]
    matters, faces = max if best else min, range(1, 21)
    ways: Counter[int] = Counter()
    for lowest, *others in map(sorted, product(faces, repeat=number)):
        if lucky and lowest == 1:
            ways.update(matters([again, *others]) for again in faces)
        else:
            ways[matters([lowest, *others])] += len(faces)
    return [((face,), count) for face, count in ways.items()]
