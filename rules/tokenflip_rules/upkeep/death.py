"""When a character dies, the player's Inspiration becomes the heir's levels."""

from msgspec.structs import replace

from .. import inspiration
from ..command import Command
from ..ledger import Flow
from ..prices import Price
from ..proposals import pending
from ..reactions import forgetting
from ..refusal import Refusal
from ..table import Character, ProposedAward
from ..turn import Turn
from ..values import Id, Name

DYING_OF_IT = Price("died", 3, "Award: died true to character")
FALLEN_REMEMBERED = 20


class CharacterDied(Command, tag="character_died"):
    player: Id
    heir: Name | None = None
    by_trait: bool = False
    sheet: Id | None = None

    def play(self, turn: Turn) -> str:
        player = turn.find_player(self.player)
        dead = player.character
        if self.sheet in player.fallen:
            raise Refusal("no_effect", "That character has died already. Name the living one's sheet.")
        if any(isinstance(claim, ProposedAward) for claim in pending(turn.table, self.player).values()):
            raise Refusal("conflict", f"{player.name} has a claim pending. Approve or reject it first.")

        text = f"{dead.name} dies."
        settings = turn.table.settings
        if self.by_trait and settings.stacking:
            points = DYING_OF_IT.at(turn.table)
            excess = inspiration.gain(turn, "award", self.player, player, points)
            text = f"{dead.name} dies true to character, which earns {points} Inspiration.{excess}"

        level, held, legacy = dead.level, turn.table.players[self.player].inspiration, ""
        if settings.stacking and settings.heir_levels:
            turn.flows += (Flow(self.op, self.player, inspiration=-held, lost=held),)
            legacy = f", lifted by {player.name}'s {held} Inspiration" if held else ""
            level, held = min(1 + held, dead.level), 0

        heir = Character(self.heir or "An heir", level, heir=True)
        sheet = self.sheet or dead.sheet
        fallen = (*player.fallen, sheet)[-FALLEN_REMEMBERED:] if sheet else player.fallen
        turn.change(players={self.player: replace(player, character=heir, inspiration=held, fallen=fallen)})
        forget_character(turn, self.player)
        turn.player = self.player
        return f"{text} {heir.name} rises at level {heir.level}{legacy}."


def forget_character(turn: Turn, player: str) -> None:
    """Neither a personality nor what NPCs felt passes to whoever comes next."""
    known = {key: npc for key, npc in turn.table.npcs.items() if player in npc.toward}
    turn.change(npcs={key: forgetting(npc, (player,)) for key, npc in known.items()})
    if player in turn.table.personalities:
        turn.change(personalities={player: None})
