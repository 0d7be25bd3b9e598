"""A seat at a table, as a blocking Python object."""

import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from http.client import HTTPException
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from msgspec import convert

from tokenflip_rules import DM, Command, Entry, Odds, Offer, Quote, Table, Upcoming, parse

from .commands import Commands
from .connection import Connection, Frame
from .errors import BadLink, Refused, Unreachable
from .ledger import Ledger
from .link import Link
from .names import player_id
from .recap import Recap

if TYPE_CHECKING:
    from .panel import Panel

PAGE = 500


class Client(Commands):
    """Any seat's client, on a socket of its own. In a notebook, `connect` makes the DM's.

    It reconnects by itself. A method waits up to `timeout` seconds for the server, and is never carried out
    twice. Several threads may share one client.
    """

    def __init__(self, link: str | Link, *, timeout: float = 15) -> None:
        self.connection = Connection(Link.parse(link), timeout=timeout)
        self._panel: Panel | None = None

    @property
    def link(self) -> Link:
        """This seat's link. It follows a `rotate`."""
        return self.connection.link

    @property
    def seat(self) -> str:
        """Who this is: "dm", "viewer" or a player's id."""
        return self.connection.seat

    @property
    def table(self) -> Table:
        """The table as this seat sees it now, frozen: `.pool`, `.players`, `.rolls`, `.npcs` and so on."""
        return self.connection.snapshot.table

    @property
    def view(self) -> dict[str, Any]:
        """`table` as the protocol's plain dicts. Do not write to it."""
        return self.connection.snapshot.view

    @property
    def seq(self) -> int:
        """The number of the latest entry that has arrived."""
        return self.connection.snapshot.seq

    def wait_for(self, condition: Callable[[Table], object], timeout: float | None = None) -> bool:
        """Wait until the table meets `condition`, as in `wait_for(lambda table: table.proposals)`.

        Returns False if `timeout` passes first, or the client closes.
        """
        began = time.monotonic()
        while True:
            known, closed = self.connection.news, self.connection.state == "closed"
            if condition(self.table):
                return True
            left = None if timeout is None else began + timeout - time.monotonic()
            if closed or (left is not None and left <= 0):
                return False
            self.connection.wait_for_news(known, left)

    def send(self, command: Mapping[str, Any] | Command) -> Entry:
        """Give a command in its protocol form, such as `{"op": "boost", "roll": "r1"}` or an offer's."""
        answer = self._ask("command", command=command)
        if answer["type"] == "duplicate":
            return self._page(after=answer["seq"] - 1, limit=1)[0]
        return convert(answer["entry"], Entry)

    def quote(self, command: Mapping[str, Any] | Command) -> Quote:
        """What a command would cost, and its odds. Nothing is rolled or paid; a refusal is raised."""
        answer = self._ask("quote", command=command)
        return convert({name: answer[name] for name in answer.keys() - {"type", "id"}}, Quote)

    def offers(self, roll: str | Upcoming, *, as_: str | None = None) -> list[Offer]:
        """The spends on an open roll, or to declare on an `Upcoming` one: price and odds, or why not."""
        about = {"upcoming" if isinstance(roll, Upcoming) else "roll": roll, "as": self._player(as_)}
        return [
            Offer(
                **offer
                | {
                    "command": parse(offer["command"]),
                    "odds": convert(offer.get("odds", ()), tuple[Odds, ...]),
                }
            )
            for offer in self._ask("offers", **about)["offers"]
        ]

    def history(
        self, *, before: int | None = None, after: int | None = None, limit: int | None = None
    ) -> list[Entry]:
        """The entries between `after` and `before`, oldest first; by default, all of them.

        A `limit` keeps the first so many after `after` or, without that, the last so many.
        """
        first = 1 if after is None else max(after, 0) + 1
        last = self._head() if before is None else min(before - 1, self._head())
        if limit is not None and after is None:
            first = max(first, last - limit + 1)
        elif limit is not None:
            last = min(last, first + limit - 1)
        return [entry for page in self._pages_back(first, last) for entry in reversed(page)][::-1]

    def ledger(self, session: int | None = None) -> Ledger:
        """The whole ledger or one session's, for a DataFrame, a CSV file, a recap or plots."""
        entries: list[Entry] = []
        for page in self._pages_back(1, self._head()):
            entries += (entry for entry in reversed(page) if session in (None, entry.session))
            if session is not None and page[0].session < session:
                break
        return Ledger(self.table, entries[::-1])

    def recap(self, session: int | None = None) -> Recap:
        """A session in Markdown, by default the latest: its stories, items, NPCs and awards."""
        session = self.table.session.number if session is None else session
        return self.ledger(session).recap(session)

    def ping(self) -> float:
        """Ask the server for its time, in seconds since 1970."""
        return float(self._ask("ping")["now"])

    def invite(self, player: str | None = None) -> Link:
        """A new link for a player or, without one, a read-only link. Hand over its `url`."""
        return Link.parse(self._ask("invite", player=self._player(player))["link"])

    def register(self, player: str, code: str) -> None:
        """Give a player's seat to the browser that showed this pairing code."""
        self._ask("register", player=self._player(player), code=str(code).strip())

    def revoke(self, player: str | None = None, *, link: str | Link | None = None) -> None:
        """End one `link`, else all of a player's links, else all read-only links."""
        self._ask("revoke", player=self._player(player), key=None if link is None else Link.parse(link).key)

    def rotate(self, *, everyone: bool = False) -> Link:
        """Replace the DM's key. This client carries on with the new link, whose `url` you must keep.

        `everyone` ends all players' and viewers' keys too.
        """
        return Link.parse(self._ask("rotate", everyone=everyone or None)["link"])

    def export(self, path: str | PathLike[str]) -> Path:
        """Save the ledger as JSON Lines, without keys. A failed download leaves an older file as it was."""
        path = Path(path).expanduser()
        request = Request(f"{self.link.page}/export")
        request.add_unredirected_header("Authorization", f"Bearer {self.link.key}")
        with TemporaryDirectory(dir=path.parent) as folder:
            download = Path(folder, path.name)
            try:
                with urlopen(request, timeout=self.connection.timeout) as body, download.open("wb") as file:
                    shutil.copyfileobj(body, file)
            except HTTPError as error:
                with error:
                    if error.code in (401, 403):
                        raise Refused(
                            "forbidden", "Only the DM's current link can export the table."
                        ) from None
                    raise Unreachable(f"The server answered the export with HTTP {error.code}.") from None
            except (OSError, HTTPException) as error:
                raise Unreachable(f"The export from {self.link.server} broke off: {error}") from None
            return download.replace(path)

    def panel(self) -> "Panel":
        """The DM's live panel. A client has one, however often it is shown."""
        from .panel import Panel  # ipywidgets takes longer to import than all the rest.

        self.check_dm()
        self.connection.check_open()
        self._panel = self._panel or Panel(self)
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
        self.connection.close()
        if self._panel:
            self._panel.close()
            self._panel = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Tokenflip table {self.table.name!r}, as {self.seat}, {self.connection.state}>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any] | None:
        shows_panel = self.seat == DM and self.connection.state != "closed"
        return self.panel()._repr_mimebundle_(**options) if shows_panel else None

    def _ask(self, kind: str, **fields: Any) -> Frame:
        given = {name: value for name, value in fields.items() if value is not None}
        return self.connection.request({"type": kind} | given)

    def _player(self, player: str | None) -> str | None:
        return None if player is None else player_id(self.table, player)

    def _page(self, **bounds: int) -> list[Entry]:
        return convert(self._ask("history", **bounds)["entries"], list[Entry])

    def _head(self) -> int:
        return self._page(limit=1)[0].seq

    def _pages_back(self, first: int, last: int) -> Iterator[list[Entry]]:
        while last >= first and (page := self._page(before=last + 1, limit=min(PAGE, last - first + 1))):
            yield page
            last = page[0].seq - 1
