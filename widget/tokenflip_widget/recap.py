"""A session told in Markdown."""

import re
from collections.abc import Sequence
from datetime import datetime

from tokenflip_rules import Entry, Table

from .names import seat_name

# The recap's headings, in order, by the flow that each tells of. Other spends are told if they have a story.
HEADINGS = {
    "alter_scene": "Scenes altered",
    "flashback": "NPCs turned",
    "plan": "Items gained",
    "character_died": "The fallen",
    "award": "Inspiration earned",
}
OTHER_STORIES = "Other stories told"
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$&]|^[-+=]")


class Recap(str):
    """Markdown text. A notebook renders it; `Path("recap.md").write_text(recap, "utf-8")` saves it."""

    def _repr_markdown_(self) -> str:
        # Jupyter typesets what lies between dollars, even escaped ones, unless an element keeps them apart.
        return re.sub(r"\\([\\$])", lambda escaped: f"<span>&#{ord(escaped[1])};</span>", self)


def write(table: Table, opening: Entry, entries: Sequence[Entry]) -> Recap:
    sections: dict[str, list[str]] = {heading: [] for heading in (*HEADINGS.values(), OTHER_STORIES)}
    for entry in entries:
        if not entry.flows:
            continue  # A proposal's story is told again when it is approved.
        if heading := HEADINGS.get(entry.flows[-1].op):
            sections[heading].append(_item(entry.text, entry.story))
        elif entry.story:
            # The entry's own sentence could give away a secret roll.
            teller, option = seat_name(table, entry.flows[0].by), entry.flows[0].op.replace("_", " ")
            sections[OTHER_STORIES].append(_item(f"{teller}, for {option}:", entry.story))

    day = datetime.fromtimestamp(opening.at)
    rolls = sum(entry.op == "report_roll" for entry in entries)
    tokens = sum(flow.tokens for entry in entries for flow in entry.flows)
    parts = [
        f"# {_plain(table.name)}: session {opening.session}",
        f"{day.day} {day:%B %Y}. {_plain(opening.text)} Rolls made: {rolls}. Tokens flipped: {tokens}.",
        *(f"## {heading}\n\n" + "\n".join(items) for heading, items in sections.items() if items),
    ]
    return Recap("\n\n".join(parts) + "\n")


def _item(text: str, story: str | None) -> str:
    quoted = [f"  > {_plain(line.strip())}" for line in (story or "").splitlines()]
    return "\n".join([f"- {_plain(text)}", *quoted])


def _plain(text: str) -> str:
    """Users' text, with whatever Markdown would read as markup escaped."""
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
