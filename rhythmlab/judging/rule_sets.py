"""The rule sets that ship, by name, and the one that suits a chart."""

from collections.abc import Callable

from rhythmlab.chart import Chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging.rules import Grade, Rules

RUNNER = Rules("runner", (Grade("success", 100, 100), Grade("failure", 200, 200, 0, False)))

_BY_NAME: dict[str, Callable[[Chart | None], Rules]] = {"runner": lambda chart: RUNNER}
RULE_NAMES = tuple(_BY_NAME)


def rules_named(name: str, chart: Chart | None = None) -> Rules:
    """A shipped rule set. Some take their strictness from the chart."""
    if name not in _BY_NAME:
        raise RhythmLabError(f"There are no rules named {name!r}. Choose from {RULE_NAMES}.")
    return _BY_NAME[name](chart)


def rules_for(chart: Chart) -> Rules:
    """The rules of the game that a chart was made for."""
    return RUNNER


def resolve(rules: Rules | str | None, chart: Chart) -> Rules:
    """Rules from whatever stands for them: themselves, a name, or None for the chart's own."""
    if isinstance(rules, Rules):
        return rules
    return rules_for(chart) if rules is None else rules_named(rules, chart)
