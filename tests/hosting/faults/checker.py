"""Holds what the seats were told against the stored ledger. It uses none of Tokenflip's code."""

from collections import Counter

from .run import TOKENS


def check(table):
    """Each broken promise, as its kind and a detail."""
    ids = {line["outcome"]["entry"]["seq"]: line["id"] for line in table.ledger}
    times_stored = Counter(line["id"] for line in table.ledger)
    for id, times in times_stored.items():
        if times > 1:
            yield "applied twice", f"{id} is in the ledger {times} times"
    if list(ids) != list(range(1, len(table.ledger) + 1)):
        yield "out of order", "the ledger's numbers do not run from 1 without a gap"

    for seat in table.seats:
        for id, seq in seat.acknowledged.items():
            if ids.get(seq) != id:
                yield "lost", f"{id} was acknowledged as entry {seq}, which is {ids.get(seq)}"
        for id in seat.refused & times_stored.keys():
            yield "refused but stored", id
        for due, seq, id in seat.heard:
            if seq != due or ids.get(seq) != id:
                yield "out of order", f"{seat.name} heard {id} as entry {seq}, when {ids.get(due)} was due"
        if seat.view != table.views[seat.name]:
            yield "view adrift", f"{seat.name}'s patches do not add up to the stored table"
    yield from _check_balances(table)


def _check_balances(table):
    pool, inspiration = None, Counter()
    for line in table.ledger:
        entry = line["outcome"]["entry"]
        if entry["op"] == "start_session":
            pool = {"players": TOKENS // 2, "dm": TOKENS // 2}
        for flow in entry.get("flows", ()):
            payer, payee = ("dm", "players") if flow["by"] == "dm" else ("players", "dm")
            pool[payer] -= flow.get("tokens", 0)
            pool[payee] += flow.get("tokens", 0)
            inspiration[flow["by"]] += flow.get("inspiration", 0)
        if pool and (entry.get("pool", pool) != pool or min(pool.values()) < 0):
            yield (
                "not conserved",
                f"entry {entry['seq']} has {entry.get('pool')}, and its payments give {pool}",
            )
            return
    view = table.views["dm"]
    if view["pool"] != pool:
        yield "not conserved", f"the pool is {view['pool']}, and the payments give {pool}"
    for key, player in view["players"].items():
        if player["inspiration"] != inspiration[key]:
            yield "not conserved", f"{key} holds {player['inspiration']} Inspiration, not {inspiration[key]}"
