"""A session deals a token a player present: half, rounded up, to the players and the rest to the DM."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from .. import limits
from ..command import Command
from ..phrases import count
from ..refusal import Refusal
from ..table import Pool, ProposedAlteration, Session
from ..turn import Turn
from ..words import Count, Id
from .corrections import AdjustPool


class StartSession(Command, tag="start_session"):
    undoable = False

    present: Annotated[tuple[Id, ...], Meta(max_length=limits.PLAYERS)] | None = None
    tokens: Count | None = None

    def play(self, turn: Turn) -> str:
        table = turn.table
        if table.session.open:
            raise Refusal("no_effect", "A session is open already. End it before dealing again.")
        present = {
            key: turn.find_player(key) for key in (table.players if self.present is None else self.present)
        }
        tokens = len(present) if self.tokens is None else self.tokens
        pool = _deal(tokens if table.settings.pool else 0)
        _lapse(turn)
        turn.change(
            session=Session(table.session.number + 1, open=True),
            pool=pool,
            players={
                key: replace(player, present=key in present)
                for key, player in table.players.items()
                if player.present != (key in present)
            },
        )
        text = f"Session {turn.table.session.number} begins with {count(len(present), 'player')}."
        if table.settings.pool:
            text += f" The players hold {count(pool.players, 'token')} and the DM {pool.dm}."
        return text


class EndSession(Command, tag="end_session"):
    undoable = False

    def play(self, turn: Turn) -> str:
        turn.check_session()
        lapsed = _lapse(turn)
        turn.change(
            session=Session(turn.table.session.number, open=False),
            rolls={key: replace(roll, open=False) for key, roll in turn.table.rolls.items() if roll.open},
        )
        unapproved = (
            f", and {count(lapsed, 'proposal')} {'lapses' if lapsed == 1 else 'lapse'}" if lapsed else ""
        )
        return f"Session {turn.table.session.number} ends{unapproved}."


class SetPresent(Command, tag="set_present"):
    player: Id
    present: bool
    deal: bool = False

    def play(self, turn: Turn) -> str:
        turn.check_session()
        player = turn.find_player(self.player)
        if player.present == self.present:
            state = "present" if self.present else "away"
            raise Refusal(
                "no_effect", f"{player.name} is {state} already. To change the tokens, adjust the pool."
            )
        if self.deal and not self.present:
            raise Refusal("invalid", "Only an arrival is dealt a token. To take one away, adjust the pool.")
        turn.change(players={self.player: replace(player, present=self.present)})
        turn.player = self.player
        if not self.deal:
            return f"{player.name} {'arrives' if self.present else 'steps away'}."
        # The token goes where it would have gone, had they been there for the deal.
        dealt = turn.table.pool.players + turn.table.pool.dm
        to_players = _deal(dealt + 1).players - _deal(dealt).players
        AdjustPool(players=to_players, dm=1 - to_players).play(turn)
        return f"{player.name} arrives, and a token is dealt to the {'players' if to_players else 'DM'}."


def _deal(tokens: int) -> Pool:
    return Pool(players=tokens - tokens // 2, dm=tokens // 2)


def _lapse(turn: Turn) -> int:
    """Proposed alterations belong to their session. Claims wait."""
    lapsed = [key for key, held in turn.table.proposals.items() if isinstance(held, ProposedAlteration)]
    turn.change(proposals=dict.fromkeys(lapsed))
    return len(lapsed)
