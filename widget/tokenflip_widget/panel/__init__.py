"""The DM's panel: the table as every host shows it, and beside it what only a notebook can do."""

from typing import Any

import ipywidgets

from ..plain_client import PlainClient
from .closing import close_parts
from .playtest_tab import PlaytestTab
from .plots_tab import PlotsTab
from .table_widget import TableWidget


class Panel(ipywidgets.Tab):  # type: ignore[misc]
    """Display it, or put it in a layout of your own. Its first tab, `table`, can be placed alone too."""

    closed = True

    def __init__(self, client: PlainClient) -> None:
        self.table, self.plots, self.playtest = TableWidget(client), PlotsTab(client), PlaytestTab(client)
        super().__init__([self.table, self.plots, self.playtest], titles=["Table", "Plots", "Playtest"])
        self.add_class("tokenflip-tabs")
        self.observe(self._refresh, "selected_index")
        self.closed = False

    def close(self) -> None:
        """Close every widget in it. The client stays open."""
        if not self.closed:
            self.closed = True
            close_parts(self)
            super().close()

    def _refresh(self, change: dict[str, Any]) -> None:
        if change["new"]:
            self.children[change["new"]].refresh()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        # A widget's own plain text would spell out all that it holds, into the saved notebook.
        return {
            "application/vnd.jupyter.widget-view+json": self.get_view_spec(),
            "text/plain": "Tokenflip's panel. Run this cell to bring it back.",
        }
