"""An entry is never rewritten. A later one may undo it or add its story, and a reader wants to know."""

from msgspec import field

from .. import limits
from ..ledger import Entry
from ..record import Record
from ..values import Seat

# How far on an entry's fate is settled: a story may be added within reach of it, and then be undone.
AHEAD = 2 * limits.UNDO_REACH
STORIES_AN_ENTRY = 10


class Named(Record):
    name: str
    character: str | None = None


class Recalled(Record):
    """An entry, with what became of it."""

    entry: Entry
    undone: bool = False
    stories: dict[int, str] = field(default_factory=dict)  # Added since, by the entries that key them.
    names: dict[Seat, Named] = field(default_factory=dict)  # As they were then, if a `Roster` has said.

    @property
    def stands(self) -> bool:
        """An undo and what it undid cancel out."""
        return not self.undone and self.entry.undoes is None

    @property
    def story(self) -> str | None:
        """All that was told of it. A story that was added later counts as its spend's."""
        own = self.entry.story if self.entry.about is None else None
        return "\n".join(filter(None, (own, *self.stories.values()))) or None


class Hindsight:
    """`note` the entries `AHEAD` of one, then `recall` it, once. A ledger can be read in either direction."""

    def __init__(self) -> None:
        self._undone: set[int] = set()
        self._stories: dict[int, dict[int, str]] = {}

    def note(self, entry: Entry) -> None:
        if entry.undoes is not None:
            self._undone.add(entry.undoes)
        elif entry.about is not None and entry.story and entry.seq not in self._undone:
            stories = self._stories.setdefault(entry.about, {})
            stories[entry.seq] = entry.story
            if len(stories) > STORIES_AN_ENTRY:
                del stories[min(stories)]

    def recall(self, entry: Entry) -> Recalled:
        undone = entry.seq in self._undone
        self._undone.discard(entry.seq)
        added = sorted(self._stories.pop(entry.seq, {}).items())
        return Recalled(entry, undone, {seq: story for seq, story in added if seq not in self._undone})
