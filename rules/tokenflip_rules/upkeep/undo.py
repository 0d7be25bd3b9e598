"""Undo reverses one entry of this session, by a new entry. It works from stored records, not from rules.

Counts are reversed as differences, so later spends stand. Any other value goes back only if it is still
what the entry left, as are those that go with it.
"""

from collections.abc import Callable, Sequence
from itertools import chain
from operator import gt, lt, ne
from typing import Any

from msgspec import convert, to_builtins
from msgspec.structs import replace

from .. import d20, inspiration, limits
from ..command import Command
from ..ids import folded
from ..ledger import Entry, Flow, Outcome
from ..patches import Json
from ..refusal import Refusal
from ..settings import HouseSpend
from ..table import BLANK, Changes, Roll, Table, excerpt
from ..turn import Turn
from ..values import Seq

Path = tuple[str, ...]
ROSE, FELL, MOVED = gt, lt, ne

COUNTS = {("pool", "players"), ("pool", "dm"), ("players", "inspiration"), ("players", "burdens")}
DERIVED = {("rolls", name) for name in ("kept", "total", "critical", "fumble", "success")}
# Half of an old one with half of a new one could make nonsense, or show what was hidden.
TOGETHER = {
    "rolls": ("target", "target_visible"),
    "npcs": ("name", "tier", "reaction", "bond", "hidden"),
    "spends": HouseSpend.__struct_fields__,
}
CHANGED_AGAIN = "What that entry did has been changed again since."


class Blocked(Exception):
    """Each of `causes` is a value, and the way that a later entry may have moved it to bring this about."""

    def __init__(self, why: str, *causes: tuple[Path, Callable[[Any, Any], bool]]) -> None:
        self.why, self.causes = why, causes


class Undo(Command, tag="undo"):
    undoable = False
    reads_ledger = True

    entry: Seq

    def needs(self, seq: int) -> range:
        return range(self.entry, seq + 1) if seq - self.entry < limits.UNDO_REACH else range(0)

    def play(self, turn: Turn) -> str:
        since = [outcome for outcome in turn.ledger if outcome.entry.seq >= self.entry]
        if not since or since[0].entry.seq != self.entry:
            raise Refusal(
                "not_found",
                f"There is no entry {self.entry} within reach. Choose one of the latest {limits.UNDO_REACH}.",
            )
        target, *later = since
        if target.before is None:
            raise Refusal(
                "invalid",
                "That entry cannot be undone. Choose a spend, award, approval, death or correction.",
            )
        if target.entry.session < turn.table.session.number:
            raise Refusal("conflict", "That entry belongs to an earlier session. Make a correction instead.")
        if any(_took_back(outcome, target.entry) for outcome in later):
            raise Refusal("no_effect", f"Entry {self.entry} has been undone already. Choose another.")

        _check_same_people(turn.table, target)
        _check_nothing_built_on(target, later)
        seated = turn.table.players
        try:
            turn.change(**_reversal(turn, target.before, target.changes))
            _check_sound(turn.table)
        except Blocked as blocked:
            raise Refusal("conflict", f"{blocked.why} {_remedy(blocked, later)}") from None

        turn.undoes, turn.player = self.entry, target.entry.player
        turn.flows = tuple(
            Flow(f.op, f.by, -f.tokens, -f.inspiration, -f.lost, f.name) for f in target.entry.flows
        )
        if target.cover:
            turn.secret, turn.privy = True, target.privy
            turn.cover = f"The DM undoes entry {self.entry}."
        back = [player.name for key, player in turn.table.players.items() if key not in seated]
        return f"The DM undoes entry {self.entry}: {target.entry.text}" + "".join(
            f" {name} is back, and needs a new link." for name in back
        )


def _took_back(later: Outcome, entry: Entry) -> bool:
    """Of all that lock a roll, only one that gives its burden back changes a player."""
    gave_burden_back = later.entry.op == "lock_roll" and "players" in later.changes
    return later.entry.undoes == entry.seq or (
        gave_burden_back and entry.op == "report_roll" and entry.roll == later.entry.roll
    )


def _check_same_people(table: Table, target: Outcome) -> None:
    entry = target.entry
    for key in (entry.player, target.privy, *target.changes.get("players", ())):
        if table.seated.get(key or "", 0) > entry.seq:
            raise Refusal("conflict", "Someone new has that player's seat. Make a correction instead.")


def _check_nothing_built_on(target: Outcome, later: Sequence[Outcome]) -> None:
    """A death and a new session start a count afresh, so no difference carries across them."""
    moved = {flow.by for flow in target.entry.flows if flow.inspiration}
    for outcome in _standing(later):
        if any(flow.op == "character_died" and flow.by in moved for flow in outcome.entry.flows):
            raise Refusal("conflict", f"That Inspiration set an heir's level. {_undo_first(outcome)}")
        if target.entry.op == "start_session" and "pool" in outcome.changes:
            raise Refusal("conflict", f"That session's tokens have moved since. {_undo_first(outcome)}")


def _reversal(turn: Turn, before: Changes, after: Changes) -> Changes:
    rolls = turn.table.rolls
    old, new = before.get("rolls", {}), after.get("rolls", {})
    keys = [
        key
        for key, roll in new.items()
        if roll and key in rolls and _goes_back(old[key], roll, rolls[key], turn.now)
    ]
    before = before | {"rolls": {key: old[key] for key in keys}}
    after = after | {"rolls": {key: new[key] for key in keys}}

    was, became, now = to_builtins((before, after, excerpt(turn.table, after)))
    changes = convert(_reverse(was, became, now, ()), Changes)
    for key, roll in changes["rolls"].items():
        assert roll is not None
        if d20.missing_d20s(roll):
            flags = ((("rolls", key, flag), MOVED) for flag in ("advantage", "disadvantage"))
            raise Blocked("A later spend uses the die that this one rolled.", *flags)
        unshown = tuple(spend for spend in roll.unshown if spend in roll.spends)
        locked = rolls[key].locked
        changes["rolls"][key] = d20.settle(
            replace(roll, open=roll.open and not locked, locked=locked, unshown=unshown)
        )
    return changes


def _goes_back(was: Roll | None, became: Roll, roll: Roll, now: float) -> bool:
    """The dice of a roll that has closed since stay as they ended, but for those that never counted."""
    assert was is not None
    bought = became.spends.keys() - was.spends.keys()
    threw = bought or became.burdened != was.burdened
    return roll.open_at(now) or not threw or not bought.isdisjoint(roll.unshown)


def _reverse(was: Any, became: Any, now: Any, path: Path) -> Any:
    field = path[:1] + path[-1:]
    if was == became or (len(path) == 3 and field in DERIVED):
        return now
    if field in COUNTS and type(was) is type(became) is type(now) is int:
        if now + was - became < 0:
            raise Blocked("Undoing that would leave a count below zero.", (path, FELL))
        return now + was - became
    if type(was) is type(became) is type(now) is dict:
        if len(path) > 1:
            _check_together(was, became, now, path)
        values = {
            key: _reverse(was.get(key), became.get(key), now.get(key), (*path, key))
            for key in now | was | became
        }
        if len(path) == 1 and type(getattr(BLANK, path[0])) is dict:
            return values  # Here None removes a record. Inside one, it is a field to leave out.
        return {key: value for key, value in values.items() if value is not None}
    if now != became:
        raise Blocked(CHANGED_AGAIN, (path, MOVED))
    return was


def _check_together(was: Json, became: Json, now: Json, path: Path) -> None:
    names = TOGETHER.get(path[0], ())
    moved = [((*path, name), MOVED) for name in names if now.get(name) != became.get(name)]
    if moved and any(was.get(name) != became.get(name) for name in names):
        raise Blocked(CHANGED_AGAIN, *moved)


def _check_sound(table: Table) -> None:
    for part, limit in (("players", limits.PLAYERS), ("spends", limits.HOUSE_SPENDS)):
        if len(getattr(table, part)) > limit:
            raise Blocked(f"Undoing that would pass the limit of {limit} {part}.", ((part,), MOVED))
    if len({folded(spend.name) for spend in table.spends.values()}) < len(table.spends):
        raise Blocked("Another spend has that name now.", (("spends",), MOVED))
    for key, player in table.players.items():
        if inspiration.over_cap(table, player):
            raise Blocked(
                f"Undoing that would put {player.name} over their cap.",
                (("players", key, "inspiration"), ROSE),
                (("players", key, "character", "level"), FELL),
                (("settings", "level_cap"), ROSE),
                (("settings", "cap"), MOVED),
            )
    named = [proposal.player for proposal in table.proposals.values()]
    named += [roll.player for roll in table.rolls.values() if roll.player]
    for key in chain(named, table.personalities, *(npc.toward for npc in table.npcs.values())):
        if key not in table.players:
            raise Blocked("That concerns a player who has left the table.", (("players", key), MOVED))


def _remedy(blocked: Blocked, later: Sequence[Outcome]) -> str:
    """Name the latest entry that got in the way, among those that can still be undone."""
    for outcome in _standing(later):
        for path, way in blocked.causes:
            was, became = _at(outcome.before, path), _at(outcome.changes, path)
            if way(became or 0, was or 0):
                return _undo_first(outcome)
    return "Make a correction instead."


def _standing(later: Sequence[Outcome]) -> list[Outcome]:
    """Those that could be undone and have not been, latest first."""
    undone = {outcome.entry.undoes for outcome in later}
    return [outcome for outcome in reversed(later) if outcome.before and outcome.entry.seq not in undone]


def _undo_first(outcome: Outcome) -> str:
    return f"Undo entry {outcome.entry.seq} first: {outcome.entry.text}"


def _at(value: Any, path: Path) -> Any:
    for step in path:
        value = value.get(step) if isinstance(value, dict) else getattr(value, step, None)
    return value
