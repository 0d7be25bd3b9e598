"""The Foundry module as Foundry fetches it: a manifest and a zip."""

import io
import json
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

# A checkout keeps the module at its root. A wheel carries it in this package.
_IN_CHECKOUT = Path(__file__).parents[2] / "foundry-module"
MODULE = (
    _IN_CHECKOUT if Path(__file__).parents[1].name == "server" else Path(__file__).parent / "foundry-module"
)

MANIFEST_PATH = "/foundry/module.json"
DOWNLOAD_PATH = "/foundry/tokenflip.zip"


def manifest(origin: str) -> dict[str, Any]:
    written: dict[str, Any] = json.loads((MODULE / "module.json").read_bytes())
    return written | {"manifest": origin + MANIFEST_PATH, "download": origin + DOWNLOAD_PATH}


def download(origin: str) -> bytes:
    """The module, with a manifest that tells Foundry where to look for updates."""
    buffer = io.BytesIO(_zipped_files())
    with zipfile.ZipFile(buffer, "a") as archive:
        archive.writestr("module.json", json.dumps(manifest(origin), indent=2))
    return buffer.getvalue()


@cache
def _zipped_files() -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted([*MODULE.glob("bundle/*"), *MODULE.glob("lang/*"), MODULE / "LICENSE"]):
            archive.write(path, path.relative_to(MODULE))
    return buffer.getvalue()
