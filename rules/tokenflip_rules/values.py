"""What a command may hold: each closed set of choices, and the range of each kind of value."""

from typing import Annotated, Final, Literal

from msgspec import Meta

# A seat is one of these two, or a player's id.
Seat = str
DM: Final = "dm"
VIEWER: Final = "viewer"

Currency = Literal["tokens", "inspiration"]
Kind = Literal["attack", "check", "save", "death_save", "initiative"]
Visibility = Literal["public", "private", "blind"]
Reaction = Literal["intense_negative", "hostile", "indifferent", "friendly", "intense_positive"]
Cause = Literal["mundane", "unusual", "supernatural"]
Effect = Literal["random", "tenuous", "lasting"]
Reason = Literal["trait", "ideal", "bond", "flaw", "table"]
Degree = Literal["played", "detriment"]
SpendEffect = Literal[
    "add", "subtract", "reroll", "reroll_best", "advantage", "disadvantage", "succeed", "story"
]
Buyers = Literal["both", "players", "dm"]
Timing = Literal["any", "before", "after"]

# One line with no space at either end. `read` tidies what was typed until it fits.
_TRIMMED = r"\A\S([^\r\n]*\S)?\Z"
Id = Annotated[str, Meta(max_length=128, pattern=_TRIMMED)]
Name = Annotated[str, Meta(max_length=200, pattern=_TRIMMED)]
Sentence = Annotated[str, Meta(max_length=500, pattern=_TRIMMED)]
Story = Annotated[str, Meta(max_length=4000, pattern=r"\A\S([^\r]*\S)?\Z")]
Document = Annotated[str, Meta(max_length=30_000)]  # A pasted sheet or a file, as it came.

Seq = Annotated[int, Meta(ge=1)]
HIGHEST_LEVEL: Final = 30
Level = Annotated[int, Meta(ge=1, le=HIGHEST_LEVEL)]
Tier = Annotated[int, Meta(ge=1, le=4)]
Challenge = Annotated[float, Meta(ge=0, le=100)]
D20 = Annotated[int, Meta(ge=1, le=20)]
Target = Annotated[int, Meta(ge=-100, le=200)]
Count = Annotated[int, Meta(ge=0, le=100)]
Held = Annotated[int, Meta(ge=0)]
Difference = Annotated[int, Meta(ge=-100, le=100)]
