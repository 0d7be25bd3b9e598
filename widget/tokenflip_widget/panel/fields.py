"""Parts that the DM fills in. A field follows the table until it is touched, and is the DM's from then on."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, get_args

import ipywidgets

from tokenflip_rules import BONDS, Table

from ..errors import Refused
from ..names import player_ids, spoken
from .parts import FromTable, Part, at


class Field(Part):
    def __init__(
        self, kind: Any, css: str, follows: object, *, required: bool = False, **traits: Any
    ) -> None:
        super().__init__(kind, f"field {css}", **traits)
        self.follows = follows
        self.required = required
        self.resting = self.widget.value

    @property
    def in_use(self) -> bool:
        return bool(self.widget.value != self.resting)

    @property
    def missing(self) -> bool:
        return self.required and not str(self.widget.value or "").strip()

    def read(self, table: Table) -> Any:
        """The value for a command, or `None` to leave it out."""
        return self.widget.value

    def show(self, table: Table) -> None:
        self.rest_at(at(table, self.follows))

    def rest_at(self, value: object) -> None:
        if value != self.resting:
            untouched, self.resting = not self.in_use, value
            if untouched:
                self.reset()

    def reset(self) -> None:
        self.widget.value = self.resting

    def on_change(self, react: Callable[[], None]) -> None:
        self.widget.observe(lambda change: react(), "value")


class Words(Field):
    def __init__(
        self,
        label: str,
        follows: object = None,
        *,
        hint: str = "",
        css: str = "",
        required: bool = False,
        suggest: Iterable[str] = (),
    ) -> None:
        kind, options = (
            (ipywidgets.Combobox, {"options": tuple(suggest)}) if suggest else (ipywidgets.Text, {})
        )
        super().__init__(
            kind, css, follows, required=required, description=label, placeholder=hint, **options
        )

    def read(self, table: Table) -> Any:
        return self.widget.value.strip() or None

    def rest_at(self, value: object) -> None:
        super().rest_at("" if value is None else str(value))


class Number(Words):
    """Text, since a number widget can neither be blank nor hold a lone minus sign."""

    def __init__(self, label: str, follows: object = None, *, hint: str = "", required: bool = False) -> None:
        super().__init__(label, follows, hint=hint, css="number", required=required)

    def read(self, table: Table) -> Any:
        typed = super().read(table)
        return None if typed is None else self.whole(typed)

    def whole(self, typed: str) -> int:
        try:
            return int(typed.replace("−", "-"))
        except ValueError:
            label = self.widget.description
            raise Refused("invalid", f"“{label}” takes a whole number, not {typed[:20]!r}.") from None


class Several(Number):
    """Whole numbers, with spaces or commas between them."""

    def read(self, table: Table) -> Any:
        return [self.whole(typed) for typed in self.widget.value.replace(",", " ").split()] or None


class Players(Words):
    def __init__(self, label: str, follows: object = None) -> None:
        super().__init__(label, follows, hint="Name, name")

    def read(self, table: Table) -> list[str] | None:
        return player_ids(table, self.widget.value) or None


class Flag(Field):
    def __init__(self, label: str, follows: bool | FromTable[bool] = False) -> None:
        super().__init__(ipywidgets.Checkbox, "flag", follows, description=label, indent=False)


class Choice(Field):
    """One of `options`, which maps values to labels. It rests at the first, unless it `follows` another."""

    def __init__(
        self, label: str, options: Mapping[Any, str] | FromTable[Mapping[Any, str]], follows: object = None
    ) -> None:
        super().__init__(ipywidgets.Dropdown, "choice", follows, description=label)
        self.options = options

    def read(self, table: Table) -> Any:
        return self.widget.value or None

    def show(self, table: Table) -> None:
        options, followed = at(table, self.options), at(table, self.follows)
        resting = followed if followed in options else next(iter(options), None)
        listed = tuple((label, value) for value, label in options.items())
        if listed != self.widget.options:
            chosen = self.widget.value if self.in_use and self.widget.value in options else resting
            self.widget.options = listed  # This selects the first.
            self.widget.value, self.resting = chosen, resting
        self.rest_at(resting)


def one_of(label: str, words: object, follows: object = None) -> Choice:
    """A choice among the values of one of the rules' `Literal` types."""
    return Choice(label, {word: spoken(word) for word in get_args(words)}, follows)


def tier(follows: object = None, *, blank: str | None = None) -> Choice:
    tiers = {number: f"Tier {number}" for number in range(1, 5)}
    return Choice("Tier", {0: blank} | tiers if blank else tiers, follows)


def seat(label: str, blank: str = "The DM", follows: object = None) -> Choice:
    """A player or, as no value at all, `blank`."""
    return Choice(
        label, lambda table: {"": blank} | {key: p.name for key, p in table.players.items()}, follows
    )


def bond(follows: object = None) -> Words:
    suggestions = [kind for kinds in BONDS.values() for kind in kinds]
    return Words("Bond", follows, hint="If Intense", suggest=suggestions)


def story(label: str = "Story") -> Words:
    return Words(label, css="wide")
