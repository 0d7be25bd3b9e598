"""Changing a table's rules: some settings and prices, or all of them from a preset or a file."""

from typing import Annotated, Any

from msgspec import Meta, to_builtins

from .. import inspiration, rules_file
from ..command import Command
from ..house_rules import Rules, described, with_settings
from ..options import BUILT_IN
from ..patches import difference
from ..phrases import listing
from ..presets import PRESETS
from ..prices import PRICES
from ..reading import choose
from ..refusal import Refusal
from ..settings import Settings
from ..table import Pool, Table
from ..turn import Turn
from ..values import Document
from .sessions import deal

# Whatever a form may send, so that a wrong value gets far enough to be refused by its setting's title.
Typed = bool | int | float | str | None


class Configure(Command, tag="configure"):
    settings: dict[str, Typed | dict[str, Typed] | list[str | dict[str, Typed]]]

    def play(self, turn: Turn) -> str:
        rules = Rules(with_settings(turn.table.settings, self.settings), turn.table.spends)
        told = _changes(turn.table, rules)
        return f"The DM {told}.{_adopt(turn, self.op, rules)}"


class UsePreset(Command, tag="use_preset"):
    preset: Annotated[str, Meta(max_length=100)] | int

    def play(self, turn: Turn) -> str:
        preset = PRESETS[choose(str(self.preset), PRESETS, "a preset")]
        rules = rules_file.parse(preset.rules)
        _check_new(turn.table, rules)
        text = f"The table now plays by “{preset.name}”. {preset.help}"
        ended = [spend.name for key, spend in turn.table.spends.items() if key not in rules.spends]
        ended += [reason.name for reason in turn.table.settings.reasons]
        if ended:
            text += f" That ends {listing(f'“{name}”' for name in ended)}."
        return text + _adopt(turn, self.op, rules)


class LoadRules(Command, tag="load_rules"):
    text: Document

    def play(self, turn: Turn) -> str:
        rules = rules_file.parse(self.text)
        told = _changes(turn.table, rules)
        return f"The DM loads a rules file, which {told}.{_adopt(turn, self.op, rules)}"


def _check_new(table: Table, rules: Rules) -> None:
    if rules == Rules(table.settings, table.spends):
        raise Refusal("no_effect", "Those are the settings already. Name one to change.")


def _adopt(turn: Turn, op: str, rules: Rules) -> str:
    """Returns sentences for what follows from the new rules at once."""
    was, text = turn.table, ""
    if was.settings != rules.settings:
        turn.change(settings=rules.settings)
    if was.spends != rules.spends:
        turn.change(spends=dict.fromkeys(was.spends) | rules.spends)
    if rules.settings.pool and not was.settings.pool and was.session.open and was.pool == Pool(0, 0):
        text += deal(turn)
    for key, player in was.players.items():
        if inspiration.over_cap(turn.table, player):
            text += inspiration.gain(turn, op, key, player)
    return text


def _changes(table: Table, rules: Rules) -> str:
    _check_new(table, rules)
    told = _setting_changes(table.settings, rules.settings)
    for key, spend in (table.spends | rules.spends).items():
        old, new = table.spends.get(key), rules.spends.get(key)
        if old != new:
            told.append(f"{'changes' if old and new else 'adds' if new else 'removes'} “{spend.name}”")
    return listing(told)


def _setting_changes(old: Settings, new: Settings) -> list[str]:
    news: dict[str, Any] = difference(to_builtins(old), to_builtins(new))
    told = [f"sets “{PRICES[name].label}” to {price}" for name, price in news.pop("prices", {}).items()]
    for name, value in news.items():
        title = described(name)[0]
        if name == "off":
            flipped = [op for op in BUILT_IN if (op in old.off) != (op in new.off)]
            told += [_turns(BUILT_IN[op].title(), on=op in old.off) for op in flipped]
        elif name == "reasons":
            names = [f"“{reason.name}”" for reason in new.reasons]
            told.append(f"sets the table's own award reasons to {listing(names or ['none'])}")
        else:
            told.append(_turns(title, on=value) if isinstance(value, bool) else f"sets “{title}” to {value}")
    return told


def _turns(title: str, *, on: bool) -> str:
    return f"turns “{title}” {'on' if on else 'off'}"
