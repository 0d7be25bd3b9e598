"""What a simulated side can buy, and the rules' own price for each."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Self

from msgspec.structs import replace

from tokenflip_rules import DM, Command, Currency, Npc, Pool, Quote, Refusal, Table, decide, parse, quote
from tokenflip_rules.tiers import tier_of

_TOLD = {"story": "A story."}  # Some tables require one.
_FLASHBACK = {"op": "flashback", "npc": "rival", **_TOLD}
_PLAN = {"op": "plan", "item": "A rope", "npc": "A chandler", **_TOLD}

ON_A_ROLL: dict[str, dict[str, Any]] = {
    "Boost": {"op": "boost", "roll": "roll", **_TOLD},
    "Advantage": {"op": "advantage", "roll": "roll", **_TOLD},
    "Disadvantage": {"op": "disadvantage", "roll": "roll", **_TOLD},
    "Group flashback": {"op": "group_flashback", "roll": "roll", **_TOLD},
    "Inspire": {"op": "inspire", "roll": "roll"},
    "Succeed": {"op": "succeed", "roll": "roll"},
}
IN_A_SCENE: dict[str, dict[str, Any]] = {
    "Good Planning": _PLAN,
    "Good Planning, magic": _PLAN | {"magic": True},
    "Flashback, one step": _FLASHBACK | {"to": "indifferent"},
    "Flashback, two steps": _FLASHBACK | {"to": "friendly"},
    "Alter, mundane and random": {"op": "alter_scene", "cause": "mundane", "effect": "random", **_TOLD},
    "Alter, unusual and tenuous": {"op": "alter_scene", "cause": "unusual", "effect": "tenuous", **_TOLD},
    "Alter, supernatural and lasting": {
        "op": "alter_scene",
        "cause": "supernatural",
        "effect": "lasting",
        **_TOLD,
    },
}


@dataclass(frozen=True)
class Cost:
    cost: int
    currency: Currency


@dataclass
class Wares:
    """`commands` has every ware by name. The lists say when each of the house's own is bought."""

    commands: dict[str, Command]
    npcs: dict[str, Npc]
    in_a_scene: list[str]
    rescuers: list[str] = field(default_factory=list)
    spoilers: list[str] = field(default_factory=list)
    declared: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, table: Table, level: int) -> Self:
        commands = {name: parse(ware) for name, ware in (ON_A_ROLL | IN_A_SCENE).items()}
        # The players know this NPC, so a flashback is paid at once, with no proposal.
        wares = cls(commands, {"rival": Npc("A rival", tier_of(level), "hostile", {})}, list(IN_A_SCENE))
        for key, spend in table.spends.items():
            name = f"{spend.name} (house)" if spend.name in commands else spend.name
            aim = {} if spend.effect == "story" else {"roll": "roll"}
            commands[name] = parse({"op": "spend", "spend": key, **aim, **_TOLD})
            if spend.effect == "story":
                wares.in_a_scene.append(name)
            elif spend.effect in ("subtract", "disadvantage"):
                wares.spoilers.append(name)
            else:
                (wares.declared if spend.when == "before" else wares.rescuers).append(name)
        return wares

    def costs(self, table: Table) -> dict[str, Cost]:
        """Each ware that this table allows, as quoted to a side that is short of nothing."""
        seat, player = next(iter(table.players.items()))
        players = {seat: replace(player, inspiration=10_000)}
        rich = replace(table, pool=Pool(10_000, 10_000), players=players, npcs=self.npcs)
        costs = {}
        for name, command in self.commands.items():
            for buyer, roller, kind in product((seat, DM), (seat, DM), ("check", "attack", "save")):
                with suppress(Refusal):
                    quoted = self._quote(rich, buyer, roller, kind, command, declared=name in self.declared)
                    costs[name] = Cost(quoted.cost, quoted.currency or "tokens")
                    break
        return costs

    @staticmethod
    def _quote(table: Table, buyer: str, roller: str, kind: str, command: Any, *, declared: bool) -> Quote:
        report: Any = parse(
            {"op": "report_roll", "roll": "roll", "kind": kind, "skill": "Persuasion", "d20s": [10]}
        )
        if declared:
            return quote(table, buyer, replace(report, declared=(replace(command, roll=None),)), 0)
        staged, _ = decide(table, roller, report, 0, lambda faces: 1)
        return quote(staged, buyer, command, 0)
