"""Inspiration belongs to the player, and never exceeds their cap: the character's level, or a fixed one."""

from msgspec.structs import replace

from .ledger import Flow
from .table import Player, Table
from .turn import Turn


def capped(table: Table, player: Player, points: int) -> int:
    settings = table.settings
    return min(points, player.character.level if settings.level_cap else points, settings.cap or points)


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


def earn(turn: Turn, op: str, key: str, points: int) -> str:
    """As `gain`, but at some tables one point over the cap can be passed on."""
    player = turn.table.players[key]
    overflows = over_cap(turn.table, replace(player, inspiration=player.inspiration + points))
    if not (overflows and turn.table.settings.pass_spare):
        return gain(turn, op, key, player, points)
    gain(turn, op, key, replace(player, spare=True), points)
    return f" {player.name} can hold no more, and may pass a spare to another player."
