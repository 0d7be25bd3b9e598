"""A backup brings back a table's play, and never its old keys: some may have been ended for good reason."""

from tokenflip_rules import DM, VIEWER, Entry, Outcome

from .campaign import Campaign, Damaged, entry_time, load, new_line, stored_line
from .encoding import encode
from .keys import KeyChanges, Keys
from .stores import Append, Store

Seatings = dict[str, str]  # For each player, the id of the line that seated them.


async def carry_over(store: Store, table: str, restored: Campaign, seatings: Seatings) -> Append:
    """What gives a restored ledger the keys of the live one, if that has not moved on by then."""
    head, keys = await _live_keys(store, table, restored, seatings)
    changes: KeyChanges = {hashed: None for hashed in restored.keys if hashed not in keys}
    changes |= {hashed: seat for hashed, seat in keys.items() if restored.keys.get(hashed) != seat}
    if not changes:
        return Append(table, head, [], restored.snapshot())
    state, text, ahead = restored.table, "The table is restored from a backup.", restored.fork()
    entry = Entry(state.seq + 1, "keys", DM, entry_time(), text, state.session.number)
    line = new_line(Outcome(entry, {}), keys=changes)
    ahead.enter(line, raw := encode(line))
    return Append(table, head, [raw], ahead.snapshot())


async def _live_keys(store: Store, table: str, restored: Campaign, seatings: Seatings) -> tuple[bytes, Keys]:
    try:
        live = await load(store, table, mend=False)
        if live is None:
            return b"", restored.keys
        seats = {DM, VIEWER}
        for player in restored.table.players.keys() & live.table.players.keys():
            seq = live.table.seated.get(player, 1)
            # An id can pass to someone new, whose key must not open the seat of the one before.
            if [stored_line(raw).id for raw in await store.read(table, seq, seq)] == [seatings.get(player)]:
                seats.add(player)
    except Damaged:  # There is no telling which keys have been ended since, so all are.
        return b"", {}
    return live.head, {hashed: seat for hashed, seat in live.keys.items() if seat in seats}
