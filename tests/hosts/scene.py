"""A table in the thick of an evening, where every control has something to act on."""

import secrets
import time

PLAYERS = ("ana", "ben")


def new_roll(dm, player=None):
    dm.attempt(
        "report_roll", as_=player, roll=secrets.token_hex(4), kind="check", skill="Persuasion", d20s=[7]
    )


def set_scene(dm, roll=new_roll):
    """Put back whatever a press has used up."""
    view = dm.refresh()
    dm.seat(*(player.title() for player in PLAYERS if player not in view["players"]))
    if not view["settings"]["spend_for_others"]:
        dm.do("configure", settings={"spend_for_others": True})
    if not view["session"]["open"]:
        dm.do("start_session")
    if dm.view["pool"] != {"players": 6, "dm": 6}:
        dm.do("adjust_pool", **{side: 6 - held for side, held in dm.view["pool"].items()})
    for player in PLAYERS:
        if not dm.view["players"][player]["present"]:
            dm.do("set_present", player=player, present=True)
    if short := 3 - dm.view["players"]["ana"]["inspiration"]:
        dm.attempt("adjust_inspiration", player="ana", points=short)
    if not dm.view["npcs"]:
        dm.do("set_npc", npc="marrow", name="Marrow", tier=1, reaction="hostile")
    if not any(npc.get("hidden") for npc in dm.view["npcs"].values()):
        dm.do("set_npc", npc="steward", name="Steward", tier=1, reaction="friendly", hidden=True)
    if not dm.view["items"]:
        dm.do("plan", as_="ana", item="Rope", npc="Marrow")
    if not dm.view["alterations"]:
        dm.do("alter_scene", cause="mundane", effect="lasting", story="The bridge is down")
    for player in PLAYERS:
        if not any(waiting["player"] == player for waiting in dm.view["proposals"].values()):
            dm.do("claim", as_=player, reason="flaw", story="I could not resist")
    for player in ("ana", None):
        if not any(is_fresh(each) and each.get("player") == player for each in dm.view["rolls"].values()):
            roll(dm, player)


def is_fresh(roll):
    return roll["open"] and not roll.get("spends") and roll["closes_at"] > time.time() + 10
