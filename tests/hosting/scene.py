"""A table in mid-session, and for every command one example that it accepts."""

SECRETS = {"blind": "Spotting the mimic", "private": "Picking Ben's pocket", "target": 173}

SCENE = [
    {"op": "seat_player", "player": "ana", "name": "Ana", "character": {"name": "Vex", "level": 8}},
    {"op": "seat_player", "player": "ben", "name": "Bën", "character": {"name": "Grog 🐉", "level": 8}},
    {"op": "seat_player", "player": "cho", "name": "Cho", "character": {"name": "Pike", "level": 8}},
    {"op": "start_session", "tokens": 4},
    {"op": "alter_scene", "as": "ana", "cause": "unusual", "effect": "random", "burden": ["cho"]},
    {"op": "approve", "proposal": "proposal-6", "narration": "The rope bridge sags.\nIt holds."},
    {"op": "adjust_pool", "players": 10, "dm": 6},
    {"op": "plan", "as": "ana", "item": "Rope", "npc": "Hob"},
    {"op": "claim", "as": "ana", "reason": "flaw"},
    {"op": "set_npc", "npc": "hob", "name": "Hob", "tier": 1, "reaction": "hostile"},
    {"op": "adjust_inspiration", "player": "ana", "points": 4},
    {"op": "adjust_inspiration", "player": "ben", "points": 4},
    {"op": "report_roll", "roll": "dm", "kind": "check", "skill": "Persuasion", "d20s": [9]},
    {"op": "report_roll", "as": "ana", "roll": "ana", "kind": "check", "skill": "Persuasion", "d20s": [5]},
    {"op": "set_target", "roll": "ana", "target": SECRETS["target"]},
    *(
        {
            "op": "report_roll",
            "as": "ana",
            "roll": how,
            "kind": "check",
            "visibility": how,
            "label": SECRETS[how],
        }
        for how in ("blind", "private")
    ),
    {"op": "resolve_roll", "roll": "blind"},
]

# Who may give each example. "ana" owns the roll, item and proposal that it names, and "ben" does not.
DM, PLAYERS, ANYONE = {"dm"}, {"ana", "ben"}, {"dm", "ana", "ben"}
SECOND_CHANCE = {
    "spend": "again",
    "name": "Second chance",
    "currency": "tokens",
    "price": 1,
    "effect": "reroll",
}
EXAMPLES = {
    "configure": (DM, {"settings": {"require_story": True}}),
    "seat_player": (DM, {"player": "dee", "name": "Dee", "character": {"name": "Tary", "level": 1}}),
    "rename_player": (DM, {"player": "ana", "name": "Anna"}),
    "remove_player": (DM, {"player": "cho"}),
    "set_character": (DM, {"player": "ana", "name": "Vax", "level": 9}),
    "follow_sheet": (DM, {"player": "ana", "sheet": "Actor.vex", "name": "Vex", "level": 9}),
    "start_session": (DM, {}),
    "end_session": (DM, {}),
    "set_present": (DM, {"player": "ana", "present": False}),
    "adjust_pool": (DM, {"players": 1}),
    "adjust_inspiration": (DM, {"player": "ana", "points": 1}),
    "clear_burden": (DM, {"player": "cho"}),
    "award": (DM, {"player": "ana", "reason": "bond"}),
    "claim": (PLAYERS, {"reason": "ideal"}),
    "character_died": (DM, {"player": "ben"}),
    "set_npc": (DM, {"npc": "hob", "name": "Hob", "tier": 2, "reaction": "friendly"}),
    "remove_npc": (DM, {"npc": "hob"}),
    "approve": (DM, {"proposal": "proposal-10"}),
    "reject": (DM, {"proposal": "proposal-10"}),
    "withdraw": ({"dm", "ana"}, {"proposal": "proposal-10"}),
    "end_round": (DM, {"round": "Round 1"}),
    "end_alteration": (DM, {"alteration": "alteration-7"}),
    "undo": (DM, {"entry": 13}),
    "set_target": (DM, {"roll": "ana", "target": 5}),
    "reopen_roll": (DM, {"roll": "blind"}),
    "report_roll": (ANYONE, {"roll": "new", "kind": "save", "d20s": [4], "declared": [{"op": "inspire"}]}),
    "resolve_roll": ({"dm", "ana"}, {"roll": "ana"}),
    "boost": ({"ana"}, {"roll": "ana"}),
    "advantage": (DM, {"roll": "dm"}),
    "disadvantage": (PLAYERS, {"roll": "dm"}),
    "group_flashback": ({"ana"}, {"roll": "ana"}),
    "inspire": ({"ana"}, {"roll": "ana"}),
    "succeed": ({"ana"}, {"roll": "ana"}),
    "give": (PLAYERS, {"to": "cho"}),
    "plan": (ANYONE, {"item": "Chalk", "npc": "Hob"}),
    "remove_item": ({"dm", "ana"}, {"item": "item-9"}),
    "flashback": (ANYONE, {"npc": "hob", "to": "indifferent"}),
    "alter_scene": (ANYONE, {"cause": "mundane", "effect": "lasting"}),
    "bear_burden": (PLAYERS, {}),
    "add_story": ({"dm", "ana"}, {"entry": 9, "story": "Hob owed her a favour."}),
    "lock_roll": ({"dm", "ana"}, {"roll": "ana", "why": "Its damage is rolled."}),
    "set_visibility": ({"dm", "ana"}, {"roll": "ana", "visibility": "private"}),
    "set_personality": (PLAYERS, {"flaw": "Greedy"}),
    "seat_party": (DM, {"text": "Dee, Tary, 3, 1"}),
    "level_party": (DM, {}),
    "rename_table": (DM, {"name": "The Moonless Road"}),
    "set_spend": (DM, SECOND_CHANCE),
    "remove_spend": (DM, {"spend": "again"}),
    "spend": ({"ana"}, {"spend": "again", "roll": "ana"}),
    "use_preset": (DM, {"preset": "2024"}),
    "load_rules": (DM, {"text": "[settings]\nboost_die = 8"}),
}
# What the DM must do first, for an example to be accepted.
FIRST = {
    "start_session": [{"op": "end_session"}],
    "give": [{"op": "configure", "settings": {"spend_for_others": True}}],
    "remove_spend": [{"op": "set_spend", **SECOND_CHANCE}],
    "spend": [{"op": "set_spend", **SECOND_CHANCE, "who": "players"}],
    "bear_burden": [
        {"op": "adjust_pool", "players": -9},
        {"op": "alter_scene", "as": "cho", "cause": "mundane", "effect": "random", "burden": ["ana", "ben"]},
        {"op": "approve", "proposal": "proposal-25"},
    ],
}

# Every other request, and whether it is the DM's alone.
REQUESTS = {
    "quote": (False, {"command": {"op": "plan", "item": "Chalk", "npc": "Hob"}}),
    "offers": (False, {"roll": "ana"}),
    "history": (False, {"after": 0, "limit": 500}),
    "search": (False, {"words": "rope"}),
    "recap": (False, {}),
    "guide": (False, {}),
    "rules": (False, {}),
    "ping": (False, {}),
    "invite": (True, {"player": "ana"}),
    "register": (True, {"player": "ana", "code": "0" * 64}),
    "revoke": (True, {"player": "cho"}),
    "rotate": (True, {}),
}
