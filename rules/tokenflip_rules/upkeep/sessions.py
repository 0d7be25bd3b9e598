"""A session deals a token a player present: half, rounded up, to the players and the rest to the DM."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from .. import inspiration, limits
from ..command import Command
from ..ledger import Flow
from ..phrases import count
from ..refusal import Refusal
from ..table import Pool, ProposedAward, Session
from ..turn import Turn
from ..values import Count, Id
from .corrections import AdjustPool


class StartSession(Command, tag="start_session"):
    present: Annotated[tuple[Id, ...], Meta(max_length=limits.PLAYERS)] | None = None
    tokens: Count | None = None

    def play(self, turn: Turn) -> str:
        table = turn.table
        if table.session.open:
            raise Refusal("no_effect", "A session is open already. End it before dealing again.")
        present = {
            key: turn.find_player(key) for key in (table.players if self.present is None else self.present)
        }
        _lapse(turn)
        turn.change(
            session=Session(table.session.number + 1, open=True),
            pool=Pool(0, 0),
            players={
                key: replace(player, present=key in present)
                for key, player in table.players.items()
                if player.present != (key in present)
            },
        )
        text = f"Session {turn.table.session.number} begins with {count(len(present), 'player')}."
        if table.settings.pool:
            text += deal(turn, self.tokens)
        if table.settings.stacking and table.settings.session_reset:
            text += _reset(turn, self.op)
        return text + _grant(turn, self.op, list(present), "Each player")


class EndSession(Command, tag="end_session"):
    def play(self, turn: Turn) -> str:
        turn.check_session()
        lapsed = _lapse(turn)
        table = turn.table
        turn.change(
            session=Session(table.session.number, open=False),
            rolls={key: replace(roll, open=False) for key, roll in table.rolls.items() if roll.open},
            players={key: replace(held, spare=False) for key, held in table.players.items() if held.spare},
        )
        unapproved = (
            f", and {count(lapsed, 'proposal')} {'lapses' if lapsed == 1 else 'lapse'}" if lapsed else ""
        )
        return f"Session {table.session.number} ends{unapproved}."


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
        if not self.present:
            return f"{player.name} steps away."

        text = f"{player.name} arrives."
        if self.deal:
            # The token goes where it would have gone, had they been there for the deal.
            dealt = turn.table.pool.players + turn.table.pool.dm
            to_players = _split(dealt + 1).players - _split(dealt).players
            AdjustPool(players=to_players, dm=1 - to_players).play(turn)
            text = f"{player.name} arrives, and a token is dealt to the {'players' if to_players else 'DM'}."
        return text + _grant(turn, self.op, [self.player], player.name)


def deal(turn: Turn, tokens: int | None = None) -> str:
    if tokens is None:
        tokens = sum(player.present for player in turn.table.players.values())
    turn.change(pool=(pool := _split(tokens)))
    return f" The players hold {count(pool.players, 'token')} and the DM {pool.dm}."


def _split(tokens: int) -> Pool:
    return Pool(players=tokens - tokens // 2, dm=tokens // 2)


def _reset(turn: Turn, op: str) -> str:
    for key, player in turn.table.players.items():
        if held := player.inspiration:
            turn.change(players={key: replace(player, inspiration=0)})
            turn.flows += (Flow(op, key, inspiration=-held, lost=held),)
    return " All Inspiration is reset."


def _grant(turn: Turn, op: str, arrivals: list[str], who: str) -> str:
    """The session's Inspiration, once for each player however often they come and go."""
    session, settings = turn.table.session, turn.table.settings
    due = [key for key in arrivals if key not in session.granted]
    if not (due and settings.stacking and settings.session_grant):
        return ""
    turn.change(session=replace(session, granted=(*session.granted, *due)))
    excess = "".join(inspiration.earn(turn, op, key, settings.session_grant) for key in due)
    return f" {who} gains {settings.session_grant} Inspiration.{excess}"


def _lapse(turn: Turn) -> int:
    """What would be paid in tokens belongs to its session. Claims wait."""
    lapsed = [key for key, held in turn.table.proposals.items() if not isinstance(held, ProposedAward)]
    turn.change(proposals=dict.fromkeys(lapsed))
    return len(lapsed)
