"""The client that users hold: a plain one, which shows as its panel in a notebook."""

from typing import TYPE_CHECKING, Any

from tokenflip_rules import DM

from .errors import BadLink
from .plain_client import PlainClient

if TYPE_CHECKING:
    from .panel import Panel


class Client(PlainClient):
    """Any seat's client, on a socket of its own. In a notebook, `connect` makes the DM's.

    It reconnects by itself. A method waits up to `timeout` seconds for the server, and is never carried out
    twice. Several threads may share one client.
    """

    _panel: "Panel | None" = None

    def panel(self) -> "Panel":
        """The DM's live panel, an ipywidgets widget. A client has one, however often it is shown."""
        from .panel import Panel  # ipywidgets takes longer to import than all the rest.

        self.check_dm()
        self.connection.check_open()
        if self._panel is None or self._panel.closed:
            self._panel = Panel(self)
        return self._panel

    def check_dm(self) -> None:
        """Raise `BadLink` unless this is the DM's seat."""
        if self.seat != DM:
            player = self.table.players.get(self.seat)
            whose = f"{player.name}'s link, a player's" if player else "a read-only link"
            raise BadLink(
                f"That is {whose}, and the notebook needs the DM's. Open that one in a browser, "
                "or script its seat with `tokenflip_widget.Client(link)`."
            )

    def close(self) -> None:
        """Close the socket and the panel."""
        super().close()
        if self._panel:
            self._panel.close()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any] | None:
        shows_panel = self.seat == DM and self.connection.state != "closed"
        return self.panel()._repr_mimebundle_(**options) if shows_panel else None
