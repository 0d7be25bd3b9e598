"""Settings, presets and the rules file."""

import msgspec
import pytest

from tests.rules.game import Game, refused
from tokenflip_rules import Settings, Upcoming, guide, rules_file
from tokenflip_rules.presets import PRESETS


def held(game):
    return [player.inspiration for player in game.table.players.values()]


def options(game, seat="ana"):
    return {listed.name: listed.price for listed in guide(game.table, seat).options if listed.mine}


def test_the_guide_says_what_this_table_plays_and_at_what_price(game):
    game.set(boost_die=8, prices={"boost": 2}, off=["Succeed", "group flashback"], spend_for_others=True)
    assert options(game) == {
        "Boost": "2 tokens a die",
        "Advantage": "1 token",
        "Disadvantage": "1 token",
        "Inspire": "1 Inspiration",
        "Good Planning": "1 token, or 2 if it is magic",
        "Flashback": "1 token a step, times the NPC's tier",
        "Alter the Scene": "2 to 6 tokens",
        "Claim Inspiration": "Earns 1 or 2",
        "Give Inspiration": "",
    }
    assert "Inspire" not in options(game, "dm")
    assert options(game, "viewer") == {}
    assert [choice.price for choice in guide(game.table, "ana").choices["cause"]] == [
        "1 token",
        "2 tokens",
        "3 tokens",
    ]


def test_a_boost_throws_the_tables_die(game):
    game.set(boost_die=8)
    game.ana.rolls("check", 5, dc=13)
    assert game.ana.offers()["Boost +1d8"].odds[0].exact == "1/8"
    game.ana.boost(dice=[8])
    assert (game.roll.sides, game.roll.success) == ((8,), True)


def test_an_option_that_is_off_is_neither_offered_nor_sold(game):
    assert game.set(off=["boost", "plan"]).text == "The DM turns “Boost” off and turns “Good Planning” off."
    game.ana.rolls("check", 5, declared=["boost"])
    assert "Boost +1d6" not in game.ana.offers() | game.ana.offers(Upcoming("check"))
    for buy in (
        game.ana.boost,
        lambda: game.ana.boost(by_hand=True),
        lambda: game.ana.plan(item="a", npc="b"),
    ):
        with refused("forbidden", "This table plays without"):
            buy()
    assert game.pool == (3, 2)


def test_each_session_grants_once_to_those_who_come_and_may_reset_first(game):
    game.ana.gets(3)
    game.set(session_grant=1, cap=3)
    game.dm.end_session()
    game.dm.start_session(present=["ana", "bob"])
    for present in (True, False, True):
        game.dm.set_present(player="cy", present=present)
    assert held(game) == [3, 1, 1, 0, 0]
    game.set(session_reset=True)
    game.dm.end_session()
    game.dm.start_session(present=["ana", "di"])
    assert held(game) == [1, 0, 0, 1, 0]


def test_a_tables_own_reasons_are_awarded_and_claimed(game):
    game.set(reasons=[{"name": "Brought snacks", "points": 2}])
    assert (
        game.dm.award(player="ana", reason="brought SNACKS").text
        == "Ana earns 2 Inspiration for “Brought snacks”."
    )
    game.bob.claim(reason="Brought snacks")
    game.dm.approve(proposal=next(iter(game.table.proposals)))
    assert held(game)[:2] == [2, 2]
    assert [choice.value for choice in guide(game.table, "ana").choices["reason"]][-2:] == [
        "flaw",
        "Brought snacks",
    ]


def test_with_the_pool_only_a_death_leaves_an_heir_of_the_same_level(game):
    game.dm.use_preset(preset="pool")
    assert (
        game.dm.character_died(player="bob", heir="Wren", by_trait=True).text
        == "Tytus dies. Wren rises at level 8."
    )
    assert [topic.title for topic in guide(game.table, "ana").topics] == ["Tokens", "Burdens", "Reactions"]


def test_turning_the_pool_on_in_a_session_deals_it():
    game = Game()
    game.dm.use_preset(preset="stacking")
    game.dm.start_session()
    assert game.set(pool=True).text == "The DM turns “Token pool” on. The players hold 3 tokens and the DM 2."


@pytest.mark.parametrize("preset", sorted(PRESETS.keys() - {"tokenflip"}))
def test_a_preset_can_be_undone_or_replaced_and_leaves_nothing_behind(game, preset):
    game.ed.gets(9)
    before = game.dm.view
    game.dm.undo(entry=game.dm.use_preset(preset=preset).seq)
    assert game.dm.view == before
    game.dm.use_preset(preset=preset)
    game.dm.use_preset(preset="Tokenflip")
    assert (game.table.settings, game.table.spends) == (Settings(), {})


def test_a_preset_previews_the_inspiration_that_it_would_take(game):
    game.dm.use_preset(preset="hero_points")
    game.set(reasons=[{"name": "Pie"}])
    assert game.dm.use_preset(preset="tokenflip").text.endswith("That ends “Hero point” and “Pie”.")
    game.ed.gets(9)
    quoted = game.dm.quote("use_preset", preset=2024)
    assert (quoted.lost, quoted.text.endswith("Ed loses 8 Inspiration to the cap of 1.")) == (8, True)


def test_2014_holds_one_buys_advantage_as_the_roll_is_made_and_can_be_given(game):
    game.dm.use_preset(preset="2014")
    game.dm.award(player="ana", reason="flaw", degree="detriment")
    game.ana.give(to="bob")
    assert held(game)[:2] == [0, 1]
    game.bob.rolls("save", 4)
    assert "only before the roll" in game.bob.offers()["Inspiration"].why_not
    game.bob.rolls("save", 4, declared=[{"op": "spend", "spend": "inspiration"}], dice=[15])
    assert (game.roll.total, held(game)[1]) == (15, 0)


def test_2024_holds_one_rerolls_and_passes_on_a_spare(game):
    game.dm.use_preset(preset="2024")
    game.dm.award(player="ana")
    with refused("not_enough", "Only a spare"):
        game.ana.give(to="bob")
    assert game.dm.award(player="ana").text.endswith("may pass a spare to another player.")
    game.ana.give(to="bob")
    assert (held(game)[:2], game.ana.player.spare) == ([1, 1], False)
    game.bob.rolls("attack", 9)
    assert list(game.bob.offers()) == ["Heroic Inspiration"]
    game.bob.spend(spend="heroic-inspiration", dice=[2])
    assert (game.roll.total, held(game)[1]) == (2, 0)
    assert "pass it to a player" in guide(game.table, "ana").options[-1].help

    game.dm.award(player="ana")
    game.dm.end_session()
    assert not game.ana.player.spare


def test_hero_points_come_one_a_session_up_to_three(game):
    game.dm.use_preset(preset="Hero points")
    for _ in range(4):
        game.dm.end_session()
        game.dm.start_session()
    assert (held(game), game.pool) == ([3] * 5, (0, 0))


@pytest.fixture
def saved(game):
    game.set(boost_die=8, off=["plan", "give"], prices={"succeed": 2}, level_cap=False)
    game.set(reasons=[{"name": "Snacks = love", "points": 2}, {"name": "差し入れ"}])
    fields = {"currency": "tokens", "price": 1, "kinds": ["attack", "death_save"]}
    game.dm.set_spend(
        spend="My  [own]", name="100% #1; lucky", effect="add", amount="2d4", text="a: b", **fields
    )
    game.dm.set_spend(name="Second chance", effect="reroll", who="players", **fields)
    return rules_file.write(game.table)


def shouting(text):
    """All but what is a name or an id."""
    lines = (line.partition("=") for line in text.splitlines())
    return "\n".join(
        key.replace("[spend", "[SPEND")
        if "[spend" in key
        else key.upper() + sign + (value if key in ("name ", "text ") else value.upper())
        for key, sign, value in lines
    )


@pytest.mark.parametrize(
    "resaved",
    [
        str,
        shouting,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \t\n\n   "),
        lambda text: text.replace("= off", "= False").replace("= on", "= yes").replace("= 8", ": d8"),
    ],
)
def test_a_rules_file_loads_the_same_however_it_was_saved(game, saved, resaved):
    other = Game()
    other.dm.load_rules(text=resaved(saved))
    assert (other.table.settings, other.table.spends) == (game.table.settings, game.table.spends)
    assert rules_file.write(other.table) == saved


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no rules"),
        ('{"pool": true}', "Line 1 is not a [section]"),
        ("[settings]\npool", "Line 2 is not"),
        ("[settings]\npool = on\nPOOL = off", "Line 3 repeats"),
        ("[settings]\nboost die = 4\nboost_die = 8", "Line 3 repeats"),
        ("[prices]\n; Cheaper.\n[prices]", "Line 3 repeats"),
        ("[setings]", "'setings' is not a choice for a section"),
        ("[settings]\npol = on", "Under [settings]: 'pol' is not a choice"),
        ("[settings]\npool = maybe", "for “Token pool”"),
        ("[settings]\ncap = lots", "“Fixed cap” needs a whole number."),
        ("[prices]\nboost = -1", "“Boost, a die” must be at least 0."),
        ("[spend a]\nname = A", "Under [spend a]: That is incomplete. Add `currency`, `price` and `effect`."),
        ("[spend a]{0}[Spend a]{0}".format("\nname=A\ncurrency=tokens\nprice=1\neffect=story\n"), "twice"),
    ],
)
def test_a_wrong_file_names_the_field(game, text, message):
    with refused("invalid", message):
        game.dm.load_rules(text=text)


def test_a_table_older_than_a_price_has_it_at_its_default():
    stored = msgspec.json.decode(b'{"pool": false, "prices": {"boost": 2}}', type=Settings)
    assert stored.prices == Settings().prices | {"boost": 2}
