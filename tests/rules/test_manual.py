import re
from pathlib import Path

import pytest

from tokenflip_rules import new_table, view

MANUAL = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
SETTINGS = view(new_table("Mine"), "dm")["settings"]


def as_written(default):
    if isinstance(default, bool):
        return "on" if default else "off"
    return "below" if isinstance(default, dict) else str(default)


@pytest.mark.parametrize(("heading", "defaults"), [("Settings", SETTINGS), ("Prices", SETTINGS["prices"])])
def test_the_manual_lists_every_setting_and_price_with_its_default(heading, defaults):
    section = MANUAL.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    listed = dict(re.findall(r"^\| `(\w+)` \| (\w+) \|", section, re.MULTILINE))
    assert listed == {name: as_written(default) for name, default in defaults.items()}
