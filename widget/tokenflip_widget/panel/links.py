"""Making and ending links.

Jupyter can save widgets' contents with the notebook. So a link for someone else is shown for a minute only,
and the DM's own never enters a widget at all.
"""

import time

from platformdirs import user_data_path

from ..errors import Refused
from .controls import Button, Desk, Drawer, Note
from .fields import Words
from .parts import Group, Part, html, tag

SHOWN_FOR = 60


def links(desk: Desk, player: str | None) -> Part:
    """The links of one player or, without one, the read-only links."""
    client, note = desk.client, Note()

    def invite() -> None:
        link = tag("code", "link", client.invite(player).url)
        note.content = html(link, tag("span", "quiet", "Copy it now. It shows for a minute."))
        desk.fleeting[note] = time.monotonic() + SHOWN_FOR

    def revoke() -> None:
        client.revoke(player)
        note.content = "Those links no longer work."

    def register(player: str, code: Words) -> None:
        client.register(player, code.widget.value)
        code.reset()
        note.content = "That browser holds the seat now."

    parts: list[Part] = [
        Button(desk, "New link" if player else "New read-only link", invite, note),
        Button(desk, "End their links" if player else "End all read-only links", revoke, note),
    ]
    if player:
        code = Words("Pairing code")
        parts += [code, Button(desk, "Pair", lambda: register(player, code), note)]
    return Group("form", *parts, note)


def table_links(desk: Desk) -> Part:
    client, note = desk.client, Note()
    leaked = Words("One link to end", hint="Paste it here", css="wide")

    def revoke() -> None:
        pasted = leaked.widget.value
        leaked.reset()
        client.revoke(link=pasted)
        note.content = "That link no longer works."

    def rotate() -> None:
        path = user_data_path("tokenflip", appauthor=False) / f"dm-link-{client.link.table}.txt"
        try:
            # Opened first: a key that could not be saved would lock the DM out.
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
            with path.open("r+", encoding="utf-8") as file:
                file.write(client.rotate().url + "\n")
                file.truncate()
        except OSError as error:
            raise Refused("invalid", f"The new link cannot be saved in {path}: {error.strerror}.") from None
        note.content = html(
            "The new DM link is in ", tag("code", "link", path), " Paste it into Foundry too."
        )
        rotation.handle.widget.value = False

    confirm = "Replace it, and sign out every other DM screen"
    rotation = Drawer(
        desk, "Replace the DM link…", lambda: [Group("", Button(desk, confirm, rotate, note, css="danger"))]
    )
    return Group(
        "column",
        links(desk, None),
        Group("form", leaked, Button(desk, "End this link", revoke, note), rotation.handle),
        rotation,
        note,
    )
