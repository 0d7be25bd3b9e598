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
        ({"habit": "wild"}, "thrifty, moderate or eager"),
        ({"sessions": 0}, "at least one session"),
        ({"players": 10**9}, "limit is 50 players"),
    ],
)
def test_bad_options_are_explained(options, said):
    with pytest.raises(Refused, match=said):
        simulate(**options)


def test_a_habit_is_four_chances_or_a_name():
    with pytest.raises(Refused, match=r"`rescue` is a chance from 0 to 1, such as 0\.5 for 50%, not 50"):
        Habit(50, 10, 30, 0)
    assert simulate(habit="Steady", sessions=5) == simulate(habit="moderate", sessions=5)


def test_a_tables_own_spends_are_priced_and_bought(dm):
    dm.set_spend("Second chance", "tokens", 1, "reroll")
    dm.set_spend("Jinx", "tokens", 1, "subtract", "1d4", who="dm", kinds=["attack"])
    dm.set_spend("Prayer", "inspiration", 2, "add", "1d8", when="before", who="players")
    dm.set_spend("Omen", "tokens", 1, "story")
    dm.configure(off=["advantage"])
    options = simulate(settings=dm.view["settings"], spends=dm.view["spends"], **SHORT).options
    own = {name: options[name] for name in ("Second chance", "Jinx", "Prayer", "Omen")}
    assert [option.price.cost for option in own.values()] == [1, 1, 2, 1]
    assert all(option.bought_a_session for option in own.values())
    assert "Advantage" not in options


def test_each_session_brings_its_grant(dm):
    dm.use_preset("hero_points")
    (reroll,) = dm.table.spends.values()
    played = simulate(settings=dm.view["settings"], spends=dm.view["spends"], habit="eager", **SHORT)
    assert played.options[reroll.name].bought_a_session > 7.5  # Awards alone bring under 7 points.


def test_a_flashback_costs_the_tier_of_the_party():
    options = simulate(level=11, tokens=20, habit="eager", **SHORT).options
    assert options["Flashback, two steps"].price.cost == 6
    assert options["Flashback, two steps"].bought_a_session


def test_a_long_run_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr("tokenflip_widget.playtest.PROGRESS_AFTER", -1)
    simulate(sessions=3)
    assert "Playing session 2 of 3" in capsys.readouterr().out
