import pytest

from tokenflip_widget import Habit, Refused, compare, simulate

SHORT = {"sessions": 40}


def test_a_seed_decides_everything():
    assert simulate(**SHORT) == simulate(**SHORT) != simulate(seed=1, **SHORT)


def test_a_table_that_never_spends_gains_nothing():
    idle = simulate(habit=Habit(0, 0, 0, 0), **SHORT)
    assert (idle.players_gain, idle.dm_gain, idle.tokens_a_session, idle.players_pool_empty) == (0, 0, 0, 0)
    # Five players start on three tokens, and stay there.
    assert idle.options["Alter, mundane and random"].affordable == 1
    assert idle.options["Alter, unusual and tenuous"].affordable == 0


def test_players_run_dry_when_the_dm_hoards():
    hoarded = simulate(habit=" Eager ", dm_habit=Habit(0, 0, 0, 0), **SHORT)
    assert hoarded.players_pool_empty > 0.7
    assert hoarded.tokens_a_session < simulate(habit="eager", **SHORT).tokens_a_session / 3


def test_prices_are_compared_side_by_side():
    both = compare({}, {"Boost": 6, "advantage": 6}, **SHORT)
    dear = both.second.options["Boost"]
    assert (dear.price.cost, dear.affordable, dear.bought_a_session) == (6, 0, 0)
    assert both.second.players_gain < both.first.players_gain
    assert "1 token → 6 tokens" in repr(both)


def test_settings_decide_which_options_exist(dm):
    dm.configure(pool=False, prices={"inspire": 2})
    options = simulate(settings=dm.view["settings"], players=1, **SHORT).options
    assert {name: option.price.cost for name, option in options.items()} == {"Inspire": 2, "Succeed": 3}
    assert simulate(settings={"require_story": True}, **SHORT) == simulate(**SHORT)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"prices": {"bost": 2}}, "'bost' .* Choose .*boost"),
        ({"habit": "wild"}, "thrifty, steady or eager"),
        ({"sessions": 0}, "at least one session"),
        ({"players": 10**9}, "limit is 50 players"),
    ],
)
def test_bad_options_are_explained(options, said):
    with pytest.raises(Refused, match=said):
        simulate(**options)


def test_a_long_run_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr("tokenflip_widget.playtest.PROGRESS_AFTER", -1)
    simulate(sessions=3)
    assert "Playing session 2 of 3" in capsys.readouterr().out
