from itertools import pairwise, product

import pytest

from tokenflip_server.dice import DICE_A_DRAW, roll_die


@pytest.mark.parametrize("faces", [4, 6, 20, 100])
def test_a_die_shows_every_face_and_no_other(faces):
    assert {roll_die(faces) for _ in range(50 * faces)} == set(range(1, faces + 1))


def test_each_die_of_a_draw_shows_every_face_whatever_came_before():
    throws = [roll_die(4) for _ in range(1000 * DICE_A_DRAW + 1)]
    pairs = list(pairwise(throws))
    for place in range(DICE_A_DRAW):
        assert set(pairs[place::DICE_A_DRAW]) == set(product(range(1, 5), repeat=2))
