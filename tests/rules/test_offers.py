"""What a seat is offered, and what it is quoted."""

from tests.rules.game import refused, wire
from tokenflip_rules import Odds, Quote, Upcoming


def outlooks(offers):
    return {label: offer.why_not or offer.outlook for label, offer in offers.items()}


def test_example_the_chance_is_shown_first_and_that_3_points_make_it_certain(game):
    game.ana.gets(4)
    game.ana.rolls("check", 4, modifier=3, dc=18)
    assert outlooks(game.ana.offers()) == {
        "Boost +1d6": "Cannot succeed with this alone",
        "Boost +2d6": "8% to succeed",
        "Boost +3d6": "50% to succeed",
        "Advantage": "30% to succeed",
        "Inspire": "30% to succeed",
        "Succeed": "Certain to succeed",
    }
    assert game.ana.offers()["Inspire"].odds == (Odds(18, 0, 0.3, "3/10", "0%", "30%"),)


def test_a_hidden_or_unknown_target_gives_the_chances_against_10_15_20_and_25(game):
    game.ana.gets(3)
    game.ana.rolls("check", 12)
    unknown = outlooks(game.ana.offers())
    assert unknown["Boost +1d6"] == "Against 10: 100% · 15: 67% · 20: 0% · 25: 0%"
    assert unknown["Succeed"] == "Certain to succeed"
    game.dm.set_target(target=11)
    assert outlooks(game.ana.offers()) == outlooks(game.dm.offers(as_="ana")) == unknown
    assert outlooks(game.dm.offers()) == {"Disadvantage": "50% to succeed"}


def test_rounding_never_promises_or_rules_out(game):
    game.ana.rolls("check", 1, dc=19)
    assert game.ana.quote("boost", tokens=3).outlook == "1% to succeed"
    game.ana.rolls("check", 1, dc=5)
    assert game.ana.quote("boost", tokens=3).outlook == "99% to succeed"


def test_a_known_die_can_make_failure_certain(game):
    game.dm.rolls("attack", 3, 17, advantage=True, dc=15)
    assert outlooks(game.ana.offers()) == {"Disadvantage": "Certain to fail"}


def test_a_spend_out_of_reach_says_why_and_only_once(game):
    game.ana.rolls("attack", 1)
    offered = game.ana.offers()
    assert [label for label, offer in offered.items() if offer.why_not] == [
        "Boost +1d6",
        "Inspire",
        "Succeed",
    ]
    assert list(offered) == ["Boost +1d6", "Advantage", "Inspire", "Succeed"]


def test_what_can_never_apply_is_left_out(game):
    game.ana.rolls("initiative", 5)
    assert not game.bob.offers()
    assert "Succeed" not in game.ana.offers()
    assert game.ana.offers()["Advantage"].odds == ()
    game.set(pool=False)
    assert list(game.ana.offers()) == ["Inspire"]
    game.ana.resolve_roll()
    assert not game.ana.offers()


def test_offers_for_an_upcoming_roll_can_be_declared_as_they_are(game):
    game.ana.gets(3)
    offered = game.ana.offers(Upcoming("check", skill="Persuasion", advantage=True, visibility="blind"))
    assert [label for label, offer in offered.items() if offer.why_not] == ["Advantage", "Inspire", "Succeed"]
    flashback = offered["Group flashback"]
    game.ana.rolls(
        "check", 2, 3, skill="Persuasion", advantage=True, declared=[wire(flashback.command)], dice=[19]
    )
    assert (game.roll.total, game.pool) == (19, (3 - flashback.cost, 2 + flashback.cost))


def test_a_quote_is_a_dry_run_that_tells_what_no_die_decides(game):
    game.ana.rolls("check", 5)
    assert game.ana.quote("boost").text is None
    assert game.ana.quote("alter_scene", cause="mundane", effect="tenuous") == Quote(
        3, "tokens", "Ana proposes to alter the scene for 3 tokens: mundane cause, tenuous effect."
    )
    assert game.dm.quote("end_session") == Quote(0, None, "Session 1 ends.")
    with refused("not_enough"):
        game.ana.quote("boost", tokens=4)
