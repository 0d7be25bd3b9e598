"""Every price and award is a table setting. Each is declared beside the rule that uses it."""

from .table import Table

DEFAULTS: dict[str, int] = {}


class Price:
    def __init__(self, name: str, default: int) -> None:
        self.name = name
        DEFAULTS[name] = default

    def at(self, table: Table) -> int:
        # A table older than this price has no setting for it.
        return table.settings.prices.get(self.name, DEFAULTS[self.name])
