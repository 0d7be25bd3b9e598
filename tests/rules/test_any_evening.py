"""Random evenings of every command, with everything that must always hold checked after each one.

Each evening is played at two tables at once. They differ only in their hidden targets and blind dice, so
whatever reaches a player must be the same at both.
"""

from collections import Counter
from random import Random
from typing import get_args

import msgspec
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from tests.rules.game import Game, wire
from tokenflip_rules import (
    BLANK,
    COMMANDS,
    Cause,
    Degree,
    Effect,
    Kind,
    Outcome,
    Reaction,
    Reason,
    Refusal,
    Table,
    Undo,
    Upcoming,
    decide,
    merge,
    offers,
    parse,
    quote,
    replay,
    rules_file,
    seen_entry,
    updates,
    view,
)
from tokenflip_rules.presets import PRESETS
from tokenflip_rules.values import SpendEffect

PARTY = {"ana": ("Robin", 7), "bob": ("Tytus", 4), "cy": ("Kaden", 2)}
PLAYERS = [*PARTY, "di"]
SEATS = ["dm", "viewer", *PLAYERS]
ROLL_SPENDS = ["boost", "advantage", "disadvantage", "group_flashback", "inspire", "succeed", "spend"]
SECRET = "traitor"  # Only ever in the name of an NPC who is hidden.
HOUSE_SPENDS = ["luck", "grit", "jinx"]
SWITCHES = ["level_cap", "spend_for_others", "extra_dice", "inspire_after_roll", "tokens_on_saves"]
SWITCHES += ["pass_spare", "heir_levels"]
MINTS = {"start_session", "set_present", "adjust_pool", "configure", "use_preset", "load_rules"}
OFTEN = [*["report_roll"] * 12, *ROLL_SPENDS * 6, *["undo", "alter_scene", "approve", "start_session"] * 4]
OFTEN += ["award", "give", "give", "clear_burden", "clear_burden", "plan", "claim"]
OFTEN += [*["spend"] * 8, "set_spend", "set_spend", "bear_burden", "bear_burden", "flashback"]

accepted = Counter()


def invent(op, table, random):
    """A seat and a command, likely enough to be accepted and wrong often enough to be refused."""
    pick, between = random.choice, random.randint

    def chance(share):
        return random.random() < share

    def one(records, latest=3):
        return pick(list(records)[-latest:] or ["nothing"])

    def word(kind):
        return pick(get_args(kind))

    def new_settings():
        rare = {"pool": chance(0.8), "stacking": chance(0.8), "require_story": chance(0.3)}
        rare |= {
            "boost_die": pick([4, 6, 10]),
            "cap": pick([0, 0, 3]),
            "off": random.sample(ROLL_SPENDS[:6], 1),
        }
        rare |= {"session_grant": between(0, 1), "session_reset": chance(0.2), "reasons": [{"name": "Pie"}]}
        return rare | {pick(SWITCHES): chance(0.6), "prices": {one(table.settings.prices, 99): between(0, 3)}}

    def house_spend():
        key, effect = pick(HOUSE_SPENDS), word(SpendEffect)
        return {
            "spend": key,
            "name": key.title(),
            "currency": pick(["tokens", "tokens", "inspiration"]),
            "price": between(0, 2),
            "effect": effect,
            "amount": pick(["1d4", "2d8", 2]) if effect in ("add", "subtract") else None,
            "who": pick(["both", "both", "both", "players", "players", "dm"]),
            "kinds": random.sample(get_args(Kind), pick([3, 5, 5])),
            "when": pick(["any", "any", "any", "before", "after"]),
        }

    def spend_on_roll(op):
        return {"op": op, "spend": one(table.spends)} if op == "spend" else {"op": op}

    def report():
        return {
            "roll": f"r{table.seq}",
            "kind": pick(["attack", "check", word(Kind)]),
            "d20s": [pick([1, 20, *range(1, 21)]) for _ in range(pick([0, 1, 1, 1, 2]))],
            "modifier": between(-2, 6),
            "skill": pick([None, "Persuasion", "Persuasion"]),
            "visibility": pick(["public", "public", "public", "private", "blind"]),
            "target": pick([None, between(5, 25), between(5, 25)]),
            "crit_at": pick([20, 19]),
            "minimum": pick([1, 1, 1, 10]),
            "advantage_dice": pick([2, 2, 3]),
            "declared": [spend_on_roll(pick(ROLL_SPENDS)) for _ in range(pick([0, 0, 1, 2]))],
            "maximum": pick([20] * 9 + [15]),
            "locked": "It has no card." if chance(0.03) else None,
            "rolled_at": 0 if chance(0.03) else None,
        } | {
            flag: chance(0.25)
            for flag in ("advantage", "disadvantage", "target_visible", "lucky", "companion")
        }

    def set_npc():
        hidden = pick([None, True, False])
        secret = npc in table.npcs and table.npcs[npc].hidden if hidden is None else hidden
        name = pick(["Pip", f"Pip the {SECRET}"]) if secret else "Pip"
        shown = {"name": name, "reaction": word(Reaction), "hidden": hidden}
        return {"npc": npc, "tier": 1, "forget": fellows, **shown}

    player, roll, npc = (
        pick(PLAYERS if chance(0.2) else list(PARTY)),
        one(table.rolls, 2),
        pick(["pip", "nolan"]),
    )
    character = {"name": pick(["Wren", "Ash"]), "level": between(1, 9)}
    fellows = [pick([key for key in PARTY if key != player]) for _ in range(between(0, 3))]
    fields = {
        "configure": lambda: {"settings": new_settings()},
        "seat_player": lambda: {"player": pick(PLAYERS), "name": "Flo", "character": character},
        "rename_player": lambda: {"player": player, "name": pick(["Jo", "Max"])},
        "remove_player": lambda: {"player": pick(["di", player])},
        "set_character": lambda: {"player": player, **character},
        "follow_sheet": lambda: {"player": player, "sheet": pick("xy"), **character},
        "start_session": lambda: {
            "tokens": pick([None, 5, 8]),
            "present": pick([None, None, ["ana", "bob"]]),
        },
        "end_session": dict,
        "bear_burden": dict,
        "set_spend": house_spend,
        "remove_spend": lambda: {"spend": one(table.spends)},
        "spend": lambda: {"roll": roll, "spend": one(table.spends)},
        "use_preset": lambda: {"preset": pick(list(PRESETS))},
        "load_rules": lambda: {"text": rules_file.write(table).replace("= off", "= on", 2)},
        "rename_table": lambda: {"name": pick(["Ours", "Tuesday"])},
        "seat_party": lambda: {"text": "Di, Nebbo, 2, 1"},
        "level_party": lambda: {"level": pick([None, 3])},
        "set_personality": lambda: {"flaw": pick([None, "Greed.", "Pride."])},
        "add_story": lambda: {"entry": max(1, table.seq - between(0, 3)), "story": "Told late."},
        "lock_roll": lambda: {"roll": roll, "why": "Its card was deleted."},
        "set_visibility": lambda: {"roll": roll, "visibility": pick(["public", "private"])},
        "set_present": lambda: {"player": player, "present": chance(0.6), "deal": chance(0.3)},
        "adjust_pool": lambda: {"players": between(-2, 3), "dm": between(-2, 3)},
        "adjust_inspiration": lambda: {"player": player, "points": between(-2, 5)},
        "clear_burden": lambda: {"player": one(key for key, held in table.players.items() if held.burdens)},
        "award": lambda: {"player": player, "reason": word(Reason), "degree": word(Degree)},
        "claim": lambda: {"reason": word(Reason), "degree": word(Degree)},
        "character_died": lambda: {"player": player, "by_trait": chance(0.5), "sheet": pick([None, "x"])},
        "set_npc": set_npc,
        "remove_npc": lambda: {"npc": npc},
        "approve": lambda: {"proposal": one(table.proposals), "surcharge": pick([0, 0, 1])},
        "reject": lambda: {"proposal": one(table.proposals)},
        "withdraw": lambda: {"proposal": one(table.proposals)},
        "end_round": lambda: {"round": f"Round {between(1, 5)}"},
        "end_alteration": lambda: {"alteration": one(table.alterations)},
        "undo": lambda: {"entry": max(1, table.seq - between(0, 10))},
        "set_target": lambda: {"roll": roll, "target": between(5, 25), "target_visible": chance(0.4)},
        "report_roll": report,
        "boost": lambda: {"roll": roll, "tokens": between(1, 2), "story": pick([None, "A lunge."])},
        "give": lambda: {"to": pick(PLAYERS), "points": between(1, 2)},
        "plan": lambda: {"item": "rope", "npc": "Meepo", "magic": chance(0.3)},
        "remove_item": lambda: {"item": one(table.items)},
        "flashback": lambda: {"npc": npc, "to": word(Reaction), "name": "Pip", "reaction": "indifferent"},
        "alter_scene": lambda: {"cause": word(Cause), "effect": word(Effect), "burden": fellows},
    }.get(op, lambda: {"roll": roll})()

    seat = {"dm": "dm", "player": player, "any": pick(["dm", player, player])}[COMMANDS[op].who]
    if op in ROLL_SPENDS and roll in table.rolls and chance(0.7):
        seat = table.rolls[roll].roller
        rule = table.spends.get(fields.get("spend"))
        if (rule.effect if rule else op) in ("disadvantage", "subtract"):
            seat = player if seat == "dm" else "dm"
    if op in ROLL_SPENDS and chance(0.1):
        fields |= {"roll": None, "by_hand": True}
    if op == "bear_burden":
        seat = one(key for key, held in table.players.items() if held.burdens)
    if chance(0.05):
        seat = pick(SEATS)
    if seat in PLAYERS and chance(0.15):
        seat, fields["as"] = "dm", seat
    return seat, {"op": op, **fields}


def with_other_secrets(typed, random):
    other = dict(typed)
    if typed.get("kind") == "death_save":  # Its target is never hidden.
        typed = typed | {"target_visible": True}
    if typed.get("target") and not typed["target_visible"]:
        other["target"] = random.randint(5, 25)
    if typed.get("visibility") == "blind":
        other["d20s"] = [random.randint(1, 20) for _ in typed["d20s"]]
    return other


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Refusal as refusal:
        return refusal


def frame(answer):
    return [answer.code, answer.message] if isinstance(answer, Refusal) else wire(answer)


def sent(before, outcome):
    """The entry and the patch that each seat gets: its own, or else a viewer's."""
    told = {seat: wire(update) for seat, *update in updates(before, outcome)}
    return {seat: told.get(seat, told["viewer"]) for seat in SEATS}


def price_paid(before, after, seat, outcome):
    """From the balances alone, but for stolen tokens, which leave the DM's pool and return to it."""
    if outcome.entry.op == "approve":
        stolen = sum(p.burdens for p in after.players.values()) - sum(
            p.burdens for p in before.players.values()
        )
        return before.pool.players - after.pool.players + stolen
    points = before.players[seat].inspiration - after.players[seat].inspiration if seat != "dm" else 0
    return abs(after.pool.dm - before.pool.dm) + points


def has_null(value):
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return value is None or any(map(has_null, inner))


class Evening(RuleBasedStateMachine):
    @initialize(variants=st.sampled_from([True, False]), tokens=st.integers(3, 9), luck=st.integers(0, 2**32))
    def sit_down(self, variants, tokens, luck):
        self.game, self.twin = Game(PARTY), Game(PARTY)
        for game in (self.game, self.twin):
            if variants:
                game.set(**dict.fromkeys(SWITCHES, True))
            random = Random(f"{luck} {tokens}")
            for _ in HOUSE_SPENDS:
                attempt(game.play, "dm", parse(invent("set_spend", game.table, random)[1] | {"as": None}))
            game.dm.start_session(tokens=tokens)
            game.ana.gets(6)
            game.bob.gets(3)
        self.views = {seat: wire(view(self.game.table, seat)) for seat in SEATS}
        self.loaded = BLANK
        for outcome in self.game.ledger:
            self.load(outcome)

    @rule(luck=st.integers(0, 2**32))
    def play_a_little(self, luck):
        # Hypothesis favours small numbers and repeats them, so the table's age keeps the commands varied.
        random = Random(f"{luck} {self.game.table.seq}")
        for _ in range(4):
            self.play(*invent(random.choice([*sorted(COMMANDS), *OFTEN]), self.game.table, random), random)

    @rule(seconds=st.sampled_from([1, 20, 160]), luck=st.integers(0, 2**32))
    def wait_then_play(self, seconds, luck):
        self.game.now = self.twin.now = self.game.now + seconds
        self.play_a_little(luck)

    def play(self, seat, typed, random):
        game, twin = self.game, self.twin
        command, other = parse(typed), parse(with_other_secrets(typed, random))
        roll = game.table.rolls.get(typed.get("roll"))
        if roll and self.would_tell_the_twins_apart(typed, roll):
            return
        blind = (roll.visibility if roll else typed.get("visibility")) == "blind"
        luck = random.random()
        before, snapshot = game.table, msgspec.json.encode(game.table)
        quoted = attempt(quote, before, seat, command, game.now, game.ledger)
        played = self.decide(game, seat, command, luck)
        mirrored = self.decide(twin, seat, other, luck + blind)
        assert msgspec.json.encode(before) == snapshot, "deciding, refused or not, alters no table"

        actor = typed.get("as", seat)
        if actor != "dm" and command == other:
            assert frame(quoted) == frame(attempt(quote, twin.table, seat, command, twin.now, twin.ledger))
        if self.may_turn_on_a_secret(actor, typed) and self.verdict(played) != self.verdict(mirrored):
            return
        assert self.verdict(played) == self.verdict(mirrored) or typed["op"] == "undo"
        if isinstance(played, Refusal) != isinstance(mirrored, Refusal):
            return  # Whether a target has changed again since is as secret as the target.
        if isinstance(played, Refusal):
            assert played.code == mirrored.code
            return

        accepted[command.op] += 1
        after, outcome = played
        self.check_updates(sent(before, outcome), sent(twin.table, mirrored[1]), outcome)
        game.table, twin.table = after, mirrored[0]
        game.ledger.append(outcome)
        twin.ledger.append(mirrored[1])
        self.load(outcome)
        self.check_tokens(before, after, outcome)
        self.check_flows(before, after, outcome)
        self.check_quote(quoted, actor, before, after, outcome)
        self.check_undo(before, after, outcome)
        self.check_offers(random.choice(["dm", *PARTY]))
        self.counts_keep_within_bounds()

    @staticmethod
    def decide(game, seat, command, luck):
        random = Random(luck)
        return attempt(
            decide, game.table, seat, command, game.now, lambda n: random.randint(1, n), game.ledger
        )

    @staticmethod
    def verdict(played):
        return frame(played) if isinstance(played, Refusal) else played[1].entry.flows

    @staticmethod
    def would_tell_the_twins_apart(typed, roll):
        """Revealing a blind roll shows its dice, as it should. A death save's new target is always shown."""
        if typed["op"] == "set_target":
            return roll.kind == "death_save"
        return typed["op"] == "set_visibility" and roll.visibility == "blind"

    def buys_success(self, typed):
        rule = self.game.table.spends.get(typed.get("spend"))
        return (rule.effect if rule and typed["op"] == "spend" else typed["op"]) == "succeed"

    def may_turn_on_a_secret(self, actor, typed):
        """`succeed` is refused on a hidden success, and the DM's later spends go by what the DM sees."""
        declares = any(map(self.buys_success, typed.get("declared", ()))) and typed["visibility"] != "blind"
        if actor == "dm":
            return typed["op"] in ROLL_SPENDS or declares
        return self.buys_success(typed) or declares

    def load(self, outcome):
        stored = msgspec.json.decode(msgspec.json.encode(outcome), type=Outcome)
        assert stored == outcome
        self.loaded = replay(self.loaded, stored)

    def check_tokens(self, before, after, outcome):
        entry = outcome.entry
        op = self.game.ledger[entry.undoes - 1].entry.op if entry.undoes else entry.op
        if op not in MINTS:
            assert after.pool.players + after.pool.dm == before.pool.players + before.pool.dm

    def check_flows(self, before, after, outcome):
        for key in before.players | after.players:
            was, now = (
                table.players[key].inspiration if key in table.players else 0 for table in (before, after)
            )
            assert now - was == sum(flow.inspiration for flow in outcome.entry.flows if flow.by == key)

    def check_quote(self, quoted, actor, before, after, outcome):
        op = outcome.entry.op
        if op in ("alter_scene", "flashback") and "proposals" in outcome.changes:
            assert quoted.cost == after.proposals[next(iter(outcome.changes["proposals"]))].cost
        elif op in (*ROLL_SPENDS, "plan", "flashback", "alter_scene", "give", "approve"):
            assert quoted.cost == price_paid(before, after, actor, outcome)
            assert quoted.text in (None, outcome.entry.text)

    def check_updates(self, here, there, outcome):
        for seat, (entry, patch) in here.items():
            assert seat == "dm" or (here[seat] == there[seat] and SECRET not in str(here[seat]))
            assert entry == wire(seen_entry(outcome, seat, self.game.table))
            self.views[seat] = merge(self.views[seat], patch)

    def check_undo(self, before, after, outcome):
        entry = outcome.entry
        undone = attempt(decide, after, "dm", Undo(entry=entry.seq), self.game.now, None, [outcome])
        assert entry.undoable != isinstance(undone, Refusal)
        assert entry.undoable or not entry.flows or entry.undoes
        if entry.undoable:
            # A roll that was reported stays reported, and a removed player's rolls stay gone.
            rolls = {"rolls": before.rolls} if entry.op in ("report_roll", "remove_player") else {}
            assert msgspec.structs.replace(undone[0], seq=before.seq, seated=before.seated, **rolls) == before

    def check_offers(self, seat):
        game = self.game
        for subject in (*list(game.table.rolls)[-1:], Upcoming("attack"), None):
            found = attempt(offers, game.table, seat, subject, game.now)
            if seat != "dm":
                assert frame(found) == frame(attempt(offers, self.twin.table, seat, subject, game.now))
            if not isinstance(subject, Upcoming) and not isinstance(found, Refusal):
                for offer in found if subject else found[-1:]:
                    self.check_offer(seat, offer, game.table.rolls.get(subject))

    def check_offer(self, seat, offer, roll):
        played = self.decide(self.game, seat, parse(wire(offer.command) | {"story": "Told."}), 0)
        if offer.why_not:
            assert played.message == offer.why_not
        elif roll and roll.success and self.buys_success(wire(offer.command)):
            assert (played.code, roll.target_visible) == ("no_effect", False)
        else:
            assert price_paid(self.game.table, played[0], seat, played[1]) == offer.cost
            accepted["an offer"] += 1

    def counts_keep_within_bounds(self):
        table = self.game.table
        assert min(table.pool.players, table.pool.dm) >= 0
        assert not any(roll.target_visible and roll.target is None for roll in table.rolls.values())
        for player in table.players.values():
            assert min(player.inspiration, player.burdens) >= 0
            assert player.inspiration <= player.character.level or not table.settings.level_cap
            assert player.inspiration <= table.settings.cap or not table.settings.cap

    @invariant()
    def the_ledger_and_a_snapshot_each_rebuild_the_table(self):
        assert self.loaded == self.game.table
        assert msgspec.json.decode(msgspec.json.encode(self.game.table), type=Table) == self.game.table

    @invariant()
    def its_rules_file_holds_its_rules(self):
        table = self.game.table
        rules = rules_file.parse(rules_file.write(table))
        assert (rules.settings, rules.spends) == (table.settings, table.spends)

    @invariant()
    def each_seats_patches_rebuild_its_view(self):
        for seat in SEATS:
            assert self.views[seat] == wire(view(self.game.table, seat))
        assert not has_null(self.views["dm"])
        assert not has_null(self.views["ana"])


def test_any_evening():
    accepted.clear()
    run_state_machine_as_test(
        seed(5)(Evening),
        settings=settings(
            max_examples=130,
            stateful_step_count=40,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
    assert {op: accepted[op] for op in (*COMMANDS, "an offer") if accepted[op] < 5} == {}
