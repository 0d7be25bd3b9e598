"""A campaign as one format stored it: in each store, and as an export."""

import json
import shutil
from pathlib import Path

from tests.hosting.tools import run
from tests.support.processes import Redis

FILES = ("dump.rdb", "tokenflip.sqlite3", "export.jsonl")


class Sample:
    def __init__(self, name):
        self.folder = Path(__file__).parent / name
        self.expected = json.loads((self.folder / "expected.json").read_bytes())

    def store(self, file, sqlite, stack):
        """The flags of a store that is made from a copy of one of `FILES`."""
        (folder := sqlite[1]).mkdir()
        copy = shutil.copy(self.folder / file, folder)
        if file == "dump.rdb":
            return [*stack.enter_context(Redis(folder, "--appendonly", "no")).flags, "--trust-redis"]
        if file == "export.jsonl":
            run("table", "import", copy, *sqlite)
        return sqlite
