"""Which entries a reader is looking for."""

import re
import unicodedata
from typing import Literal

from ..values import Seat
from .hindsight import Recalled
from .recap import heading
from .tally import SPENDS

Subject = Literal["story", "spends", "rolls"]

_ACCENTS = re.compile("[\u0300-\u036f]")


class Search:
    """All the `words` must be in an entry's sentence or story, in any order, letter case or accents."""

    def __init__(
        self,
        words: str = "",
        subject: Subject | None = None,
        player: Seat | None = None,
        session: int | None = None,
    ) -> None:
        self.words = set(_folded(words).split())
        self.subject, self.player, self.session = subject, player, session

    def finds(self, recalled: Recalled) -> bool:
        entry = recalled.entry
        if entry.op == "hidden" or self.session not in (None, entry.session):
            return False
        if self.subject and not _is_about(self.subject, recalled):
            return False
        if self.player and self.player not in (entry.player or entry.by, *(flow.by for flow in entry.flows)):
            return False
        told = _folded(f"{entry.text} {recalled.story or ''}") if self.words else ""
        return all(word in told for word in self.words)


def _is_about(subject: Subject, recalled: Recalled) -> bool:
    entry = recalled.entry
    if subject == "story":
        return bool(recalled.story) or heading(recalled) not in (None, "award")
    if subject == "spends":
        return entry.op == "secret" or any(flow.op in SPENDS for flow in entry.flows)
    return entry.roll is not None


def _folded(text: str) -> str:
    # A phone's keyboard curls the apostrophe that the ledger writes straight.
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold().replace("’", "'")
