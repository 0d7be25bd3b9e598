import pytest

from tokenflip_rules import BLANK, Pool
from tokenflip_rules.patches import difference, merge, patch_to


@pytest.mark.parametrize(
    ("old", "new", "patch"),
    [
        ({"boosts": [1, 2]}, {"boosts": [1, 2]}, {}),
        ({"boosts": [1]}, {"boosts": [1, 2]}, {"boosts": [1, 2]}),
        ({"pool": {"players": 3, "dm": 2}}, {"pool": {"players": 3, "dm": 1}}, {"pool": {"dm": 1}}),
        ({"npcs": {"pip": {"tier": 1}}}, {"npcs": {}}, {"npcs": {"pip": None}}),
        ({}, {"spends": {}}, {"spends": {}}),
    ],
)
def test_a_patch_holds_only_what_changed(old, new, patch):
    assert difference(old, new) == patch
    assert merge(old, patch) == new


@pytest.mark.parametrize(
    ("changes", "patch"),
    [
        ({"name": "Tuesday", "pool": Pool(0, 2)}, {"name": "Tuesday", "pool": {"dm": 2}}),
        ({"name": BLANK.name, "pool": Pool(0, 0), "npcs": {"never-there": None}}, {}),
    ],
)
def test_a_change_to_what_a_table_holds_already_is_no_part_of_its_patch(changes, patch):
    assert patch_to(BLANK, changes) == patch
