"""How readily a simulated side spends. These are assumptions, and a playtest is only as good as they are."""

from dataclasses import dataclass
from numbers import Real

from ..errors import Refused


@dataclass(frozen=True)
class Habit:
    """Each field is a chance from 0 to 1."""

    rescue: float  # To spend on one of its own rolls that has failed.
    spoil: float  # To buy disadvantage on a roll of the other side that has succeeded.
    story: float  # In each scene, to try Good Planning, a flashback or an alteration.
    steal: float  # To steal tokens for an alteration that the players cannot afford.

    def __post_init__(self) -> None:
        for name, chance in vars(self).items():
            if not isinstance(chance, Real) or not 0 <= float(chance) <= 1:
                raise Refused(
                    "invalid",
                    f"A habit's `{name}` is a chance from 0 to 1, such as 0.5 for 50%, not {chance!r}.",
                )


HABITS = {
    "thrifty": Habit(rescue=0.15, spoil=0.05, story=0.1, steal=0),
    "moderate": Habit(rescue=0.4, spoil=0.15, story=0.3, steal=0.25),
    "eager": Habit(rescue=0.9, spoil=0.5, story=0.7, steal=1),
}
OTHER_NAMES = {"steady": "moderate"}
