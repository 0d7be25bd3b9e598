"""A spend's story, told afterwards."""

from .. import limits
from ..command import Command
from ..refusal import Refusal
from ..sight import seen_entry
from ..turn import Turn
from ..values import DM, Seq, Story


class AddStory(Command, tag="add_story"):
    who = "any"
    reads_ledger = True

    entry: Seq
    story: Story

    def needs(self, seq: int) -> range:
        return range(self.entry, self.entry + 1) if 0 <= seq - self.entry < limits.UNDO_REACH else range(0)

    def play(self, turn: Turn) -> str:
        target = next((outcome for outcome in turn.ledger if outcome.entry.seq == self.entry), None)
        spend = target and seen_entry(target, turn.seat, turn.table)
        if not (target and spend and spend.flows) or spend.undoes:
            raise Refusal("not_found", f"Entry {self.entry} is no recent spend or award. Choose another.")
        own = any(flow.by == turn.seat for flow in spend.flows)
        if turn.seat != DM and not (own and turn.table.seated.get(turn.seat, 0) < self.entry):
            raise Refusal("forbidden", "That story is not yours to tell. Choose a spend of your own.")
        turn.about, turn.story = self.entry, self.story
        turn.secret, turn.privy = target.cover is not None, target.privy
        if turn.table.seated.get(target.privy or DM, 0) > self.entry:
            turn.privy = None  # Their id is someone else's now.
        return f"{turn.name()} tells the story of entry {self.entry}."
