"""Who sits at the table."""

from msgspec.structs import replace

from .. import inspiration, limits
from ..command import Command
from ..ids import id_named, new_id
from ..ledger import Flow
from ..party_sheet import read_party
from ..phrases import count
from ..proposals import pending
from ..record import Record
from ..refusal import Refusal
from ..table import Character, Player
from ..turn import Turn
from ..values import DM, VIEWER, Count, Document, Id, Level, Name
from .death import forget_character


class NewCharacter(Record):
    name: Name
    level: Level


class SeatPlayer(Command, tag="seat_player", kw_only=True):
    undoable = False

    player: Id | None = None
    name: Name
    character: NewCharacter
    inspiration: Count = 0

    def play(self, turn: Turn) -> str:
        if self.player in (DM, VIEWER):
            raise Refusal("invalid", f"The id {self.player!r} names another seat. Choose a different one.")
        if self.player in turn.table.players:
            raise Refusal(
                "no_effect", f"{self.player!r} is seated already. Use `set_character`, or a new id."
            )
        turn.player = self.player or _id_for(turn, self.name)
        character = Character(self.character.name, self.character.level)
        return _seat(turn, self.op, turn.player, self.name, character, self.inspiration)


class SeatParty(Command, tag="seat_party"):
    text: Document

    def play(self, turn: Turn) -> str:
        lines = []
        for row, member in read_party(self.text).items():
            try:
                key, character = _id_for(turn, member.player), Character(member.character, member.level)
                lines.append(_seat(turn, self.op, key, member.player, character, member.inspiration))
            except Refusal as refusal:
                raise refusal.at(f"Row {row}") from None
        return "\n".join([f"The DM seats {count(len(lines), 'player')}.", *lines])


def _id_for(turn: Turn, name: str) -> str:
    if id_named(turn.table.players, name):
        raise Refusal("no_effect", f"{name} is seated already. To seat a namesake, add an initial.")
    return new_id(name, {DM, VIEWER, *turn.table.players, *turn.table.seated})


def _seat(turn: Turn, op: str, key: str, name: str, character: Character, points: int) -> str:
    limits.check_room(turn.table.players, limits.PLAYERS, "players", "Remove one who has left.")
    excess = inspiration.gain(turn, op, key, Player(name, character, 0, 0, present=False), points)
    holding = f", with {points} Inspiration" if points else ""
    return f"{name} joins the table as {character.name}, level {character.level}{holding}.{excess}"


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
        forget_character(turn, self.player)
        turn.change(
            players={self.player: None},
            proposals=dict.fromkeys(pending(turn.table, self.player)),
            rolls={key: None for key, roll in turn.table.rolls.items() if roll.player == self.player},
        )
        if held := player.inspiration:
            turn.flows += (Flow(self.op, self.player, inspiration=-held, lost=held),)
        turn.player = self.player
        return f"{player.name} leaves the table."
