"""How much one table may hold. Each limit is far above real play, and keeps every command cheap."""

from collections.abc import Sized

from .refusal import Refusal

PLAYERS = 50
NPCS = 2000
ITEMS = 1000
ALTERATIONS = 200
TOKENS = 100
PROPOSALS_A_PLAYER = 20
OPEN_ROLLS_A_SEAT = 500
SPENDS_A_ROLL = 20
D20S_A_ROLL = 10
HOUSE_SPENDS = 12
DICE_A_SPEND = 10
NUMBER_A_SPEND = 100
AWARD_REASONS = 20
UNDO_REACH = 5000


def check_room(held: Sized, limit: int, things: str, remedy: str) -> None:
    if len(held) >= limit:
        raise Refusal("invalid", f"The limit is {limit} {things}. {remedy}")
