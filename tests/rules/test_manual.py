import re
from pathlib import Path

import pytest

from tokenflip_rules import new_table, rules_file, view
from tokenflip_rules.house_rules import described
from tokenflip_rules.prices import PRICES

MANUAL = (Path(__file__).parents[2] / "docs" / "house-rules.md").read_text(encoding="utf-8")
SETTINGS = view(new_table("Mine"), "dm")["settings"]


def as_written(default):
    if isinstance(default, bool):
        return "on" if default else "off"
    return {dict: "below", tuple: "none"}.get(type(default), str(default))


@pytest.mark.parametrize(
    ("heading", "defaults", "title_of"),
    [
        ("Settings", SETTINGS, lambda name: described(name)[0]),
        ("Prices", SETTINGS["prices"], lambda name: PRICES[name].label),
    ],
)
def test_the_manual_lists_every_setting_and_price_as_the_screen_does(heading, defaults, title_of):
    section = MANUAL.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| ([^|]+) \| (\w+) \|.* `(\w+)` \|$", section, re.MULTILINE)
    assert {name: (title, default) for title, default, name in rows} == {
        name: (title_of(name), as_written(default)) for name, default in defaults.items()
    }


def test_the_manuals_rules_file_loads():
    (example,) = re.findall(r"```ini\n(.*?)```", MANUAL, re.DOTALL)
    rules = rules_file.parse(example)
    assert (rules.settings.boost_die, list(rules.spends)) == (8, ["second-chance"])
