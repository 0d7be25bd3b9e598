"""A field for each of a table's prices, and for each of its own spends."""

from collections.abc import Callable

import ipywidgets

from tokenflip_rules import Table
from tokenflip_rules.prices import PRICES

from .closing import close_parts

OWN = "spend "  # Before a house spend's id, which could be a price's name too.


class PriceGrid(ipywidgets.GridBox):  # type: ignore[misc]
    def __init__(self, on_edit: Callable[[], None]) -> None:
        super().__init__(layout={"grid_template_columns": "repeat(auto-fill, 22em)"})
        self.fields: dict[str, ipywidgets.BoundedIntText] = {}
        self._on_edit = on_edit
        self._at_the_table: dict[str, int] = {}

    def follow(self, table: Table) -> None:
        """Take up the table's prices, but for those that the DM has changed here."""
        listed = {OWN + key: (spend.name, spend.price) for key, spend in table.spends.items()}
        in_order = sorted(PRICES.values(), key=lambda price: price.label)
        listed |= {price.name: (price.label, price.at(table)) for price in in_order}
        edited, gone = self.edits(), self.fields
        self.fields = {key: gone.pop(key, None) or self._field() for key in listed}
        self._at_the_table = {key: price for key, (_, price) in listed.items()}
        for key, (label, price) in listed.items():
            self.fields[key].description, self.fields[key].value = label, edited.get(key, price)
        self.children = list(self.fields.values())
        for field in gone.values():
            close_parts(field)
            field.close()

    def edits(self) -> dict[str, int]:
        return {
            key: field.value for key, field in self.fields.items() if field.value != self._at_the_table[key]
        }

    def in_words(self) -> str:
        return "; ".join(
            f"{self.fields[key].description}: {self._at_the_table[key]} → {price}"
            for key, price in self.edits().items()
        )

    def _field(self) -> ipywidgets.BoundedIntText:
        field = ipywidgets.BoundedIntText(
            max=100, style={"description_width": "15em"}, layout={"width": "21em"}
        )
        field.observe(lambda _: self._on_edit(), "value")
        return field


def split(edits: dict[str, int]) -> tuple[dict[str, int], dict[str, int]]:
    """The built-in prices by name, and the house spends' by id."""
    built_in = {key: price for key, price in edits.items() if key in PRICES}
    return built_in, {key.removeprefix(OWN): price for key, price in edits.items() if key not in PRICES}
