"""A session or a campaign, retold: its scenes, NPCs, items, deaths, awards and stories.

A recap is made to be passed around. So it tells what is public, unless its reader asks for their private
rolls too, and never what only the DM knows.
"""

from collections import deque
from collections.abc import Callable

from ..ledger import Entry, Outcome
from ..phrases import amount, count, listing
from ..record import Record
from ..sight import seen_entry
from ..table import Table
from ..values import DM, VIEWER, Seat
from .hindsight import Recalled
from .tally import Tallies, Tally

# In order, by the flow that each tells of. Other spends are told if they have a story.
HEADINGS = {
    "alter_scene": "Scenes altered",
    "flashback": "NPCs turned",
    "plan": "Items gained",
    "character_died": "The fallen",
    "award": "Inspiration earned",
    "other": "Other stories told",
}
CHARACTERS_A_SECTION = 50_000


class Deed(Record):
    text: str
    story: str | None = None

    @property
    def length(self) -> int:
        return len(self.text) + len(self.story or "")


class Section(Record):
    heading: str
    deeds: tuple[Deed, ...]
    note: str | None = None


class Recap(Record):
    title: str
    summary: str
    sections: tuple[Section, ...]


def for_recap(outcome: Outcome, table: Table, reader: Seat, *, private: bool) -> Entry:
    """The entry as a recap may tell it. For the DM, `private` brings in every player's private rolls."""
    if not private:
        return seen_entry(outcome, VIEWER, table)
    return seen_entry(outcome, (outcome.privy or VIEWER) if reader == DM else reader, table)


def heading(recalled: Recalled) -> str | None:
    """Where in `HEADINGS` an entry belongs. A proposal has no flow, and is told when it is approved."""
    flows = recalled.entry.flows
    if recalled.entry.op == "character_died":  # Where Inspiration lifts no heir, it has no flow of its own.
        return "character_died"
    if flows and flows[-1].op in HEADINGS:
        return flows[-1].op
    return "other" if flows and recalled.story else None


class Recapper:
    """`add` one session's entries in order or, without a `session`, all of the campaign's, with names."""

    def __init__(self, table: Table, session: int | None) -> None:
        self._table, self._session = table, session
        self._sections = {key: _Latest() for key in HEADINGS}
        self._tallies = Tallies(table)
        self._opening: Entry | None = None
        self._rolls = self._tokens = 0

    def add(self, recalled: Recalled) -> None:
        entry = recalled.entry
        self._rolls += entry.op == "report_roll"  # An undo takes back a roll's spends, never the roll.
        if not recalled.stands:
            return
        if entry.op == "start_session" and not self._opening:
            self._opening = entry
        self._tokens += sum(flow.tokens for flow in entry.flows)
        key = heading(recalled)
        text = entry.text.removesuffix(entry.todo or "").rstrip()  # Those dice were rolled long ago.
        if self._session is None:
            self._tallies.add(recalled)
            if key and (key != "award" or recalled.story):  # The totals tell of the rest.
                when = f"Session {entry.session}: " if entry.session else ""
                self._sections[key].add(Deed(when + text, recalled.story))
        elif key:
            self._sections[key].add(Deed(text, recalled.story))

    def recap(self, day: Callable[[float], str]) -> Recap:
        """`day` turns seconds since 1970 into the reader's date."""
        sections = [told.section(HEADINGS[key]) for key, told in self._sections.items() if told.deeds]
        if self._session is None:
            title = "the campaign so far"
            sections.insert(0, Section("The table", tuple(map(self._totals, self._tallies.values()))))
            sessions = count(self._table.session.number, "session")
            opening = f"{sessions} since {day(self._opening.at)}. " if self._opening else ""
        else:
            title = f"session {self._session}"
            opening = f"{day(self._opening.at)}. {_first_sentence(self._opening)} " if self._opening else ""
        summary = f"{opening}Rolls made: {self._rolls}. Tokens flipped: {self._tokens}."
        return Recap(f"{self._table.name}: {title}", summary, tuple(sections))

    @staticmethod
    def _totals(tally: Tally) -> Deed:
        done = [f"flipped {amount(tally.tokens.total(), 'tokens')}"]
        if tally.earned:
            done += [f"earned {amount(tally.earned, 'inspiration')}", f"spent {tally.spent}"]
        if tally.lost:
            done.append(f"lost {tally.lost}")
        return Deed(f"{tally.name} {listing(done)}.")


def _first_sentence(start: Entry) -> str:
    """The rest tells of the deal, which would read as how things stand now."""
    return start.text.partition(".")[0] + "."


class _Latest:
    """As many of the latest deeds as a section has room for."""

    def __init__(self) -> None:
        self.deeds: deque[Deed] = deque()
        self._length = self._dropped = 0

    def add(self, deed: Deed) -> None:
        self.deeds.append(deed)
        self._length += deed.length
        while self._length > CHARACTERS_A_SECTION and len(self.deeds) > 1:
            self._length -= self.deeds.popleft().length
            self._dropped += 1

    def section(self, heading: str) -> Section:
        note = f"These are the latest. The ledger has {self._dropped:,} more." if self._dropped else None
        return Section(heading, tuple(self.deeds), note)
