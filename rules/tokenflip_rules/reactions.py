"""The ladder of NPC reactions, and the bonds that its two Intense ends carry."""

from typing import get_args

from msgspec.structs import replace

from . import limits
from .refusal import Refusal
from .table import Npc, Regard
from .turn import Turn
from .words import Reaction

LADDER: tuple[Reaction, ...] = get_args(Reaction)

BONDS: dict[Reaction, tuple[str, ...]] = {
    "intense_negative": ("vendetta", "obsession with revenge", "spiteful fixation", "mortal enmity", "wrath"),
    "intense_positive": (
        "loyalist",
        "admirer",
        "love interest",
        "guardian",
        "devotee",
        "comrade",
        "follower",
    ),
}


def regard(reaction: Reaction, bond: str | None) -> Regard:
    if bond and reaction not in BONDS:
        raise Refusal("invalid", "Only an Intense reaction carries a bond. Leave it out, or choose one.")
    return Regard(reaction, bond)


def spoken(feeling: Regard) -> str:
    words = {"intense_negative": "intensely negative", "intense_positive": "intensely positive"}
    return words.get(feeling.reaction, feeling.reaction) + (f" ({feeling.bond})" if feeling.bond else "")


def put_npc(turn: Turn, key: str, npc: Npc) -> None:
    if key not in turn.table.npcs:
        limits.check_room(turn.table.npcs, limits.NPCS, "NPCs", "Remove one who has left the story.")
    turn.change(npcs={key: npc})


def forget(turn: Turn, player: str) -> None:
    """What NPCs felt for a character does not pass to whoever comes next."""
    known = {key: npc for key, npc in turn.table.npcs.items() if player in npc.toward}
    turn.change(npcs={key: forgetting(npc, (player,)) for key, npc in known.items()})


def forgetting(npc: Npc, players: tuple[str, ...]) -> Npc:
    return replace(npc, toward={key: felt for key, felt in npc.toward.items() if key not in players})
