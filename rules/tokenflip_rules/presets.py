"""Ready-made rules. Each is only a rules file."""

from .record import Record


class Preset(Record):
    name: str
    help: str
    rules: str


_ONE_AWARD = "[prices]\ndetriment = 1\ndied = 1"

PRESETS = {
    "tokenflip": Preset(
        "Tokenflip", "Both systems: the token pool, and Inspiration that stacks.", "[settings]"
    ),
    "pool": Preset(
        "Token pool only",
        "Spend a token, and it flips to the other side. No Inspiration.",
        "[settings]\nstacking = off",
    ),
    "stacking": Preset(
        "Stacking Inspiration only",
        "Hold Inspiration up to your level, and spend it on advantage or a sure success. No tokens.",
        "[settings]\npool = off",
    ),
    "2014": Preset(
        "Inspiration (2014)",
        "You have it or you don't. Spend it as you roll for advantage, or give it to another player.",
        f"""
        [settings]
        pool = off
        level_cap = off
        cap = 1
        heir_levels = off
        spend_for_others = on
        off = inspire, succeed
        {_ONE_AWARD}
        [spend inspiration]
        name = Inspiration
        text = Gain advantage on an attack, a check or a saving throw as you make it.
        currency = inspiration
        price = 1
        effect = advantage
        when = before
        """,
    ),
    "2024": Preset(
        "Heroic Inspiration (2024)",
        "Hold one at most, and spend it to reroll a die. A spare can go to a player with none.",
        f"""
        [settings]
        pool = off
        level_cap = off
        cap = 1
        heir_levels = off
        pass_spare = on
        off = inspire, succeed
        {_ONE_AWARD}
        [spend heroic-inspiration]
        name = Heroic Inspiration
        text = Reroll any die just after you roll it. The new one stands.
        currency = inspiration
        price = 1
        effect = reroll
        when = after
        """,
    ),
    "hero_points": Preset(
        "Hero points",
        "Everyone gains one as each session starts, and holds three at most. Each buys a reroll.",
        f"""
        [settings]
        pool = off
        level_cap = off
        cap = 3
        session_grant = 1
        heir_levels = off
        off = inspire, succeed
        {_ONE_AWARD}
        [spend hero-point]
        name = Hero point
        text = Reroll one of your d20s. The new one stands.
        currency = inspiration
        price = 1
        effect = reroll
        when = after
        """,
    ),
}
