from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Options:
    folder: Path  # For stores and logs. It is deleted after the run.
    python: Path  # Runs the servers.
    rounds: int
    alone: bool  # Leave out the other servers.
    profile: Path | None  # Run Tokenflip's server under cProfile, and write here.
