"""The DM's live panel, made of stock ipywidgets."""

import threading
import time
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import ipywidgets

from tokenflip_rules import Table

from .controls import Desk
from .header import Tokens, header
from .items import items
from .ledger import ledger
from .npcs import npcs
from .parts import Group, Markup, Part, Text
from .players import players
from .proposals import proposals
from .rolls import open_rolls, rolls
from .scene import scene
from .settings import settings

if TYPE_CHECKING:
    from ..client import Client

TABS = {
    "Players": players,
    "Rolls": rolls,
    "NPCs": npcs,
    "Scene": scene,
    "Items": items,
    "Ledger": ledger,
    "Settings": settings,
}
TICK = 1.0  # Rolls close by the clock, with no update to say so.
LULL = 0.2  # One more redraw, this long after an update, lets parts prepare for the next.


class Tabs(Part):
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.pages = [build(desk) for build in TABS.values()]
        super().__init__(ipywidgets.Tab, "tabs", children=[page.widget for page in self.pages])

    def show(self, table: Table) -> None:
        counts = {"Rolls": len(open_rolls(self.desk, table)), "Scene": len(table.alterations)}
        self.widget.titles = [f"{title} ({counts[title]})" if counts.get(title) else title for title in TABS]
        # The one in sight goes first. The rest cannot wait for a click, which a busy kernel may not hear.
        in_sight = self.pages[self.widget.selected_index or 0]
        for page in sorted(self.pages, key=lambda page: page is not in_sight):
            page.show(table)

    def close(self) -> None:
        super().close()
        for page in self.pages:
            page.close()


class Panel:
    """Display it, or put its `widget` in a layout of your own. It lives until its client is closed."""

    def __init__(self, client: "Client") -> None:
        self._connection = client.connection
        self._drawing = threading.RLock()
        self._busy = False
        self._desk = Desk(client, self.redraw)
        tokens = Tokens()
        style = Markup(f"<style>{files(__name__).joinpath('panel.css').read_text('utf-8')}</style>")
        self._root = Group(
            "column panel",
            Text("style", style),
            header(self._desk, tokens),
            proposals(self._desk),
            Tabs(self._desk),
        )
        self.widget, self.pool = self._root.widget, tokens.widget
        self._drawn = self._connection.news
        self.redraw()
        self._painter = threading.Thread(target=self._keep_up, name="tokenflip-panel", daemon=True)
        self._painter.start()

    def redraw(self) -> None:
        """Bring every part up to date. A burst of updates costs one redraw."""
        with self._drawing:
            if self._busy:  # A field that follows the table has just asked, from inside a redraw.
                return
            self._busy = True
            try:
                self._desk.table = self._connection.snapshot.table
                for note, until in list(self._desk.fleeting.items()):
                    if time.monotonic() > until or self._connection.state == "closed":
                        note.content, note.widget.value = None, ""
                        del self._desk.fleeting[note]
                self._root.show(self._desk.table)
            finally:
                self._busy = False

    def close(self) -> None:
        """Close the widgets and the connection."""
        self._connection.close()
        self._painter.join()
        with self._drawing:
            self._busy = True
            self._root.close()

    def _keep_up(self) -> None:
        pause = LULL
        while True:
            pause = LULL if self._connection.wait_for_news(self._drawn, pause) else TICK
            self._drawn, closed = self._connection.news, self._connection.state == "closed"
            self.redraw()
            if closed:
                return

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        # The widget's own plain text would spell out all that the panel holds, into the saved notebook.
        return {
            "application/vnd.jupyter.widget-view+json": self.widget.get_view_spec(),
            "text/plain": "Tokenflip's panel. Run this cell to bring it back.",
        }
