"""A recap as Markdown, in which users' text stays text."""

import re

from .recap import Deed, Recap

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$&]|^[-+=]")


def markdown(recap: Recap) -> str:
    parts = [f"# {plain(recap.title)}", plain(recap.summary)]
    for section in recap.sections:
        parts += [f"## {section.heading}", section.note or "", "\n".join(map(_item, section.deeds))]
    return "\n\n".join(filter(None, parts)) + "\n"


def _item(deed: Deed) -> str:
    quoted = [f"  > {plain(line.strip())}" for line in (deed.story or "").splitlines()]
    return "\n".join([f"- {plain(deed.text)}", *quoted])


def plain(text: str) -> str:
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
