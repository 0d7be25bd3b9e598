"""Commands for a host to paste into a terminal on the server's machine, exactly as they are printed."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from .stores import Store

_as_typed = subprocess.list2cmdline if sys.platform == "win32" else shlex.join


def command(*words: str) -> str:
    """`tokenflip WORDS`, for this install. `scripts/run` makes one that is not on the user's PATH."""
    installed = shutil.which("tokenflip", path=Path(sys.executable).parent)
    return _as_typed([*([installed] if installed else [sys.executable, "-m", __package__]), *words])


def table_command(store: Store, *words: str) -> str:
    """`tokenflip table WORDS`, for this store. It names folders of the host's, and never a password."""
    typed = command("table", *words, *store.flags)
    return typed if {"--data", "--redis"} & {*store.flags} else typed + ' --redis "$TOKENFLIP_REDIS"'


def rotate_command(store: Store, tables: list[str]) -> str:
    """The way back in after a lost DM link. Among several tables, the host must name one."""
    return table_command(store, "rotate", tables[0] if len(tables) == 1 else "TABLE")
