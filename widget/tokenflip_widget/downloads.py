"""What is too long for a frame comes over HTTP."""

import os
import shutil
from http.client import HTTPException
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from msgspec import DecodeError, Struct, json

from .connection import Connection
from .errors import Refused, TokenflipError, Unreachable

PRIVATE = 0o600  # For a file that may hold secret rolls, or a key.


class _Explanation(Struct):
    code: str
    message: str


def fetch(connection: Connection, name: str, file: BinaryIO) -> None:
    connection.check_open()
    link = connection.link
    request = Request(f"{link.page}/{name}")
    request.add_unredirected_header("Authorization", f"Bearer {link.key}")
    try:
        with urlopen(request, timeout=connection.timeout) as body:
            shutil.copyfileobj(body, file)
    except HTTPError as error:
        with error:
            raise _explained(error) from None
    except (OSError, HTTPException) as error:
        raise Unreachable(f"The download from {link.server} broke off: {error}") from None


def save(connection: Connection, name: str, path: str | PathLike[str]) -> Path:
    """A failed download leaves an older file as it was."""
    path = Path(path).expanduser()
    with TemporaryDirectory(dir=path.parent) as folder:
        download = Path(folder, path.name)
        download.touch(PRIVATE)
        with download.open("wb") as file:
            fetch(connection, name, file)
            file.flush()
            os.fsync(file.fileno())
        return download.replace(path)


def _explained(error: HTTPError) -> TokenflipError:
    if error.code in (401, 403):
        return Refused("forbidden", "Only the DM's current link can export the table.")
    try:
        explanation = json.decode(error.read(), type=_Explanation)
    except (DecodeError, OSError, HTTPException):
        return Unreachable(f"The server answered the download with HTTP {error.code}.")
    return Refused(explanation.code, explanation.message)
