"""Everything that is not a spend: seats, sessions, rolls, awards, approvals and corrections."""

from ..discovery import rules_in

UPKEEP = rules_in(__name__, __path__)
