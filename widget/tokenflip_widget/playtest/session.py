"""One simulated evening: five scenes of eight rolls, in which every move is decided by the real rules."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from random import Random
from typing import Any

from msgspec.structs import replace

from tokenflip_rules import DM, Command, Player, Refusal, Roll, Seat, Table, decide, new_table, parse

from .habits import Habit
from .wares import IN_A_SCENE, ON_A_ROLL

SCENES, ROLLS_A_SCENE = 5, 8
THE_DMS_ROLLS = 0.4
KINDS = ("attack",) * 5 + ("check",) * 2 + ("persuasion",) + ("save",) * 2
MODIFIER, TARGETS = 5, range(10, 21)
WITHIN_A_BOOST = 4
AWARDS = ("played", "played", "detriment")  # One to some player in each scene.

WARES = {name: parse(ware) for name, ware in (ON_A_ROLL | IN_A_SCENE).items()}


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


def opening(players: int, level: int, tokens: int | None, settings: Iterable[Mapping[str, Any]]) -> Table:
    """A table whose first session has just been dealt."""
    table, hero = new_table("Playtest"), {"name": "A hero", "level": level}
    for command in chain(
        ({"op": "configure", "settings": dict(some)} for some in settings),
        (
            {"op": "seat_player", "player": f"p{n}", "name": "A player", "character": hero}
            for n in range(players)
        ),
        [{"op": "start_session", "tokens": tokens}],
    ):
        try:
            table, _ = decide(table, DM, parse(command), 0, lambda faces: 1)
        except Refusal as refusal:
            if refusal.code != "no_effect":
                raise
    return table


def play_session(
    start: Table, players: dict[str, Player], habits: tuple[Habit, Habit], fate: Random, counts: Counts
) -> Table:
    """Play from a fresh deal, with the Inspiration and burdens that `players` bring from the last session."""
    evening = _Evening(replace(start, players=players), habits, Random(fate.random()), counts)
    seats = list(players)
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
        bought = self.attempt(seat, WARES[ware])
        self.counts.bought[ware] += bought
        return bought

    def tell_story(self, seat: Seat) -> None:
        habit = self.habits[seat == DM]
        if not self.feels_like(habit.story):
            return
        ware = self.whim.choice(list(IN_A_SCENE))
        self.table = replace(self.table, npcs={})  # Each flashback is with a new stranger.
        if seat != DM and ware.startswith("Alter") and self.feels_like(habit.steal):
            fellows = [fellow for fellow in self.table.players if fellow != seat]
            burden = self.whim.choices(fellows, k=self.table.pool.dm) if fellows else []
            self.counts.bought[ware] += self.attempt(seat, parse(IN_A_SCENE[ware] | {"burden": burden}))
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
        self.attempt(roller, _report(kind, d20, target))
        if self.current.success and self.feels_like(self.habits[not is_dm].spoil):
            self.buy(rival, "Disadvantage")
        if not self.current.success and self.feels_like(self.habits[is_dm].rescue):
            self.rescue(roller, target)

        counts.rolls[is_dm] += 1
        counts.unaided_successes[is_dm] += _succeeds_unaided(kind, d20, target)
        counts.successes[is_dm] += bool(self.current.success)

    def rescue(self, seat: Seat, target: int) -> None:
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
