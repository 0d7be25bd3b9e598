"""A burden gives disadvantage to the character's next attack or saving throw that lacks it, then ends."""

from msgspec.structs import replace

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
