"""What is played at every table: an endless fight, in which no command is ever refused."""

from collections.abc import Iterator, Sequence
from itertools import count, cycle
from random import Random
from secrets import token_hex
from typing import Any

Command = dict[str, Any]
Move = tuple[str, Command]  # A seat, and what it sends.

DM = "dm"
PLAYERS = ("ana", "bram", "cleo", "dara", "emil")
SEATS = (DM, *PLAYERS)
TURN_ORDER = [seat for player in PLAYERS for seat in (player, DM)]

TOKENS = 100
RESERVE = 30  # Left unspent by each side, so that spends in flight can land in any order.
SKILLS = ("Athletics", "Stealth", "Perception", "Persuasion", "Arcana")
WEAPONS = ("Longsword", "Shortbow", "Fire Bolt", "Goblin 3: Scimitar")
STORIES = ("She remembers her old drill sergeant.", "The lantern swings at just the right moment.")

OPENING: list[Command] = [
    *(
        {
            "op": "seat_player",
            "player": player,
            "name": player.title(),
            "character": {"name": f"{player.title()} the Bold", "level": 8},
        }
        for player in PLAYERS
    ),
    {"op": "start_session", "tokens": TOKENS},
]


def new_npc(number: int) -> Command:
    return {
        "op": "set_npc",
        "npc": f"npc-{number}",
        "name": f"Guard {number}",
        "tier": 1,
        "reaction": "hostile",
    }


def new_roll(player: str) -> Command:
    """The DM's report of a player's check, which any spend can still help."""
    return {"op": "report_roll", "roll": token_hex(8), "kind": "check", "d20s": [7], "as": player}


# Gives back the token of a player's spend, so that the pool never runs dry.
REFUND: Command = {"op": "adjust_pool", "players": 1, "dm": -1}


class Fight:
    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._players_tokens = TOKENS // 2

    def moves(self, rollers: Sequence[str] = TURN_ORDER) -> Iterator[Move]:
        """Each turn is a roll, a spend on it, and its resolution. Tables open at different points of one."""
        for _ in range(self._random.randrange(3)):
            yield DM, {"op": "award", "player": self._random.choice(PLAYERS), "reason": "table"}
        for number, roller in zip(count(), cycle(rollers)):
            report = self._report(f"{self._random.getrandbits(48):012x}{number:04}")
            yield roller, report
            yield from self._spend(roller, report)
            yield roller, {"op": "resolve_roll", "roll": report["roll"]}

    def _report(self, roll: str) -> Command:
        random = self._random
        d20, modifier = random.randint(2, 15), random.randint(0, 7)
        report: Command = {"op": "report_roll", "roll": roll, "d20s": [d20], "modifier": modifier}
        if random.random() < 0.6:
            report |= {"kind": "attack", "label": random.choice(WEAPONS)}
        else:
            report |= {"kind": "check", "skill": random.choice(SKILLS)}
        if random.random() < 0.75:
            # A near miss, as a spend on a roll that is seen to succeed is refused.
            report["target"] = d20 + modifier + random.randint(1, 4)
            if random.random() < 1 / 3:
                report["target_visible"] = True
        return report

    def _spend(self, roller: str, report: Command) -> Iterator[Move]:
        random = self._random
        op = random.choice(("boost", "boost", "advantage", "disadvantage"))
        spender = roller
        if op == "disadvantage" and roller != DM and "target" not in report:
            spender = DM
        elif op == "disadvantage" and roller == DM and "target_visible" not in report:
            spender = random.choice(PLAYERS)
        elif op == "disadvantage":
            op = "advantage"
        spend: Command = {"op": op, "roll": report["roll"]}
        if op == "boost":
            spend["tokens"] = random.randint(1, 3 if spender == DM else 2)
        if random.random() < 0.25:
            spend["story"] = random.choice(STORIES)
        after = self._players_tokens + spend.get("tokens", 1) * (1 if spender == DM else -1)
        if RESERVE <= after <= TOKENS - RESERVE:
            self._players_tokens = after
            yield spender, spend
