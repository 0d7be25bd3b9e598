"""A recap as the notebook shows it. The server writes it, with `tokenflip_rules.lookback`."""

import re
from numbers import Integral

from .errors import Refused


class Recap(str):
    """Markdown text. A notebook renders it; `Path("recap.md").write_text(recap, "utf-8")` saves it."""

    def _repr_markdown_(self) -> str:
        # Jupyter typesets what lies between dollars, even escaped ones, unless an element keeps them apart.
        return re.sub(r"\\([\\$])", lambda escaped: f"<span>&#{ord(escaped[1])};</span>", self)


def session_number(session: object) -> int:
    if not isinstance(session, Integral) or isinstance(session, bool) or int(session) < 0:
        raise Refused(
            "invalid",
            f"{session!r} is not a session's number, such as 3. "
            "For all of them, use `recap(campaign=True)` or `ledger()`.",
        )
    return int(session)
