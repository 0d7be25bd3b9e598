"""What screens call each choice, and what it means. No host has words of its own for these."""

from .record import Record


class Choice(Record):
    value: str | int
    label: str
    help: str | None = None
    price: str | None = None


class Topic(Record):
    title: str
    text: str


CHOICES = {
    "kind": (
        Choice("check", "Check"),
        Choice("attack", "Attack"),
        Choice("save", "Save"),
        Choice("death_save", "Death save"),
        Choice("initiative", "Initiative"),
    ),
    "visibility": (
        Choice("public", "Public", "Everyone sees it."),
        Choice("private", "Private", "Only its roller and the DM see it."),
        Choice("blind", "Blind", "Only the DM sees it."),
    ),
    "reaction": (
        Choice("intense_negative", "Intense (negative)", "A vendetta, or worse."),
        Choice("hostile", "Hostile"),
        Choice("indifferent", "Indifferent"),
        Choice("friendly", "Friendly"),
        Choice("intense_positive", "Intense (positive)", "Devoted to you."),
    ),
    "tier": (
        Choice(1, "Tier 1", "Level or challenge rating up to 4."),
        Choice(2, "Tier 2", "Level or challenge rating 5 to 10."),
        Choice(3, "Tier 3", "Level or challenge rating 11 to 16."),
        Choice(4, "Tier 4", "Level or challenge rating 17 and up."),
    ),
    "cause": (
        Choice("mundane", "Mundane", "It could happen any day: a breeze, a passer-by."),
        Choice("unusual", "Unusual", "A freak of nature, or someone's great blunder or effort."),
        Choice("supernatural", "Supernatural", "Magic, or a god's hand."),
    ),
    "effect": (
        Choice("random", "Random", "It may end after any round, on a d6."),
        Choice("tenuous", "Tenuous", "It holds until the DM says that things have changed."),
        Choice("lasting", "Lasting", "It holds even when things change."),
    ),
    "reason": (
        Choice("trait", "Trait"),
        Choice("ideal", "Ideal"),
        Choice("bond", "Bond"),
        Choice("flaw", "Flaw"),
        Choice("table", "Good for the table", "Food, a laugh, tracking initiative."),
    ),
    "degree": (
        Choice("played", "Played it"),
        Choice("detriment", "To their detriment", "It cost the character something."),
    ),
    "currency": (Choice("tokens", "Tokens"), Choice("inspiration", "Inspiration")),
    "spend_effect": (
        Choice("reroll", "Reroll", "The new die stands."),
        Choice("reroll_best", "Reroll, keep the better", "The better die stands."),
        Choice("add", "Add to the roll", "Dice or a number."),
        Choice("subtract", "Take from their roll", "Dice or a number, off the other side's roll."),
        Choice("advantage", "Advantage"),
        Choice("disadvantage", "Disadvantage", "On the other side's roll."),
        Choice("succeed", "Succeed", "A failed roll succeeds."),
        Choice("story", "Story only", "Pay and tell. No roll changes."),
    ),
    "buyers": (Choice("both", "Players and DM"), Choice("players", "Players"), Choice("dm", "The DM")),
    "timing": (
        Choice("any", "Before or after the roll"),
        Choice("before", "Before the roll"),
        Choice("after", "After the roll"),
    ),
}

TOPICS = {
    "pool": Topic(
        "Tokens",
        "The players share their tokens. One that they spend goes to the DM, and one that the DM spends "
        "comes back to them.",
    ),
    "inspiration": Topic(
        "Inspiration",
        "Your own points, which you earn by playing your character's traits, ideal, bond and flaw.",
    ),
    "burden": Topic(
        "Burdens",
        "A burden gives disadvantage to your next attack or saving throw that lacks it. You get one when a "
        "fellow player steals a token from the DM to alter the scene.",
    ),
    "reactions": Topic(
        "Reactions",
        "An NPC is intensely negative, hostile, indifferent, friendly or intensely positive. Each move along "
        "that ladder is a step, and its two ends lie side by side. Their tier, 1 to 4, is how mighty they "
        "are: tier 2 starts at level or challenge rating 5, tier 3 at 11 and tier 4 at 17.",
    ),
    "heir": Topic(
        "Death",
        "When your character dies, the next starts at level 1 plus your Inspiration, up to the dead one's "
        "level. That uses the Inspiration up.",
    ),
}
