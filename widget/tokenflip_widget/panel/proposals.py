"""Always in sight: what waits for the DM's approval."""

from tokenflip_rules import Cause, Degree, Effect, ProposedAlteration, Table

from . import fields
from .controls import Desk, Form, order
from .fields import Field, Number, Players
from .parts import Group, Part, Rows, Text, html, quotation, tag


def proposals(desk: Desk) -> Part:
    return Group(
        "column waiting",
        Text("heading", lambda table: f"Waiting for you ({len(table.proposals)})"),
        Rows("column", lambda table: table.proposals, lambda key: _card(desk, key)),
        when=lambda table: table.proposals,
    )


def _card(desk: Desk, key: str) -> Part:
    proposal = desk.table.proposals[key]

    def names(table: Table) -> str:
        burden = proposal.burden if isinstance(proposal, ProposedAlteration) else ()
        return ", ".join(table.players[bearer].name for bearer in burden if bearer in table.players)

    terms: dict[str, Field]
    if isinstance(proposal, ProposedAlteration):
        terms = {
            "cause": fields.one_of("Cause", Cause, proposal.cause),
            "effect": fields.one_of("Effect", Effect, proposal.effect),
            "surcharge": Number("Surcharge"),
            "burden": Players("Burdens if stolen", names),
            "narration": fields.story("Narration"),
        }
    else:
        terms = {"degree": fields.one_of("Degree", Degree, proposal.degree)}
    return Group(
        "column card",
        Text("", html(tag("b", "", proposal.text), quotation(proposal.story))),
        Form(
            desk,
            "Approve",
            {"op": "approve", "proposal": key},
            terms,
            preview=True,
            beside=lambda note: [
                order(desk, "Reject", {"op": "reject", "proposal": key}, note),
                order(
                    desk,
                    "Withdraw",
                    {"op": "withdraw", "proposal": key, "as": proposal.player},
                    note,
                    css="plain",
                    tip="Withdraw it for the player",
                ),
            ],
        ),
    )
