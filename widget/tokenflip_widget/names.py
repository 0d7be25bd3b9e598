"""Between the ids that the protocol uses and the names that a DM knows. Foundry's ids are random letters."""

from collections.abc import Iterable, Mapping

from tokenflip_rules import Table
from tokenflip_rules.ids import folded

from .errors import Refused


def identify(typed: str, names: Mapping[str, list[str]]) -> str:
    """The id meant by `typed`. One that matches nothing is passed on, for the server to list the choices."""
    if str(typed) in names:
        return str(typed)
    meant = [key for key, known in names.items() if folded(str(typed)) in map(folded, (key, *known))]
    if len(meant) > 1:
        raise Refused("invalid", f"{typed!r} could be {' or '.join(map(repr, meant))}. Use one of those ids.")
    return meant[0] if meant else typed


def player_id(table: Table, typed: str) -> str:
    return identify(
        typed, {key: [player.name, player.character.name] for key, player in table.players.items()}
    )


def player_ids(table: Table, typed: Iterable[str]) -> list[str]:
    """Several players, as a list or as one text with commas."""
    if isinstance(typed, str):
        whole = player_id(table, typed)
        typed = [whole] if whole in table.players else filter(None, map(str.strip, typed.split(",")))
    return [player_id(table, one) for one in typed]
