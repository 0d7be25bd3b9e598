"""Who sits at the table, and whom they play."""

from msgspec.structs import replace

from .. import inspiration, limits, reactions
from ..command import Command
from ..proposals import pending
from ..refusal import Refusal
from ..table import Character, Player, Record
from ..turn import Turn
from ..words import DM, VIEWER, Id, Level, Name


class NewCharacter(Record):
    name: Name
    level: Level


class SeatPlayer(Command, tag="seat_player"):
    undoable = False

    player: Id
    name: Name
    character: NewCharacter

    def play(self, turn: Turn) -> str:
        if self.player in (DM, VIEWER):
            raise Refusal("invalid", f"The id {self.player!r} names another seat. Choose a different one.")
        if self.player in turn.table.players:
            raise Refusal(
                "no_effect", f"{self.player!r} is seated already. Use `set_character`, or a new id."
            )
        limits.check_room(turn.table.players, limits.PLAYERS, "players", "Remove one who has left.")
        character = Character(self.character.name, self.character.level)
        player = Player(self.name, character, inspiration=0, burdens=0, present=False)
        turn.change(players={self.player: player})
        turn.player = self.player
        return f"{self.name} joins the table as {character.name}, level {character.level}."


class RenamePlayer(Command, tag="rename_player"):
    player: Id
    name: Name

    def play(self, turn: Turn) -> str:
        player = turn.find_player(self.player)
        turn.change(players={self.player: replace(player, name=self.name)})
        turn.player = self.player
        return f"{player.name} now goes by {self.name}."


class RemovePlayer(Command, tag="remove_player"):
    player: Id

    def play(self, turn: Turn) -> str:
        player = turn.find_player(self.player)
        reactions.forget(turn, self.player)
        turn.change(
            players={self.player: None},
            proposals=dict.fromkeys(pending(turn.table, self.player)),
            rolls={key: None for key, roll in turn.table.rolls.items() if roll.player == self.player},
        )
        turn.player = self.player
        return f"{player.name} leaves the table."


class SetCharacter(Command, tag="set_character"):
    player: Id
    name: Name
    level: Level

    def play(self, turn: Turn) -> str:
        was = turn.find_player(self.player).character
        # Naming an heir keeps their level safe from a sheet that is still being built.
        character = replace(was, name=self.name, level=self.level, heir=was.heir and self.level == was.level)
        return _take_up(turn, self.op, self.player, character)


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
        return _take_up(turn, self.op, self.player, character)


def _take_up(turn: Turn, op: str, key: str, character: Character) -> str:
    player = replace(turn.table.players[key], character=character)
    excess = inspiration.gain(turn, op, key, player)
    turn.player = key
    return f"{player.name} now plays {character.name}, level {character.level}.{excess}"
