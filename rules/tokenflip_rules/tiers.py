"""The four tiers of play, which scale what a flashback costs."""

from .table import Table


def tier_of(level: float) -> int:
    """The tier of play for a level or a challenge rating."""
    return 1 + (level > 4) + (level > 10) + (level > 16)


def given_tier(tier: int | None, challenge: float | None) -> int | None:
    return tier or (None if challenge is None else tier_of(challenge))


def own_tier(table: Table, player: str | None) -> int:
    return tier_of(table.players[player].character.level) if player else 1
