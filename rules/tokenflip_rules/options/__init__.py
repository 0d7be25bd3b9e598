"""The ways to spend tokens and Inspiration, one to a module."""

from ..command import Option
from ..discovery import rules_in
from ..roll_spend import RollSpend

OPTIONS = sorted(
    (rule for rule in rules_in(__name__, __path__) if issubclass(rule, Option)), key=lambda rule: rule.place
)
ROLL_SPENDS = [option for option in OPTIONS if issubclass(option, RollSpend)]
# Those that a table can turn off. Its own spends are removed instead.
BUILT_IN = {option.op: option for option in OPTIONS if option.op != "spend"}
