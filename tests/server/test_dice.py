from collections import Counter
from itertools import cycle

import pytest

from tokenflip_server import dice


@pytest.mark.parametrize("faces", [6, 20])
def test_even_noise_makes_every_face_equally_likely(faces, monkeypatch):
    monkeypatch.setattr(dice, "_noise", cycle(range(256)))
    rolled = Counter(dice.roll_die(faces) for _ in range(252 * 20))
    assert rolled == dict.fromkeys(range(1, faces + 1), 252 * 20 // faces)
