"""What the table page does with its key, the kernel does for the panel. Each returns a sentence to show."""

import re
from collections.abc import Callable
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from ..downloads import PRIVATE
from ..errors import Refused
from ..plain_client import PlainClient

LONGEST_NAME = 60  # Characters, of up to four bytes each.


def download(client: PlainClient, what: str, filename: str) -> str:
    """Saves the backup or the CSV beside the notebook, and never over another file."""
    wanted = Path.cwd() / re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", filename[-LONGEST_NAME:])
    names = (wanted.with_stem(f"{wanted.stem} ({copy})") if copy else wanted for copy in count())
    path = next(name for name in names if not name.exists())
    try:
        client.export(path) if what == "export" else client.save_csv(path)
    except OSError as error:
        raise Refused("invalid", f"{path} cannot be saved: {error.strerror}.") from None
    return f"Saved as {path}"


def replace_link(client: PlainClient, everyone: bool) -> str:
    path = user_data_path("tokenflip", appauthor=False) / f"dm-link-{client.link.table}.txt"
    try:
        # Opened first: a key that could not be saved would lock the DM out.
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(PRIVATE)
        with path.open("r+", encoding="utf-8") as file:
            file.write(client.rotate(everyone=everyone).url + "\n")
            file.truncate()
    except OSError as error:
        raise Refused("invalid", f"The new link cannot be saved in {path}: {error.strerror}.") from None
    return f"The new DM link is in {path}"


ERRANDS: dict[str, Callable[..., str]] = {"download": download, "replace_link": replace_link}
