import csv
import io
import tracemalloc

import mistune
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.rules.game import Game
from tokenflip_rules import DM, VIEWER, Refusal, seen_entry
from tokenflip_rules.lookback import (
    CSV_HEADER,
    Hindsight,
    Recalled,
    Recapper,
    Roster,
    Search,
    as_csv,
    for_recap,
    markdown,
    rows,
    tallies,
)


def recalled(game, see=lambda outcome: outcome.entry):
    hindsight, roster = Hindsight(), Roster()
    for outcome in game.ledger:
        hindsight.note(see(outcome))
    return [roster.name(hindsight.recall(see(outcome)), outcome) for outcome in game.ledger]


def recap(game, session=1, reader=DM, *, private=False):
    recapper = Recapper(game.table, session)
    for one in recalled(game, lambda outcome: for_recap(outcome, game.table, reader, private=private)):
        if session in (None, one.entry.session):
            recapper.add(one)
    return markdown(recapper.recap(lambda at: f"Day {at:g}"))


def sheet(game):
    text = CSV_HEADER + as_csv((row for one in recalled(game) for row in rows(one)), str)
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def found(game, *filters, seat=DM, **named):
    search = Search(*filters, **named)
    ledger = recalled(game, lambda outcome: seen_entry(outcome, seat, game.table))
    return [one.entry.seq for one in ledger if search.finds(one)]


@pytest.fixture
def evening():
    game = Game()
    game.dm.start_session(tokens=20)
    game.dm.set_npc(npc="mira", name="Mira", tier=1, reaction="hostile")
    return game


def test_a_recap_tells_a_session_under_its_headings(evening):
    evening.dm.award(player="ana", reason="bond", story="Went back.\nInto the fire.")
    evening.bob.plan(item="A rope", npc="Tam")
    evening.ana.flashback(npc="mira", to="indifferent", story="Hid her once.")
    evening.cy.rolls("check", 5)
    evening.cy.boost(dice=[3], story="A lucky gust.")
    evening.cy.boost(dice=[3])
    evening.cy.claim(reason="flaw", story="Never approved.")
    told = [outcome.entry.text for outcome in evening.ledger[-9:]]
    assert recap(evening) == (
        "# The Sunless Citadel: session 1\n\n"
        f"Day 1000. Session 1 begins with 5 players. Rolls made: 1. Tokens flipped: 4.\n\n"
        f"## NPCs turned\n\n- {told[4]}\n  > Hid her once.\n\n"
        f"## Items gained\n\n- {told[3]}\n\n"
        f"## Inspiration earned\n\n- {told[2]}\n  > Went back.\n  > Into the fire.\n\n"
        f"## Other stories told\n\n- {told[6]}\n  > A lucky gust.\n"
    )


@pytest.mark.parametrize("preset", ["stacking", "pool", "2024"])
@pytest.mark.parametrize("by_trait", [False, True])
def test_a_recap_tells_of_a_death_under_any_rules(evening, preset, by_trait):
    evening.dm.use_preset(preset=preset)
    evening.dm.character_died(player="bob", by_trait=by_trait)
    assert "## The fallen\n\n- Tytus dies" in recap(evening)


def test_a_recap_tells_nobody_what_to_roll(evening):
    evening.ana.boost(by_hand=True, story="A lunge.")
    assert "- Ana flips 1 token for Boost +1d6.\n  > A lunge." in recap(evening)


def test_an_undo_takes_a_spend_out_of_the_recap_but_never_a_roll(evening):
    evening.ana.rolls("check", 5)
    declared = evening.bob.rolls("check", 5, 6, declared=[{"op": "advantage", "story": "Slipped."}])
    evening.dm.undo(entry=declared.seq)
    assert recap(evening).endswith("Rolls made: 2. Tokens flipped: 0.\n")


@pytest.mark.parametrize(
    ("reader", "private", "told"),
    [
        (DM, False, {"Open."}),
        ("ana", False, {"Open."}),
        ("ana", True, {"Open.", "Ana's own."}),
        (VIEWER, True, {"Open."}),
        (DM, True, {"Open.", "Ana's own.", "Bob's own."}),
    ],
)
def test_a_recap_keeps_secrets(evening, reader, private, told):
    stories = {
        "Open.": (evening.ana, "public"),
        "Ana's own.": (evening.ana, "private"),
        "Bob's own.": (evening.bob, "private"),
        "Blind.": (evening.ana, "blind"),
        "Behind the screen.": (evening.dm, "private"),
    }
    for story, (seat, visibility) in stories.items():
        declared = [{"op": "advantage", "story": story}]
        seat.rolls("check", 5, 6, visibility=visibility, declared=declared)
        evening.dm.add_story(entry=evening.table.seq, story=f"Later: {story}")
    evening.dm.set_npc(npc="spy", name="The spy", tier=1, reaction="hostile", hidden=True)
    evening.dm.flashback(npc="spy", to="indifferent", story="A bribe.")
    text = recap(evening, reader=reader, private=private)
    assert {story for story in [*stories, "spy", "bribe"] if story in text} == told
    assert text.count("Later") == len(told)


def test_a_campaigns_recap_adds_up_each_seat(evening):
    evening.dm.award(player="di", reason="bond", degree="detriment")
    evening.dm.award(player="ana", reason="bond", story="Kept faith.")
    evening.bob.plan(item="A rope", npc="Tam")
    evening.dm.remove_player(player="bob")
    evening.dm.end_session()
    evening.dm.start_session()
    evening.ana.rolls("check", 5, 6, declared=["inspire"])
    text = recap(evening, None)
    assert "the campaign so far\n\n2 sessions since Day 1000. Rolls made: 1. Tokens flipped: 1." in text
    assert "- Ana flipped 0 tokens, earned 1 Inspiration and spent 1.\n" in text
    assert "- Di flipped 0 tokens, earned 2 Inspiration, spent 0 and lost 1.\n" in text
    assert "- Bob flipped 1 token.\n" in text
    assert text.count("earns") == text.count("- Session 1: Ana earns") == 1


def test_a_campaign_has_a_recap_before_its_first_session():
    game = Game()
    game.dm.award(player="ana", reason="bond", story="Wrote a backstory.")
    assert "so far\n\nRolls made: 0." in recap(game, None)
    assert "\n- Ana earns 1" in recap(game, None)


def test_a_recap_holds_no_more_for_a_longer_campaign(evening):
    award = evening.dm.award(player="ana", reason="bond")

    def peak(entries):
        tracemalloc.start()
        recapper = Recapper(evening.table, None)
        for number in range(entries):
            recapper.add(Recalled(replace(award, story=f"Story {number}. " * 20)))
        text = markdown(recapper.recap(str))
        held = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        kept = text.count("Ana earns")
        assert f"Story {entries - 1}." in text
        assert f"The ledger has {entries - kept:,} more." in text
        return held

    assert peak(5000) < 1.2 * peak(500)


def test_users_text_stays_text_in_a_recap(evening):
    story = "<img src=x> **loud** [a](b) `c`\n# title\n1. first\n- second\n==="
    evening.dm.award(player="bob", reason="bond", story=story)
    assert story.replace("<", "&lt;").replace(">", "&gt;") in mistune.html(recap(evening))


@pytest.mark.parametrize("direction", [1, -1])
def test_a_later_story_joins_its_spend_unless_it_is_undone(evening, direction):
    spend = evening.bob.plan(item="A rope", npc="Tam", story="First.")
    evening.bob.add_story(entry=spend.seq, story="Second.")
    evening.dm.undo(entry=evening.bob.add_story(entry=spend.seq, story="Wrong.").seq)
    evening.dm.add_story(entry=spend.seq, story="Third.")
    entries, hindsight = [outcome.entry for outcome in evening.ledger][::direction], Hindsight()
    for entry in entries if direction == 1 else ():
        hindsight.note(entry)
    stories = []
    for entry in entries:
        if direction == -1:
            hindsight.note(entry)
        stories.append(hindsight.recall(entry).story)
    assert list(filter(None, stories)) == ["First.\nSecond.\nThird."]


def test_an_entry_keeps_only_the_latest_of_many_stories(evening):
    spend = evening.bob.plan(item="A rope", npc="Tam")
    for number in range(12):
        evening.bob.add_story(entry=spend.seq, story=str(number))
    assert recalled(evening)[spend.seq - 1].story.split() == [str(number) for number in range(2, 12)]


def test_a_search_reads_words_as_people_type_them(evening):
    rope = evening.bob.plan(item="Éowyn's Rope", npc="さくら").seq
    told = evening.bob.add_story(entry=rope, story="Bought in the STRASSE.").seq
    for words in ("eowyn’s", "  ROPE   bob ", "さくら", "ｒｏｐｅ", "straße"):  # noqa: RUF001
        assert set(found(evening, words)) - {told} == {rope}
    assert found(evening, "rope ladder") == []


def test_a_search_is_narrowed_by_subject_player_and_session(evening):
    award = evening.dm.award(player="ana", reason="bond").seq
    praised = evening.dm.award(player="bob", reason="bond", story="Brave.").seq
    rope = evening.bob.plan(item="A rope", npc="Tam").seq
    roll = evening.ana.rolls("check", 5).seq
    boost = evening.ana.boost(dice=[2]).seq
    unseen = evening.cy.rolls("check", 5, visibility="private", label="Treachery").seq
    secret = evening.cy.boost(dice=[2]).seq
    assert found(evening, subject="story") == [praised, rope]
    assert found(evening, subject="spends", seat="ana") == [rope, boost, secret]
    assert found(evening, subject="rolls") == [roll, boost, unseen, secret]
    assert found(evening, subject="rolls", seat="ana") == [roll, boost]
    assert found(evening, player="ana", session=1) == [award, roll, boost]
    assert found(evening, "treachery", seat="ana") == []
    assert unseen not in found(evening, seat="ana")


def test_each_payment_is_its_payers_under_the_names_of_the_time(evening):
    evening.set(spend_for_others=True)
    evening.ana.gets(3)
    start = len(sheet(evening))
    evening.dm.flashback(npc="mira", to="indifferent", toward="ana")
    evening.ana.give(to="bob", points=2)
    evening.bob.rolls("check", 5)
    evening.dm.character_died(player="bob", heir="Wren")
    evening.dm.rename_player(player="bob", name="Robert")
    rope = evening.bob.plan(item="A rope", npc="Tam")
    evening.dm.remove_player(player="bob")
    evening.dm.undo(entry=evening.dm.adjust_pool(players=1).seq)
    evening.dm.seat_player(player="bob", name="Bobbie", character={"name": "Ash", "level": 1})
    columns = ("player", "character", "tokens", "inspiration")
    assert [tuple(row[column] for column in columns) for row in sheet(evening)[start:]] == [
        ("The DM", "", "1", "0"),
        ("Ana", "Robin", "0", "-2"),
        ("Bob", "Tytus", "0", "2"),
        ("Bob", "Tytus", "0", "0"),
        ("Bob", "Tytus", "0", "-2"),
        ("Bob", "Wren", "0", "0"),
        ("Robert", "Wren", "1", "0"),
        ("Robert", "Wren", "0", "0"),
        ("", "", "0", "0"),
        ("", "", "0", "0"),
        ("Bobbie", "Ash", "0", "0"),
    ]
    assert [row["option"] for row in sheet(evening) if row["seq"] == str(rope.seq)] == ["Good Planning"]


def test_a_house_spend_is_counted_under_its_own_name(evening):
    evening.dm.set_spend(spend="omen", name="Omen", currency="tokens", price=2, effect="story")
    evening.ana.spend(spend="omen", story="A raven.")
    evening.dm.remove_spend(spend="omen")
    assert sheet(evening)[-2]["option"] == "Omen"
    assert tallies(evening.table, recalled(evening))[0].tokens == {"Omen": 2}
    assert "A raven." in recap(evening)


@pytest.mark.parametrize("typed", ["=1+1", "+1", "-1", "@SUM(A1)", '=HYPERLINK("x");é\n2'])
def test_users_text_stays_text_in_a_spreadsheet(evening, typed):
    evening.dm.rename_player(player="bob", name="=Bob")
    evening.dm.award(player="bob", reason="bond", story=typed)
    evening.bob.gets(-1)
    *_, award, correction = sheet(evening)
    assert (award["story"], award["player"], award["text"][:5]) == (f"'{typed}", "'=Bob", "'=Bob")
    assert correction["inspiration"] == "-1"


MOVES = [
    lambda game, who, n: game.dm.award(player=who.seat, reason="bond", degree="detriment"),
    lambda game, who, n: game.dm.award(everyone=True),
    lambda game, who, n: who.gets(n - 2),
    lambda game, who, n: who.give(to="ana", points=n),
    lambda game, who, n: who.rolls("check", 5, 6, declared=["inspire"]),
    lambda game, who, n: who.succeed(roll=None, by_hand=True),
    lambda game, who, n: who.plan(item="A rope", npc="Tam"),
    lambda game, who, n: game.dm.flashback(npc="mira", to=["hostile", "friendly"][n % 2], toward=who.seat),
    lambda game, who, n: game.dm.set_character(player=who.seat, name="Ash", level=n),
    lambda game, who, n: game.dm.level_party(level=n),
    lambda game, who, n: game.dm.character_died(player=who.seat, by_trait=n > 2),
    lambda game, who, n: game.dm.rename_player(player=who.seat, name=f"Player {n}"),
    lambda game, who, n: game.dm.remove_player(player=who.seat),
    lambda game, who, n: game.dm.seat_player(
        player=who.seat, name="New", character={"name": "Ash", "level": 3}, inspiration=n
    ),
    lambda game, who, n: game.dm.seat_party(text=f"Ana\tRobin\t{n}\t2\nFay\tFern\t5\t{n}"),
    lambda game, who, n: game.set(cap=n - 1, level_cap=n > 2),
    lambda game, who, n: game.set(session_grant=n - 1, session_reset=n > 3),
    lambda game, who, n: game.dm.use_preset(preset=["tokenflip", "2014", "2024", "hero_points"][n - 1]),
    lambda game, who, n: game.dm.end_session(),
    lambda game, who, n: game.dm.start_session(),
    *[lambda game, who, n: game.dm.undo(entry=game.table.seq + 1 - n)] * 3,
]
MOVE = st.tuples(st.sampled_from(MOVES), st.sampled_from(["ana", "cy", "di"]), st.integers(1, 4))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(MOVE, min_size=10, max_size=40))
def test_totals_by_player_from_the_csv_equal_the_balances(moves):
    game = Game()
    game.set(spend_for_others=True)
    game.dm.start_session(tokens=20)
    game.dm.set_npc(npc="mira", name="Mira", tier=1, reaction="indifferent")
    for move, seat, number in moves:
        try:
            move(game, getattr(game, seat), number)
        except Refusal:
            continue
    lines = sheet(game)
    for tally in tallies(game.table, recalled(game)):
        own = [line for line in lines if line["seat"] == tally.seat]
        player = game.table.players.get(tally.seat)
        assert sum(int(line["inspiration"]) for line in own) == (player.inspiration if player else 0)
        assert sum(int(line["tokens"]) for line in own) == tally.tokens.total()
        assert tally.earned == tally.spent + tally.lost + tally.held
