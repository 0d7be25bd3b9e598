"""Usage: tokenflip notebook [FOLDER] [JUPYTER ARGS]

Open JupyterLab on campaign.ipynb in FOLDER (default: Tokenflip, in your documents). The notebook is put there
the first time, and is yours from then on. Other arguments, such as --port 8899, go to JupyterLab.
"""

import os
import sys
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from platformdirs import user_documents_path

from .errors import MissingExtra
from .extra import LIBRARIES, require

NOTEBOOK = "campaign.ipynb"


def place_notebook(folder: Path) -> None:
    """Copy the ready notebook into `folder`, unless the DM has one there."""
    folder.mkdir(parents=True, exist_ok=True)
    notebook = files("tokenflip_widget").joinpath(NOTEBOOK).read_bytes()
    with suppress(FileExistsError), (folder / NOTEBOOK).open("xb") as copy:
        copy.write(notebook)


def main(arguments: list[str]) -> None:
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return
    folder = user_documents_path() / "Tokenflip"
    if arguments and not arguments[0].startswith("-"):
        folder, arguments = Path(arguments[0]).expanduser().resolve(), arguments[1:]
    try:
        for library in LIBRARIES.split():
            require(library)
        place_notebook(folder)
    except MissingExtra as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"The notebook cannot be put in {folder}: {error.strerror}. Name another folder.")
    print(f"Your notebook is {folder / NOTEBOOK}", flush=True)

    # Under pipx or uv only this environment has Tokenflip, so its kernel must win over the user's own.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    from jupyterlab.labapp import LabApp

    opening = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{NOTEBOOK}"]
    LabApp.launch_instance(opening + arguments)  # type: ignore[no-untyped-call]


if __name__ == "__main__":
    main(sys.argv[1:])
