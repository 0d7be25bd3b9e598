"""The ledger's plots, for the campaign or one session."""

from io import BytesIO

import ipywidgets

from ..plain_client import PlainClient
from .note import Note

CAMPAIGN = 0


class PlotsTab(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, client: PlainClient) -> None:
        self._client = client
        self.session = ipywidgets.Dropdown(description="Show", options=[("The whole campaign", CAMPAIGN)])
        self.session.observe(self._draw, "value")
        again = ipywidgets.Button(description="Draw again")
        again.on_click(lambda _: self.refresh())
        self.note = Note()
        self.note.say("The plots are drawn once the kernel is free.")
        self.images = [ipywidgets.Image(layout={"display": "none", "width": "850px"}) for _ in range(3)]
        super().__init__([ipywidgets.HBox([self.session, again]), self.note, *self.images])

    def refresh(self) -> None:
        chosen, latest = self.session.value, self._client.table.session.number
        sessions = [(f"Session {number}", number) for number in range(latest, 0, -1)]
        self.session.unobserve(self._draw, "value")
        self.session.options = [("The whole campaign", CAMPAIGN), *sessions]
        self.session.value = chosen if chosen <= latest else CAMPAIGN
        self.session.observe(self._draw, "value")
        self._draw()

    def _draw(self, _change: object = None) -> None:
        for image in self.images:
            image.layout.display = "none"
        with self.note.during("Drawing…"):
            ledger = self._client.ledger(self.session.value or None)
            settings = ledger.table.settings
            plots = {
                ledger.plot_spends: settings.pool,
                ledger.plot_inspiration: settings.stacking,
                ledger.plot_pool: settings.pool and ledger.table.session.number,
            }
            for image, (plot, played) in zip(self.images, plots.items(), strict=True):
                if played:
                    plot().savefig(png := BytesIO(), dpi=160)
                    image.value, image.layout.display = png.getvalue(), None
