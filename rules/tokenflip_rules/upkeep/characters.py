"""Whom each player plays."""

from msgspec.structs import replace

from .. import inspiration
from ..command import Command
from ..refusal import Refusal
from ..table import Character, Personality
from ..turn import Turn
from ..values import HIGHEST_LEVEL, Id, Level, Name, Story


class SetCharacter(Command, tag="set_character"):
    player: Id
    name: Name
    level: Level

    def play(self, turn: Turn) -> str:
        was = turn.find_player(self.player).character
        turn.player = self.player
        return _take_up(turn, self.op, self.player, _at_level(replace(was, name=self.name), self.level))


class LevelParty(Command, tag="level_party"):
    level: Level | None = None

    def play(self, turn: Turn) -> str:
        told = []
        for key, player in turn.table.players.items():
            was = player.character
            level = self.level or min(was.level + 1, HIGHEST_LEVEL)
            if level != was.level:
                told.append(_take_up(turn, self.op, key, _at_level(was, level)))
        if not told:
            raise Refusal("no_effect", "That changes nobody's level. Choose another.")
        return "\n".join(told)


class SetPersonality(Command, tag="set_personality"):
    who = "player"

    trait: Story | None = None
    ideal: Story | None = None
    bond: Story | None = None
    flaw: Story | None = None

    def play(self, turn: Turn) -> str:
        noted = Personality(self.trait, self.ideal, self.bond, self.flaw)
        if noted == turn.table.personalities.get(turn.seat, Personality()):
            raise Refusal("no_effect", "That is what is noted already. Change something first.")
        turn.change(personalities={turn.seat: None if noted == Personality() else noted})
        return f"{turn.name()} notes what {turn.table.players[turn.seat].character.name} is like."


class FollowSheet(Command, tag="follow_sheet"):
    """`set_character` for a program that watches a sheet: it does only what is safe to do unasked."""

    player: Id
    sheet: Id
    name: Name
    level: Level

    def play(self, turn: Turn) -> str:
        player = turn.find_player(self.player)
        was = player.character
        if self.sheet in player.fallen:
            raise Refusal("no_effect", "That sheet's character has died. Give the player their heir's sheet.")
        growing = was.heir and self.level < was.level
        character = Character(self.name, was.level if growing else self.level, self.sheet, heir=growing)
        if character == was:
            raise Refusal("no_effect", "The table matches that sheet already. Nothing needs doing.")
        if inspiration.over_cap(turn.table, replace(player, character=character)):
            raise Refusal(
                "no_effect", f"That level would cost {player.name} Inspiration. Confirm with `set_character`."
            )
        turn.player = self.player
        return _take_up(turn, self.op, self.player, character)


def _at_level(character: Character, level: int) -> Character:
    # Naming an heir keeps their level safe from a sheet that is still being built.
    return replace(character, level=level, heir=character.heir and level == character.level)


def _take_up(turn: Turn, op: str, key: str, character: Character) -> str:
    player = replace(turn.table.players[key], character=character)
    excess = inspiration.gain(turn, op, key, player)
    return f"{player.name} now plays {character.name}, level {character.level}.{excess}"
