"""A seat at a table, as a blocking Python object."""

import time
from codecs import BOM_BE, BOM_LE
from collections.abc import Callable, Iterator, Mapping
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any, Self

from msgspec import json
from msgspec.structs import asdict

from tokenflip_rules import AnyCommand, Command, Entry, Guide, Offer, Quote, Table, Upcoming
from tokenflip_rules.lookback import Recalled, Subject

from . import downloads
from .commands import Commands
from .connection import LARGEST_SENT, Connection, Frame
from .errors import Refused
from .ledger import Ledger
from .link import Link
from .names import player_id
from .reading import read
from .recap import Recap, session_number

PAGE = 500


class _SentOffer(Offer):
    command: AnyCommand  # type: ignore[assignment]


class PlainClient(Commands):
    """All of a `Client` but its panel."""

    def __init__(self, link: str | Link, *, timeout: float = 15) -> None:
        self.connection = Connection(Link.parse(link), timeout=timeout)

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
        return read(answer["entry"], Entry)

    def quote(
        self, command: Mapping[str, Any] | Command | None = None, *, proposal: str | None = None
    ) -> Quote:
        """What a command or a waiting `proposal` would cost now. Nothing is paid; a refusal is raised."""
        return read(self._ask("quote", command=command, proposal=proposal), Quote)

    def offers(
        self, roll: str | Upcoming | None = None, *, by_hand: bool = False, as_: str | None = None
    ) -> list[Offer]:
        """The spends on an open roll, an `Upcoming` one or one `by_hand`: price and odds, or why not."""
        about = {"upcoming" if isinstance(roll, Upcoming) else "roll": roll, "as": self._player(as_)}
        sent = read(self._ask("offers", by_hand=by_hand, **about)["offers"], list[_SentOffer])
        return [Offer(**asdict(offer)) for offer in sent]

    def guide(self, *, as_: str | None = None) -> Guide:
        """What this table plays: each option with its help and price, and each choice."""
        return read(self._ask("guide", **{"as": self._player(as_)}), Guide)

    def rules(self) -> str:
        """The table's settings and spends, as the text of a rules file."""
        return str(self._ask("rules")["text"])

    def save_rules_file(self, path: str | PathLike[str]) -> Path:
        """Save `rules()` to share, by custom as `NAME.ini`."""
        path = Path(path).expanduser()
        path.write_bytes(self.rules().encode())
        return path

    def load_rules_file(self, path: str | PathLike[str]) -> Entry:
        """Replace the table's settings and spends with those of a saved file."""
        with Path(path).expanduser().open("rb") as file:
            saved = file.read(LARGEST_SENT)
        try:
            return self.load_rules(saved.decode("utf-16" if saved.startswith((BOM_LE, BOM_BE)) else "utf-8"))
        except UnicodeError:
            raise Refused(
                "invalid", f"{path} is not text in UTF-8. Save it as that, and load it again."
            ) from None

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

    def search(
        self,
        words: str = "",
        subject: Subject | None = None,
        *,
        player: str | None = None,
        session: int | None = None,
        before: int | None = None,
        limit: int = 25,
    ) -> list[Recalled]:
        """The latest entries with all of `words`, newest first. A `subject` is story, spends or rolls."""
        narrowed = {"subject": subject, "player": self._player(player), "session": session, "before": before}
        return read(self._ask("search", words=words, limit=limit, **narrowed)["found"], list[Recalled])

    def ledger(self, session: int | None = None) -> Ledger:
        """The whole ledger or one session's, for a DataFrame, a CSV file or plots."""
        only = "" if session is None else f"?session={session_number(session)}"
        downloads.fetch(self.connection, f"ledger.jsonl{only}", lines := BytesIO())
        recalled = read(json.Decoder().decode_lines(lines.getbuffer()), list[Recalled])
        self.wait_for(
            lambda table: not recalled or table.seq >= recalled[-1].entry.seq, self.connection.timeout
        )
        return Ledger(self.table, recalled, self.recap)

    def recap(self, session: int | None = None, *, campaign: bool = False, private: bool = False) -> Recap:
        """A session in Markdown, by default the latest, or the whole `campaign`.

        It tells what is public. With `private`, it has the stories of private rolls that this seat can see.
        """
        number = None if session is None else session_number(session)
        offset = time.localtime().tm_gmtoff // 60
        answer = self._ask("recap", session=number, campaign=campaign, private=private, utc_offset=offset)
        return Recap(answer["markdown"])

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
        return downloads.save(self.connection, "export", path)

    def save_csv(self, path: str | PathLike[str]) -> Path:
        """Save what `ledger().to_csv(path)` would, without holding the ledger in memory."""
        return downloads.save(self.connection, "ledger.csv", path)

    def close(self) -> None:
        """Close the socket."""
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Tokenflip table {self.table.name!r}, as {self.seat}, {self.connection.state}>"

    def _ask(self, kind: str, **fields: Any) -> Frame:
        given = {name: value for name, value in fields.items() if value is not None}
        return self.connection.request({"type": kind} | given)

    def _player(self, player: str | None) -> str | None:
        return None if player is None else player_id(self.table, player)

    def _page(self, **bounds: int) -> list[Entry]:
        return read(self._ask("history", **bounds)["entries"], list[Entry])

    def _head(self) -> int:
        return self._page(limit=1)[0].seq

    def _pages_back(self, first: int, last: int) -> Iterator[list[Entry]]:
        while last >= first and (page := self._page(before=last + 1, limit=min(PAGE, last - first + 1))):
            yield page
            last = page[0].seq - 1
