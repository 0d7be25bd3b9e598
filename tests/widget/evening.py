"""An evening of play, which leaves a table with a little of everything on it."""

PARTY = {"Ana": ("Lyra", 7), "Bob": ("Thorin", 7), "Chidi": ("Pip", 6), "Dara": ("Vesper", 7)}


def seat_party(dm):
    for name, (character, level) in PARTY.items():
        dm.seat_player(name.lower(), name, character, level)


def play_evening(dm):
    """Ends with the session open, the players on 3 tokens and the DM on 3."""
    seat_party(dm)
    dm.start_session(tokens=6)
    dm.set_npc("mira", "Captain Mira", 1, "hostile")
    dm.set_npc("oswin", "Brother Oswin", 2, "intense_positive", bond="guardian")
    dm.award("Ana", "bond", "detriment", story="Went back into the fire for her brother.")
    dm.award("Ana", "ideal", "detriment")
    dm.award("Bob", "flaw")
    dm.award("Bob", "table")
    dm.award("Dara", "trait", "detriment")
    dm.plan("A grappling hook", "Old Tam", "a retired burglar", as_="Chidi")
    dm.flashback("Captain Mira", "friendly", story="Lyra once hid her from the press gang.", as_="Ana")
    dm.alter_scene("mundane", "random", story="The rope bridge begins to fray.")
    dm.report_roll("club", "attack", d20s=[9], modifier=6, target=18, label="Ogre: Greatclub")
    dm.advantage("club", story="The ogre has the high ground.")
    dm.resolve_roll("club")
    dm.report_roll("lock", "check", d20s=[4], modifier=5, target=15, skill="Sleight of Hand", as_="Dara")
    dm.inspire("lock", as_="Dara")
    dm.resolve_roll("lock")
