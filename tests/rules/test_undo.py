import pytest

from tests.rules.game import refused
from tokenflip_rules import Flow, Undo


def test_undo_is_a_new_entry_that_reverses_price_and_effect_once(game):
    game.ana.rolls("check", 5, dc=10)
    reported = game.roll
    boost = game.ana.boost(dice=[6])
    entry = game.dm.undo(entry=boost.seq)
    assert (game.roll, game.pool) == (reported, (3, 2))
    assert (entry.seq, entry.undoes, entry.flows) == (boost.seq + 1, boost.seq, (Flow("boost", "ana", -1),))
    with refused("no_effect", "undone already"):
        game.dm.undo(entry=boost.seq)
    with refused("invalid", "cannot be undone"):
        game.dm.undo(entry=entry.seq)


def test_only_an_entry_of_this_session_can_be_undone(game):
    award = game.dm.award(player="ana", reason="bond")
    game.dm.end_session()
    game.dm.start_session()
    with refused("conflict", "earlier session"):
        game.dm.undo(entry=award.seq)
    with refused("not_found", "no entry 99"):
        game.dm.undo(entry=99)


def test_undo_asks_for_the_ledger_since_its_entry_but_never_for_too_much():
    assert Undo(entry=7).needs(9) == range(7, 10)
    assert not Undo(entry=7).needs(1_000_000)


def test_counts_are_reversed_as_differences_so_later_spends_stand(game):
    first = game.ana.plan(item="rope", npc="Meepo")
    game.bob.plan(item="a potion", npc="Meepo", magic=True)
    game.dm.undo(entry=first.seq)
    assert (game.pool, [item.name for item in game.table.items.values()]) == ((1, 4), ["a potion"])


def blocked_by(game, entry, obstacle):
    """The undo is refused, names the obstacle, and works once that is undone."""
    with refused("conflict", f"Undo entry {obstacle.seq} first"):
        game.dm.undo(entry=entry.seq)
    game.dm.undo(entry=obstacle.seq)
    game.dm.undo(entry=entry.seq)


def test_a_count_that_would_go_negative_names_the_spend_to_undo_first(game):
    award = game.ana.gets(3)
    game.ana.rolls("check", 5)
    spend = game.ana.succeed()
    game.ana.gets(1)
    blocked_by(game, award, spend)
    assert game.ana.player.inspiration == 1


def test_an_effect_changed_again_names_the_later_change(game):
    first = game.dm.flashback(npc="pip", name="Pip", reaction="hostile", to="indifferent", toward="cy")
    blocked_by(game, first, game.cy.flashback(npc="pip", to="friendly"))
    assert (game.table.npcs, game.pool) == ({}, (3, 2))


def test_a_die_that_a_later_spend_uses_names_that_spend(game):
    game.ana.rolls("attack", 5)
    advantage = game.ana.advantage(dice=[17])
    disadvantage = game.dm.disadvantage()
    game.ana.boost(dice=[2])
    blocked_by(game, advantage, disadvantage)
    assert (game.roll.d20s, game.roll.total) == ((5,), 7)


@pytest.mark.parametrize(
    "fill",
    [lambda game: game.ana.gets(6), lambda game: game.dm.set_character(player="ana", name="Robin", level=1)],
    ids=["an award", "a lower level"],
)
def test_a_refund_past_the_cap_names_what_filled_it(game, fill):
    game.ana.gets(2)
    game.ana.rolls("check", 5)
    spend = game.ana.inspire(dice=[9])
    obstacle = fill(game)
    game.dm.rename_player(player="ana", name="Anna")
    blocked_by(game, spend, obstacle)
    assert game.ana.player.inspiration == 2


def test_a_refund_past_the_cap_names_the_setting_that_brought_the_cap_back(game):
    game.set(level_cap=False)
    game.di.gets(2)
    game.di.rolls("check", 5)
    spend = game.di.inspire(dice=[9])
    blocked_by(game, spend, game.set(level_cap=True))


def test_when_nothing_can_be_undone_first_the_remedy_is_a_correction(game):
    seated = game.dm.seat_party(text="Flo, Wren, 3")
    game.flo.rolls("check", 5)
    with refused("conflict", "Make a correction instead."):
        game.dm.undo(entry=seated.seq)


def test_on_a_roll_resolved_since_the_price_returns_and_the_roll_stays(game):
    game.ana.rolls("check", 5)
    boost = game.ana.boost(dice=[6])
    game.ana.resolve_roll()
    game.dm.undo(entry=boost.seq)
    assert (game.pool, game.roll.total) == ((3, 2), 11)


def test_undoing_a_report_takes_back_its_declared_spends_and_keeps_the_roll(game):
    report = game.ana.rolls("check", 5, declared=["advantage"], dice=[17])
    game.dm.undo(entry=report.seq)
    assert (game.pool, game.roll.d20s) == ((3, 2), (5,))


def test_undoing_an_approval_lifts_its_burdens_and_restores_the_proposal(game):
    game.ana.alter_scene(cause="mundane", effect="lasting", burden=["bob"])
    before = game.dm.view
    approval = game.dm.approve(proposal=next(iter(game.table.proposals)))
    blocked_by(game, approval, game.bob.rolls("attack", 15, dice=[3]))
    assert game.dm.view | {"rolls": {}} == before


def test_undoing_the_first_round_brings_back_what_reverted(game):
    game.dm.alter_scene(cause="mundane", effect="random")
    before = game.dm.view
    game.dm.undo(entry=game.dm.end_round(round="Round 1", dice=[1]).seq)
    assert game.dm.view == before


def test_undoing_a_death_brings_back_the_character_and_the_inspiration(game):
    game.bob.gets(5)
    before = game.bob.player
    game.dm.undo(entry=game.dm.character_died(player="bob", by_trait=True, sheet="tytus").seq)
    assert game.bob.player == before


def test_inspiration_lost_to_a_mistyped_level_comes_back(game):
    game.ed.gets(9)
    game.dm.undo(entry=game.dm.set_character(player="ed", name="Zloy", level=1).seq)
    assert (game.ed.player.inspiration, game.ed.player.character.level) == (9, 12)


def test_undo_brings_back_no_proposal_of_a_player_who_has_left(game):
    game.ana.claim(reason="bond")
    rejection = game.dm.reject(proposal=next(iter(game.table.proposals)))
    blocked_by(game, rejection, game.dm.remove_player(player="ana"))


def test_undo_brings_back_no_npcs_regard_for_a_player_who_has_left(game):
    game.dm.flashback(npc="pip", name="Pip", reaction="hostile", to="indifferent", toward="cy")
    removal = game.dm.remove_npc(npc="pip")
    blocked_by(game, removal, game.dm.remove_player(player="cy"))


def test_a_session_ended_by_a_slip_goes_on_with_its_rolls_and_proposals(game):
    game.ana.rolls("check", 5)
    game.bob.alter_scene(cause="mundane", effect="random")
    before = game.dm.view
    game.dm.undo(entry=game.dm.end_session().seq)
    assert game.dm.view == before


def test_undoing_a_sessions_end_reopens_no_roll_that_was_locked_since(game):
    game.ana.rolls("check", 5)
    ended = game.dm.end_session()
    game.dm.lock_roll(why="Its card was deleted.")
    game.dm.undo(entry=ended.seq)
    assert not game.roll.open


def test_a_session_started_by_a_slip_gives_the_last_one_back(game):
    game.ana.plan(item="rope", npc="Meepo")
    before = game.dm.view
    ended = game.dm.end_session()
    started = game.dm.start_session(present=[], tokens=8)
    blocked_by(game, started, game.dm.plan(item="a trap", npc="Meepo"))
    game.dm.undo(entry=ended.seq)
    assert game.dm.view == before


def test_a_target_set_on_the_wrong_roll_comes_off_even_once_it_has_closed(game):
    game.ana.rolls("check", 5)
    slip = game.dm.set_target(target=15)
    game.ana.resolve_roll()
    game.dm.undo(entry=slip.seq)
    assert (game.roll.target, game.roll.success, game.ana.hears.text) == (
        None,
        None,
        f"The DM undoes entry {slip.seq}.",
    )


def test_an_award_that_lifted_an_heir_stands_while_the_heir_keeps_the_levels(game):
    award = game.dm.award(player="bob", reason="bond")
    death = game.dm.character_died(player="bob")
    later = game.dm.award(player="bob", reason="flaw")
    with refused("conflict", f"set an heir's level. Undo entry {death.seq} first"):
        game.dm.undo(entry=award.seq)
    for entry in (later, death, award):
        game.dm.undo(entry=entry.seq)
    assert (game.bob.player.inspiration, game.bob.player.character.level) == (0, 8)


def test_undoing_a_removal_says_that_a_new_link_is_needed(game):
    entry = game.dm.undo(entry=game.dm.remove_player(player="ana").seq)
    assert entry.text.endswith("Ana is back, and needs a new link.")


def test_a_spend_that_came_too_late_for_its_card_comes_off_the_locked_roll(game):
    game.ana.rolls("check", 5)
    game.ana.boost(dice=[2])
    shown = list(game.roll.spends)
    late = game.ana.boost(dice=[6])
    game.ana.lock_roll(why="Its card was deleted.")
    game.dm.lock_roll(why="Another reason.", shown=shown)
    assert (game.roll.locked, len(game.roll.unshown)) == ("Its card was deleted.", 1)
    game.dm.undo(entry=late.seq)
    assert (game.roll.total, game.roll.unshown, game.roll.open, game.pool) == (7, (), False, (2, 3))


def test_a_session_stands_while_any_spend_of_its_tokens_does(game):
    game.dm.end_session()
    started = game.dm.start_session()
    game.ana.boost(by_hand=True)
    flipped_back = game.dm.boost(by_hand=True)
    with refused("conflict", f"Undo entry {flipped_back.seq} first"):
        game.dm.undo(entry=started.seq)


def test_undoing_a_report_leaves_its_roll_locked(game):
    report = game.ana.rolls("check", 5, declared=["boost"], dice=[2], locked="It has no card.")
    game.dm.lock_roll(why="It has no card.", shown=[])
    game.dm.undo(entry=report.seq)
    assert (game.roll.total, game.roll.open, game.roll.locked) == (5, False, "It has no card.")


LUCK = {"name": "Luck", "currency": "inspiration", "price": 1, "effect": "reroll"}


def test_undo_makes_no_spend_of_two_halves_that_do_not_fit(game):
    game.dm.set_spend(**LUCK)
    repriced = game.dm.set_spend(**LUCK | {"currency": "tokens", "who": "players"})
    blocked_by(game, repriced, game.dm.set_spend(**LUCK | {"currency": "tokens", "who": "dm"}))


@pytest.mark.parametrize("names", [["LUCK"], [f"Spend {n}" for n in range(12)]], ids=["namesake", "limit"])
def test_undo_brings_back_no_spend_that_a_rules_file_could_not_hold(game, names):
    game.dm.set_spend(**LUCK, spend="old")
    removal = game.dm.remove_spend(spend="old")
    *_, last = (game.dm.set_spend(**LUCK | {"name": name}) for name in names)
    blocked_by(game, removal, last)


def test_undo_seats_nobody_past_the_limit(game):
    removal = game.dm.remove_player(player="ana")
    blocked_by(game, removal, game.dm.seat_party(text="\n".join(f"Guest {n},Wren,1" for n in range(46))))


def test_a_burden_that_came_too_late_for_its_card_goes_back_once(game):
    game.ana.alter_scene(cause="mundane", effect="lasting", burden=["bob"])
    game.dm.approve(proposal=next(iter(game.table.proposals)))
    report = game.bob.rolls("attack", 15, lucky=True, dice=[1, 3])
    game.bob.lock_roll(why="Its damage is rolled.", shown=["burden"])
    assert (game.roll.total, game.bob.player.burdens) == (3, 0)
    assert "waits for the next roll" in game.bob.lock_roll(why="Too late.", shown=[]).text
    assert (game.roll.d20s, game.roll.rerolled, game.roll.disadvantage) == ((15,), (), False)
    for again in (lambda: game.bob.lock_roll(why="Again.", shown=[]), lambda: game.dm.undo(entry=report.seq)):
        with refused("no_effect"):
            again()
    assert game.bob.player.burdens == 1
