"""The real server, but its next dice are read from a file. With none queued there, it rolls as usual."""

import os
from pathlib import Path

from tests.support.processes import Server
from tokenflip_server import cli, draft


class LoadedServer(Server):
    def __init__(self, folder, store, *flags):
        self.dice = Path(folder) / "dice"
        self.load()
        environment = {"LOADED_DICE": str(self.dice), "PYTHONPATH": str(Path(__file__).parents[2])}
        super().__init__(folder, store, *flags, environment=environment)
        self.command[2] = __name__

    def load(self, *faces):
        self.dice.write_text(" ".join(map(str, faces)))


if __name__ == "__main__":
    queue, fair_die = Path(os.environ["LOADED_DICE"]), draft.roll_die

    def loaded_die(faces):
        face, _, rest = queue.read_text().partition(" ")
        queue.write_text(rest)
        return int(face) if face else fair_die(faces)

    draft.roll_die = loaded_die
    cli.main()
