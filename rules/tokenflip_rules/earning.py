"""What earns Inspiration: playing a trait, ideal, bond or flaw, doing the table good, or its own reasons."""

from typing import get_args

from .ids import folded
from .phrases import listing
from .prices import Price
from .refusal import Refusal
from .table import Table
from .values import Degree, Reason

DEGREES: dict[Degree, Price] = {
    "played": Price("played", 1, "Award: played it"),
    "detriment": Price("detriment", 2, "Award: to their detriment"),
}
FOR_THE_TABLE = Price("table", 1, "Award: good for the table")
REASONS: tuple[str, ...] = get_args(Reason)


def reason_meant(table: Table, typed: str) -> str:
    reasons = [*REASONS, *(own.name for own in table.settings.reasons)]
    for reason in reasons:
        if folded(reason) == folded(typed):
            return reason
    raise Refusal("invalid", f"{typed[:60]!r} is not a reason here. Choose {listing(reasons, 'or')}.")


def worth(table: Table, reason: str | None, degree: Degree) -> tuple[int, str]:
    """The points, and the words after "earns 2 Inspiration"."""
    hurt = " to their detriment" if degree == "detriment" else ""
    if reason is None:
        return DEGREES[degree].at(table), f" for playing true{hurt}" if hurt else ""
    reason = reason_meant(table, reason)
    if reason in REASONS and reason != "table":
        return DEGREES[degree].at(table), f" for playing their {reason}{hurt}"
    if hurt:
        raise Refusal("invalid", "Only a trait, ideal, bond or flaw has a detriment. Choose “Played it”.")
    if reason == "table":
        return FOR_THE_TABLE.at(table), " for making the table better"
    return next(own.points for own in table.settings.reasons if own.name == reason), f" for “{reason}”"
