"""A measured figure, its spread, and the target it is held to."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal, TypeVar

COMPARISONS = {"≥": operator.ge, "≤": operator.le, "<": operator.lt}

T = TypeVar("T")
Target = tuple[Literal["≥", "≤", "<"], float]


class Unsound(Exception):
    """The run did not do the work that it timed, so its figures mean nothing."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Unsound(fault)


@dataclass(frozen=True)
class Figure:
    key: str
    label: str
    samples: Sequence[float]
    unit: str = ""
    target: Target | None = None

    @property
    def value(self) -> float:
        return median(self.samples)

    @property
    def missed(self) -> bool:
        return self.target is not None and not COMPARISONS[self.target[0]](self.value, self.target[1])

    def cells(self) -> tuple[str, str, str, str]:
        """The label, the median, the range and the target, in words."""
        unit = self.unit if self.unit in ("", "×", "%") else f" {self.unit}"
        spread = f"{rounded(min(self.samples))} to {rounded(max(self.samples))}" if self.samples[1:] else ""
        target = f"{self.target[0]} {self.target[1]:g}{unit}" if self.target else ""
        return self.label, rounded(self.value) + unit, spread, target + (", missed" if self.missed else "")


def ratios(these: Sequence[float], those: Sequence[float]) -> list[float]:
    """Round by round, so that a slow spell on the machine falls on both sides of a ratio."""
    return [this / that for this, that in zip(these, those, strict=True)]


def in_turn(contenders: Sequence[T], rounds: int) -> Iterator[T]:
    """Each contender once a round, in an order that is reversed from one round to the next."""
    for index in range(rounds):
        yield from reversed(contenders) if index % 2 else contenders


def percentile(samples: Sequence[float], rank: int) -> float:
    return sorted(samples)[len(samples) * rank // 100]


def rounded(number: float) -> str:
    """To three significant digits."""
    return f"{float(f'{number:.3g}'):,g}"
