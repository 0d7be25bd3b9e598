"""What a simulated side can buy, and the rules' own price for each."""

from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from tokenflip_rules import Currency, Pool, Refusal, Table, decide, parse, quote

_TOLD = {"story": "A story."}  # Some tables require one.
_STRANGER = {"op": "flashback", "name": "A stranger", "reaction": "hostile", "npc": "stranger", **_TOLD}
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
    "Flashback, one step": _STRANGER | {"to": "indifferent"},
    "Flashback, two steps": _STRANGER | {"to": "friendly"},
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
class Price:
    cost: int
    currency: Currency


def price_list(table: Table) -> dict[str, Price]:
    """Each ware that this table's settings allow, as quoted to a player who is short of nothing."""
    seat, player = next(iter(table.players.items()))
    rich = replace(table, pool=Pool(10_000, 0), players={seat: replace(player, inspiration=10_000)})
    roll = parse({"op": "report_roll", "roll": "roll", "kind": "check", "skill": "Persuasion", "d20s": [10]})
    prices = {}
    for name, ware in (ON_A_ROLL | IN_A_SCENE).items():
        staged, _ = decide(rich, "dm" if name == "Disadvantage" else seat, roll, 0, lambda faces: 1)
        try:
            quoted = quote(staged, seat, parse(ware), 0)
        except Refusal:
            continue
        prices[name] = Price(quoted.cost, quoted.currency or "tokens")
    return prices
