"""What waits for the DM's word: alterations, claims and flashbacks with someone new."""

from . import limits
from .refusal import Refusal
from .table import Proposal, Table
from .turn import Turn


def pending(table: Table, player: str) -> dict[str, Proposal]:
    return {key: proposal for key, proposal in table.proposals.items() if proposal.player == player}


def find_proposal(table: Table, key: str) -> Proposal:
    if key not in table.proposals:
        raise Refusal("not_found", "No such proposal is waiting. It may just have been settled or withdrawn.")
    return table.proposals[key]


def propose(turn: Turn, proposal: Proposal) -> str:
    waiting = pending(turn.table, proposal.player)
    limits.check_room(
        waiting, limits.PROPOSALS_A_PLAYER, "pending proposals for each player", "Withdraw one first."
    )
    turn.change(proposals={f"proposal-{turn.seq}": proposal})
    turn.story = proposal.story
    turn.undo_to = None  # It is withdrawn or rejected instead.
    return proposal.text
