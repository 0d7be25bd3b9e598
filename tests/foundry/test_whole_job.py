from playwright.sync_api import expect

import tokenflip_widget


def test_a_boost_in_foundry_flips_a_token_in_the_notebook_through_redis(game, second_server):
    # The game's server and `second_server` are two processes that share nothing but Redis.
    with tokenflip_widget.Client(second_server.relink(game.link)) as notebook:
        panel = notebook.panel()
        game.eventually(lambda: "Players 3" in panel.pool.value and "DM 3" in panel.pool.value)

        card = game.ana.roll("attack", 11)
        expect(card.total).to_have_text("14")
        card.spend("boost")

        game.eventually(lambda: "Players 2" in panel.pool.value and "DM 4" in panel.pool.value)
        [d6] = notebook.view["rolls"][card.roll_id]["boosts"]
        assert 1 <= d6 <= 6
        for user in game.users:
            expect(card.seen_by(user).total).to_have_text(str(14 + d6))
