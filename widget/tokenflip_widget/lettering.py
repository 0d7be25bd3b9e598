"""Users' names on a plot: short enough to leave it room, and in a font that has their letters."""

import unicodedata
import warnings
from contextlib import suppress
from functools import cache
from itertools import accumulate

from matplotlib import rcParams
from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager, get_font
from matplotlib.text import Text

WIDEST = 26  # In Latin letters. A Japanese one counts as two.


def letter(text: Text, name: str) -> str:
    """Put `name` in `text`, and return it as drawn. An emoji that no font can draw is left out."""
    families = {character: _family_with(character) for character in name}
    if missing := [character for character, family in families.items() if not family and character.isalpha()]:
        warnings.warn(
            f"No font on this computer has “{missing[0]}”. Install one, such as Noto Sans CJK, "
            "and restart the kernel.",
            stacklevel=2,
        )
    drawable = "".join(c if families[c] else "?" * c.isalpha() for c in name).strip() or "?"
    fonts = [*rcParams["font.family"], *filter(None, families.values())]
    text.set(text=shortened(drawable), fontfamily=list(dict.fromkeys(fonts)), parse_math=False)
    return text.get_text()


def shortened(name: str) -> str:
    """Keeps both ends, since long names often differ only in their last word."""
    if _fitting(name, WIDEST) == name:
        return name
    end = _fitting(name[::-1], WIDEST // 3)[::-1]
    return f"{_fitting(name, WIDEST - WIDEST // 3 - 1).rstrip()}…{end.lstrip()}"


def _fitting(text: str, room: int) -> str:
    widths = accumulate(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
    return text[: sum(width <= room for width in widths)]


@cache
def _family_with(character: str) -> str | None:
    return next((name for name, path in _fonts() if get_font(path).get_char_index(ord(character))), None)


@cache
def _fonts() -> list[tuple[str, str]]:
    """Each family's regular face: matplotlib's usual first, then those without serifs."""
    # Matplotlib lists a computer's fonts once, and would never notice one that was installed afterwards.
    for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(Exception):  # As matplotlib does: a font that it cannot read is left out.
            fontManager.addfont(path)
    usual = FontProperties().get_name()
    # The Last Resort font claims every character, and draws a box for each.
    names = {font.name for font in fontManager.ttflist if "Last Resort" not in font.name}
    in_order = sorted(names, key=lambda name: (name != usual, "Sans" not in name, "Mono" in name, name))
    upright = {font.name for font in fontManager.ttflist if (font.style, font.weight) == ("normal", 400)}
    return [(name, findfont(FontProperties(family=[name]))) for name in in_order if name in upright]
