"""The other tests mean little unless the stand-in says no."""

import pytest
from playwright.sync_api import Error


def test_the_standin_enforces_permissions_and_fails_on_what_it_lacks(empty_game):
    ana, ben = empty_game.join("ana"), empty_game.join("ben")
    card = ana.roll("attack", 11)
    ben.wait_for("game.messages.has(arg)", card.id)
    for uuid in (f"ChatMessage.{card.id}", "Actor.robin", "User.ana", "Setting.world"):
        with pytest.raises(Error, match="lacks permission"):
            ben.update(uuid, {"name": "Mine"})
    for expression in ("game.socket", "game.user.color", "foundry.utils.debounce", "ui.chat.postOne"):
        with pytest.raises(Error, match="does not implement"):
            ana.run(f"return {expression}")
    assert ana.run("return [crypto.subtle, crypto.randomUUID]") == [None, None]
