"""A burden gives disadvantage to the character's next attack or saving throw that lacks it, then ends."""

from msgspec.structs import replace

from . import d20
from .refusal import Refusal
from .table import Roll, Table
from .turn import Turn


def burdened(table: Table, roll: Roll, *, counted: bool = False) -> Roll | None:
    """The roll under a burden, if one falls on it. `counted`: its disadvantage is that burden already."""
    if roll.player is None or not table.players[roll.player].burdens or roll.companion:
        return None
    if roll.kind in ("check", "initiative") or (roll.disadvantage and not counted):
        return None
    return replace(roll, disadvantage=True, burdened=True)


def shed_burden(turn: Turn, key: str) -> None:
    player = turn.find_player(key)
    if not player.burdens:
        raise Refusal("no_effect", f"{player.name} carries no burden. Choose a player who does.")
    turn.change(players={key: replace(player, burdens=player.burdens - 1)})


def take_back_burden(turn: Turn, roll: Roll) -> Roll:
    """The roll as it first fell. Its player carries the burden again."""
    player = turn.table.players[roll.roller]
    turn.change(players={roll.roller: replace(player, burdens=player.burdens + 1)})
    roll = replace(roll, disadvantage=False, burdened=False)
    fell = d20.wanted_d20s(roll)
    rerolled = tuple(place for place in roll.rerolled if place < fell)
    return d20.settle(replace(roll, d20s=roll.d20s[:fell], rerolled=rerolled))
