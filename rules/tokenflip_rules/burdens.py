"""A burden gives disadvantage to the character's next attack or saving throw that lacks it, then ends."""

from msgspec.structs import replace

from .table import Roll
from .turn import Turn


def take_burden(turn: Turn, roll: Roll) -> Roll | None:
    """The roll under a burden, if one falls on it."""
    if roll.player is None:
        return None
    player = turn.table.players[roll.player]
    if not player.burdens or roll.companion or roll.disadvantage or roll.kind in ("check", "initiative"):
        return None
    turn.change(players={roll.player: replace(player, burdens=player.burdens - 1)})
    return replace(roll, disadvantage=True, burdened=True)
