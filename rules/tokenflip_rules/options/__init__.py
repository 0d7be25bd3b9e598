"""The ways to spend tokens and Inspiration, one to a module."""

from ..command import RollSpend
from ..discovery import rules_in

OPTIONS = rules_in(__name__, __path__)
ROLL_SPENDS = [option for option in OPTIONS if issubclass(option, RollSpend)]
