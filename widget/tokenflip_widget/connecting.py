"""`connect`, made for cells that are run again and again."""

import getpass
import os

from .client import Client
from .errors import BadLink
from .link import Link

_clients: dict[Link, Client] = {}
_asked: dict[str, Client] = {}


def connect(
    link: str | Link | None = None, *, variable: str = "TOKENFLIP_LINK", timeout: float = 15
) -> Client:
    """Take the DM's seat. Display the result for the live panel, or call its methods.

    Leave `link` out, so that the key is not saved with the notebook: it is then read from the environment
    `variable`, or asked for. For a second table, name another variable: `connect(variable="TUESDAY_LINK")`.
    While a table's client is open, connecting again returns that same client.
    """
    link = link or os.environ.get(variable, "").strip()
    if link:
        return _join(Link.parse(link), timeout)
    if variable not in _asked or _asked[variable].connection.state == "closed":
        _asked[variable] = _join(Link.parse(_ask(variable)), timeout)
    return _asked[variable]


def _ask(variable: str) -> str:
    try:
        # Looked up now, since a kernel swaps in its own for as long as a cell runs.
        return getpass.getpass(f"Paste the DM link (or set {variable}): ")
    except (EOFError, NotImplementedError):  # The second is a kernel's, when it runs with nobody to ask.
        raise BadLink(f"There is nobody to ask for the DM link. Set {variable} to it.") from None


def _join(link: Link, timeout: float) -> Client:
    for first_link, client in list(_clients.items()):
        if client.connection.state == "closed":
            _clients.pop(first_link).close()
        elif link in (first_link, client.link):
            client.connection.timeout = timeout
            return client
    client = Client(link, timeout=timeout)
    try:
        client.check_dm()
    except BadLink:
        client.close()
        raise
    _clients[link] = client
    return client
