"""How an alteration ends: a Random one on a d6 at the end of a round, any of them at the DM's word."""

import re

from msgspec.structs import replace

from ..command import Command
from ..phrases import opening_words
from ..refusal import Refusal
from ..table import Alteration
from ..turn import Turn, find
from ..values import Id, Name

REVERTS_UP_TO = 3
ROUNDS_REMEMBERED = 100


class EndRound(Command, tag="end_round"):
    round: Name | None = None

    def play(self, turn: Turn) -> str:
        turn.check_session()
        session = turn.table.session
        name = self.round or _next_round(session.rounds)
        if name.casefold() in map(str.casefold, session.rounds):
            raise Refusal("no_effect", f"The round {name!r} has ended already. Name the next one.")
        turn.change(session=replace(session, rounds=(*session.rounds, name)[-ROUNDS_REMEMBERED:]))
        sentences = [f"A round ends: {name}."]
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


def _next_round(ended: tuple[str, ...]) -> str:
    numbers = [
        int(found[1]) for name in ended if (found := re.fullmatch(r"round (\d{1,9})", name.casefold()))
    ]
    return f"Round {max(numbers, default=0) + 1}"


def _title(alteration: Alteration) -> str:
    told = alteration.narration or alteration.story
    return f"“{opening_words(told)}”" if told else f"a {alteration.effect} change to the scene"
