"""How an alteration ends: a Random one on a d6 at the end of a round, any of them at the DM's word."""

from textwrap import shorten

from msgspec.structs import replace

from ..command import Command
from ..refusal import Refusal
from ..table import Alteration
from ..turn import Turn, find
from ..words import Id, Name

REVERTS_UP_TO = 3
ROUNDS_REMEMBERED = 100


class EndRound(Command, tag="end_round"):
    round: Name

    def play(self, turn: Turn) -> str:
        turn.check_session()
        session = turn.table.session
        if self.round.casefold() in map(str.casefold, session.rounds):
            raise Refusal("no_effect", f"The round {self.round!r} has ended already. Name the next one.")
        turn.change(session=replace(session, rounds=(*session.rounds, self.round)[-ROUNDS_REMEMBERED:]))
        sentences = [f"A round ends: {self.round}."]
        for key, alteration in turn.table.alterations.items():
            if alteration.effect == "random":
                die = turn.dice(6)
                if die <= REVERTS_UP_TO:
                    turn.change(alterations={key: None})
                fate = "reverts" if die <= REVERTS_UP_TO else "holds"
                sentences.append(f"The d6 shows {die}, so {_title(alteration)} {fate}.")
        return " ".join(sentences)


class EndAlteration(Command, tag="end_alteration"):
    alteration: Id

    def play(self, turn: Turn) -> str:
        alteration = find(turn.table.alterations, self.alteration, "alteration")
        turn.change(alterations={self.alteration: None})
        return f"The DM ends {_title(alteration)}."


def _title(alteration: Alteration) -> str:
    told = alteration.narration or alteration.story
    return f"“{shorten(told, 60, placeholder='…')}”" if told else f"a {alteration.effect} change to the scene"
