import pytest

from tokenflip_server.dice import roll_die


@pytest.mark.parametrize("faces", [4, 6, 20, 100])
def test_a_die_shows_every_face_and_no_other(faces):
    assert {roll_die(faces) for _ in range(50 * faces)} == set(range(1, faces + 1))
