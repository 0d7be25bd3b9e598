"""The `notebook` extra: JupyterLab, pandas and matplotlib, which the client and the panel do without."""

import sys
from importlib.util import find_spec
from pathlib import Path

from .errors import MissingExtra

LIBRARIES = "jupyterlab matplotlib pandas"


def require(library: str) -> None:
    """Raise `MissingExtra`, with the command that mends this very environment, unless `library` is there."""
    if find_spec(library) is None:
        raise MissingExtra(
            f"This needs {library}, from Tokenflip's `notebook` extra. Install the extra's libraries with:\n"
            f"    {_install_command()}"
        )


def _install_command() -> str:
    environment = Path(sys.prefix)
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if (environment / "pipx_metadata.json").exists():
        return f"pipx inject {environment.name} {LIBRARIES}"
    if find_spec("pip") is None:
        return f"uv pip install --python {python} {LIBRARIES}"
    return f"{python} -m pip install {LIBRARIES}"
