import pytest

from tokenflip_rules.patches import difference, merge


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
