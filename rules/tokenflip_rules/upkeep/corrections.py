"""The DM's corrections, and tidying up."""

from .. import inspiration, limits
from ..command import Command
from ..refusal import Refusal
from ..table import Pool
from ..turn import Turn, find
from ..values import DM, Difference, Id


class AdjustPool(Command, tag="adjust_pool"):
    players: Difference = 0
    dm: Difference = 0

    def play(self, turn: Turn) -> str:
        turn.check_plays("tokens")
        was = turn.table.pool
        pool = Pool(was.players + self.players, was.dm + self.dm)
        if pool == was:
            raise Refusal(
                "no_effect", "That changes nothing. Give the players or the DM a difference, such as -1."
            )
        if min(pool.players, pool.dm) < 0:
            raise Refusal(
                "not_enough", f"The players hold {was.players} and the DM {was.dm}. Take no more than that."
            )
        if pool.players + pool.dm > max(limits.TOKENS, was.players + was.dm):
            raise Refusal("invalid", f"The limit is {limits.TOKENS} tokens on the table. Add fewer.")
        turn.change(pool=pool)
        return f"The DM corrects the pool: the players hold {pool.players} and the DM {pool.dm}."


class AdjustInspiration(Command, tag="adjust_inspiration"):
    player: Id
    points: Difference

    def play(self, turn: Turn) -> str:
        turn.check_plays("inspiration")
        player = turn.find_player(self.player)
        if not self.points:
            raise Refusal("no_effect", "That changes nothing. Give the points as a difference, such as -1.")
        if player.inspiration + self.points < 0:
            raise Refusal(
                "not_enough", f"{player.name} holds {player.inspiration} Inspiration. Take no more than that."
            )
        excess = inspiration.gain(turn, self.op, self.player, player, self.points)
        turn.player = self.player
        return f"The DM corrects {player.name}'s Inspiration by {self.points:+}.{excess}"


class RemoveItem(Command, tag="remove_item"):
    who = "any"

    item: Id

    def play(self, turn: Turn) -> str:
        item = find(turn.table.items, self.item, "item")
        if turn.seat not in (DM, item.player):
            raise Refusal("forbidden", "That item is not yours. Ask the DM to remove it.")
        turn.change(items={self.item: None})
        return f"{turn.name()} crosses off {item.name}."
