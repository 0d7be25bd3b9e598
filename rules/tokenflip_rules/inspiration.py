"""Inspiration belongs to the player, and never exceeds the current character's level."""

from msgspec.structs import replace

from .ledger import Flow
from .table import Player, Table
from .turn import Turn


def capped(table: Table, player: Player, points: int) -> int:
    return min(points, player.character.level) if table.settings.level_cap else points


def over_cap(table: Table, player: Player) -> bool:
    return capped(table, player, player.inspiration) < player.inspiration


def gain(turn: Turn, op: str, key: str, player: Player, points: int = 0) -> str:
    """Store `player` with `points` more, less the excess. Returns a sentence if any was lost."""
    held = capped(turn.table, player, player.inspiration + points)
    lost = player.inspiration + points - held
    turn.change(players={key: replace(player, inspiration=held)})
    if points or lost:
        turn.flows += (Flow(op, key, inspiration=held - player.inspiration, lost=lost),)
    return f" {player.name} loses {lost} Inspiration to the cap of {held}." if lost else ""
