"""A table to play at: `game.ana.boost(dice=[4])` sends Ana's command, and the server will roll a 4."""

from contextlib import contextmanager

import msgspec
import pytest

from tokenflip_rules import BLANK, Refusal, decide, founding, offers, parse, quote, replay, seen_entry, view

PARTY = {"ana": ("Robin", 7), "bob": ("Tytus", 8), "cy": ("Kaden", 3), "di": ("Nebbo", 1), "ed": ("Zloy", 12)}


def wire(value):
    return msgspec.json.decode(msgspec.json.encode(value))


@contextmanager
def refused(code, words=""):
    with pytest.raises(Refusal) as caught:
        yield
    assert (caught.value.code, words in str(caught.value)) == (code, True), caught.value.message


class Game:
    def __init__(self, party=PARTY):
        self.now = 1000.0
        self.ledger = [founding("The Sunless Citadel", self.now)]
        self.table = replay(BLANK, self.ledger[0])
        self.last_roll = None
        for key, (name, level) in party.items():
            self.dm.seat_player(player=key, name=key.title(), character={"name": name, "level": level})

    def __getattr__(self, seat):
        return Seat(self, seat)

    def play(self, seat, command, dice=()):
        """Every die given must be rolled, and no other."""
        left = list(dice)
        self.table, outcome = decide(self.table, seat, command, self.now, lambda _: left.pop(0), self.ledger)
        assert not left
        self.ledger.append(outcome)
        return outcome.entry

    @property
    def pool(self):
        return self.table.pool.players, self.table.pool.dm

    @property
    def roll(self):
        return self.table.rolls[self.last_roll]

    def set(self, **settings):
        return self.dm.configure(settings=settings)

    def deal(self, players, dm):
        self.dm.adjust_pool(players=players - self.pool[0], dm=dm - self.pool[1])


class Seat:
    """Any attribute not defined here is a command. A spend is on the latest roll unless it names another."""

    def __init__(self, game, seat):
        self.game, self.seat = game, seat

    def __getattr__(self, op):
        return lambda dice=(), **fields: self.game.play(self.seat, self.command(op, fields), dice)

    def command(self, op, fields):
        if op in ON_A_ROLL and "by_hand" not in fields:
            fields = {"roll": self.game.last_roll} | fields
        return parse({"op": op} | {name.rstrip("_"): value for name, value in fields.items()})

    def rolls(self, kind, *d20s, **fields):
        """A `target` is hidden, as it is by default, and a `dc` is a visible one."""
        if "dc" in fields:
            fields |= {"target": fields.pop("dc"), "target_visible": True}
        if "declared" in fields:
            fields["declared"] = [{"op": op} if isinstance(op, str) else op for op in fields["declared"]]
        self.game.last_roll = f"r{self.game.table.seq}"
        return self.report_roll(roll=self.game.last_roll, kind=kind, d20s=d20s, **fields)

    def gets(self, points):
        return self.game.dm.adjust_inspiration(player=self.seat, points=points)

    def quote(self, op, **fields):
        return quote(self.game.table, self.seat, self.command(op, fields), self.game.now, self.game.ledger)

    def offers(self, roll=None, as_=None):
        found = offers(self.game.table, self.seat, roll or self.game.last_roll, self.game.now, as_)
        return {offer.label: offer for offer in found}

    @property
    def player(self):
        return self.game.table.players[self.seat]

    @property
    def view(self):
        return wire(view(self.game.table, self.seat))

    @property
    def hears(self):
        return seen_entry(self.game.ledger[-1], self.seat, self.game.table)


ON_A_ROLL = {"boost", "advantage", "disadvantage", "group_flashback", "inspire", "succeed"}
ON_A_ROLL |= {"resolve_roll", "reopen_roll", "set_target", "lock_roll", "set_visibility", "spend"}
