"""Every price and award is a table setting. Each is declared beside the rule that uses it."""

from typing import TYPE_CHECKING

from .phrases import readable

if TYPE_CHECKING:
    from .table import Table

PRICES: dict[str, "Price"] = {}


class Price:
    def __init__(self, name: str, default: int, label: str = "") -> None:
        self.name = name
        self.default = default
        self.label = label or readable(name)
        PRICES[name] = self

    def at(self, table: "Table") -> int:
        return table.settings.prices[self.name]
