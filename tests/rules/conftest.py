import pytest

from tests.rules.game import Game


@pytest.fixture
def game():
    """Five players in an open session: the players hold 3 tokens and the DM 2."""
    game = Game()
    game.dm.start_session()
    return game
