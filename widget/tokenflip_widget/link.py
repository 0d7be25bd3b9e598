"""The one string a person pastes: `https://host/t/TABLE#KEY`."""

import re
from dataclasses import dataclass, field

from websockets.exceptions import InvalidURI
from websockets.uri import parse_uri

from .errors import BadLink

# What chat programs, shells and word processors leave around a pasted link.
_WRAPPING = " \t\r\n\xa0\u200b\ufeff\"'`<>“”\u2018’"
_LINK = re.compile(
    r"(?P<scheme>https?://)(?P<server>[^\s#?/@]+(?:/[^\s#?]*)?)/t/(?P<table>[\w-]+)/?"
    r"(?:\?[^\s#]*)?(?:#(?P<key>[\w-]*))?",
    re.ASCII | re.IGNORECASE,
)


@dataclass(frozen=True)
class Link:
    """A seat at a table. Printing one hides its key; `url` is the whole link, to hand to its owner."""

    server: str
    table: str
    key: str = field(repr=False)

    @classmethod
    def parse(cls, text: "str | Link") -> "Link":
        """Read a pasted link. No message repeats the text, which may hold a key."""
        if isinstance(text, Link):
            return text
        found = _LINK.fullmatch(str(text).strip(_WRAPPING))
        if not found or not _is_address(found["server"]):
            raise BadLink(
                "That is not a Tokenflip link. A link looks like http://localhost:8420/t/TABLE#KEY, "
                "and the server prints the DM's when it creates the table."
            )
        if not found["key"]:
            raise BadLink("That link has lost its key. Copy all of it, with the part after the #.")
        return cls(found["scheme"].lower() + found["server"], found["table"], found["key"])

    @property
    def page(self) -> str:
        """The table's address, without the key."""
        return f"{self.server}/t/{self.table}"

    @property
    def url(self) -> str:
        """The whole link. Whoever reads it holds the seat, so keep it out of saved notebooks."""
        return f"{self.page}#{self.key}"

    @property
    def websocket(self) -> str:
        """The address of the table's socket."""
        return f"ws{self.page.removeprefix('http')}/ws"

    def __repr__(self) -> str:
        return f"<Link {self.page}#… (the key is in .url)>"


def _is_address(server: str) -> bool:
    try:
        return bool(parse_uri(f"ws://{server}").host.encode("idna"))
    except (InvalidURI, ValueError):
        return False
