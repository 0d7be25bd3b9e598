"""The ladder of NPC reactions, and the bonds that its two Intense ends carry."""

from typing import get_args

from msgspec.structs import replace

from . import limits
from .ids import id_named, new_id
from .refusal import Refusal
from .table import Npc, Regard, Table
from .turn import Turn
from .values import Reaction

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


def known_npc(table: Table, name: str) -> str | None:
    """The NPC of that name whom the players have met."""
    return id_named({key: npc for key, npc in table.npcs.items() if not npc.hidden}, name)


def new_npc_id(turn: Turn) -> str:
    # Not from the name: a second "steward" would give away that a hidden one exists.
    return new_id(f"npc {turn.seq}", turn.table.npcs)


def put_npc(turn: Turn, key: str, npc: Npc) -> None:
    """Store the NPC that this entry is about. The entry is as secret as the NPC."""
    if key not in turn.table.npcs:
        limits.check_room(turn.table.npcs, limits.NPCS, "NPCs", "Remove one who has left the story.")
    turn.change(npcs={key: npc})
    turn.secret = npc.hidden


def forgetting(npc: Npc, players: tuple[str, ...]) -> Npc:
    return replace(npc, toward={key: felt for key, felt in npc.toward.items() if key not in players})
