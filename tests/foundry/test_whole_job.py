from playwright.sync_api import expect

from tests.foundry.game import version_6
from tests.foundry.world import linked_token
from tests.widget.lab import PANEL, Lab


@version_6
def test_a_save_bought_in_foundry_halves_the_damage_and_shows_in_the_notebook(
    empty_game, second_server, server_dice, browser, tmp_path
):
    empty_game.world.documents |= linked_token("Robin")
    game = empty_game.begin()
    game.dm.do("configure", settings={"tokens_on_saves": True})
    with Lab(tmp_path) as lab:
        # The game's server and `second_server` are two processes that share nothing but Redis.
        notebook = lab.open(browser, second_server.relink(game.link))
        pool = notebook.locator(f"{PANEL} .tokenflip-side b")
        expect(pool).to_have_text(["3", "3"])

        spell = game.gm.act("use", actor="Actor.goblin", type="save")
        save = game.ana.sees(spell).roll("save", 8, origin=spell.id, target=14)
        damage = game.gm.sees(save).act("rollDamage", 8, actor="Actor.goblin", origin=spell.id)
        expect(damage.damage_tray).to_have_text("Robin takes 8")
        assert game.reported(save)["success"] is False

        server_dice(4)
        spell.seen_by(game.ana).spend("boost")
        expect(damage.damage_tray).to_have_text("Robin takes 4")
        for user in game.users:
            expect(spell.seen_by(user).total).to_have_text("15")
        assert game.reported(save)["success"] is True
        expect(pool).to_have_text(["2", "4"])
        expect(notebook.locator(PANEL)).to_contain_text(game.entries("boost")[0]["text"])
        notebook.context.close()
