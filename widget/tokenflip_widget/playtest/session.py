"""One simulated evening: five scenes of eight rolls, in which every move is decided by the real rules."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import Any

from msgspec.structs import replace

from tokenflip_rules import DM, Command, Refusal, Roll, Seat, Table, decide, new_table, parse

from .habits import Habit
from .wares import Wares

SCENES, ROLLS_A_SCENE = 5, 8
THE_DMS_ROLLS = 0.4
KINDS = ("attack",) * 5 + ("check",) * 2 + ("persuasion",) + ("save",) * 2
MODIFIER, TARGETS = 5, range(10, 21)
WITHIN_A_BOOST = 4
LONG_ODDS = 16  # A target that a roll is likelier to miss than not.
AWARDS = ("played", "played", "detriment")  # One to some player in each scene.


@dataclass
class Counts:
    """All that is measured. The first three count, before each roll, how often so much was held."""

    players_pool: Counter[int] = field(default_factory=Counter)
    dm_pool: Counter[int] = field(default_factory=Counter)
    inspiration: Counter[int] = field(default_factory=Counter)
    # These three are by side: True is the DM's.
    rolls: Counter[bool] = field(default_factory=Counter)
    unaided_successes: Counter[bool] = field(default_factory=Counter)
    successes: Counter[bool] = field(default_factory=Counter)
    bought: Counter[str] = field(default_factory=Counter)
    tokens: int = 0
    lost: int = 0


def play_session(
    dealt: Table, wares: Wares, habits: tuple[Habit, Habit], fate: Random, counts: Counts
) -> Table:
    evening = _Evening(dealt, wares, habits, Random(fate.random()), counts)
    seats = list(dealt.players)
    # `fate` is drawn from equally whatever is spent, so that other prices meet the same rolls.
    for _ in range(SCENES):
        evening.attempt(DM, _award(fate.choice(seats), fate.choice(AWARDS)))
        evening.tell_story(fate.choice(seats))
        evening.tell_story(DM)
        for _ in range(ROLLS_A_SCENE):
            player = fate.choice(seats)
            roller, rival = (DM, player) if fate.random() < THE_DMS_ROLLS else (player, DM)
            evening.roll(roller, rival, fate.choice(KINDS), fate.randint(1, 20), fate.choice(TARGETS))
    return evening.table


@dataclass
class _Evening:
    table: Table
    wares: Wares
    habits: tuple[Habit, Habit]  # The players', then the DM's.
    whim: Random
    counts: Counts

    def die(self, faces: int) -> int:
        return self.whim.randint(1, faces)

    def feels_like(self, chance: float) -> bool:
        return self.whim.random() < chance

    def attempt(self, seat: Seat, command: Command) -> bool:
        try:
            self.table, outcome = decide(self.table, seat, command, 0, self.die)
        except Refusal:
            return False
        for flow in outcome.entry.flows:
            self.counts.tokens += flow.tokens
            self.counts.lost += flow.lost
        return True

    def buy(self, seat: Seat, ware: str) -> bool:
        bought = self.attempt(seat, self.wares.commands[ware])
        self.counts.bought[ware] += bought
        return bought

    def tell_story(self, seat: Seat) -> None:
        habit = self.habits[seat == DM]
        if not self.feels_like(habit.story):
            return
        ware = self.whim.choice(self.wares.in_a_scene)
        self.table = replace(self.table, npcs=self.wares.npcs)  # Each flashback is with a new acquaintance.
        command: Any = self.wares.commands[ware]
        if seat != DM and command.op == "alter_scene" and self.feels_like(habit.steal):
            fellows = [fellow for fellow in self.table.players if fellow != seat]
            burden = self.whim.choices(fellows, k=self.table.pool.dm) if fellows else []
            self.counts.bought[ware] += self.attempt(seat, replace(command, burden=tuple(burden)))
        else:
            self.buy(seat, ware)
        for proposal in self.table.proposals:
            self.attempt(DM, parse({"op": "approve", "proposal": proposal}))

    def roll(self, roller: Seat, rival: Seat, kind: str, d20: int, target: int) -> None:
        counts, is_dm = self.counts, roller == DM
        counts.players_pool[self.table.pool.players] += 1
        counts.dm_pool[self.table.pool.dm] += 1
        counts.inspiration[self.table.players[rival if is_dm else roller].inspiration] += 1

        self.table = replace(self.table, rolls={})
        self.report(roller, kind, d20, target)
        if self.current.success and self.feels_like(self.habits[not is_dm].spoil):
            self.buy_one(rival, ["Disadvantage", *self.wares.spoilers])
        if not self.current.success and self.feels_like(self.habits[is_dm].rescue):
            self.rescue(roller, target)

        counts.rolls[is_dm] += 1
        counts.unaided_successes[is_dm] += _succeeds_unaided(kind, d20, target)
        counts.successes[is_dm] += bool(self.current.success)

    def report(self, seat: Seat, kind: str, d20: int, target: int) -> None:
        """What can only be declared is bought for a roll at long odds."""
        report: Any = _report(kind, d20, target)
        if self.wares.declared and target >= LONG_ODDS and self.feels_like(self.habits[seat == DM].rescue):
            ware = self.whim.choice(self.wares.declared)
            unaimed: Any = self.wares.commands[ware]
            self.attempt(seat, replace(report, declared=(replace(unaimed, roll=None),)))
            self.counts.bought[ware] += len(self.current.spends)
        else:
            self.attempt(seat, report)

    def buy_one(self, seat: Seat, wares: list[str]) -> None:
        self.whim.shuffle(wares)
        any(self.buy(seat, ware) for ware in wares)

    def rescue(self, seat: Seat, target: int) -> None:
        """The house's own spends come first half of the time, and otherwise last."""
        house_first = bool(self.wares.rescuers) and self.feels_like(0.5)
        if house_first:
            self.buy_one(seat, list(self.wares.rescuers))
        if not self.current.success:
            self.rescue_by_the_book(seat, target)
        if not self.current.success and not house_first:
            self.buy_one(seat, list(self.wares.rescuers))

    def rescue_by_the_book(self, seat: Seat, target: int) -> None:
        """Boost a near miss, else roll again; then turn to Inspiration."""
        if target - self.current.total > WITHIN_A_BOOST:
            self.buy(seat, "Advantage")
            if not self.current.success and self.current.skill:
                self.buy(seat, "Group flashback")
        while not self.current.success and target - self.current.total <= WITHIN_A_BOOST:
            if not self.buy(seat, "Boost"):
                break
        if seat != DM and not self.current.success and not self.buy(seat, "Succeed"):
            self.buy(seat, "Inspire")

    @property
    def current(self) -> Roll:
        return self.table.rolls["roll"]


@cache
def _award(player: str, degree: str) -> Command:
    return parse({"op": "award", "player": player, "reason": "trait", "degree": degree})


@cache
def _report(kind: str, d20: int, target: int) -> Command:
    what = {"kind": "check", "skill": "Persuasion"} if kind == "persuasion" else {"kind": kind}
    dice = {"d20s": [d20], "modifier": MODIFIER, "target": target, "target_visible": True}
    return parse({"op": "report_roll", "roll": "roll", **what, **dice})


@cache
def _succeeds_unaided(kind: str, d20: int, target: int) -> bool:
    table, _ = decide(new_table("Unaided"), DM, _report(kind, d20, target), 0, lambda faces: 1)
    return bool(table.rolls["roll"].success)
