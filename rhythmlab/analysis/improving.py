"""Am I improving? Two plays compared, and the trend over many."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rhythmlab.analysis.history import Sources, history
from rhythmlab.analysis.play import Analysis, Play, analyse
from rhythmlab.analysis.stats.contrast import beyond_noise
from rhythmlab.analysis.stats.estimate import Estimate, mean_interval
from rhythmlab.analysis.stats.level import effect_size, exponential, log_spread_ratio

ALIKE = ["player", "title", "difficulty", "rules", "rate", "section", "simulated"]
"""Only plays that agree in these columns are measured against each other."""


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """How a second play differs from a first."""

    table: pd.DataFrame
    """A row per measure: first, second, difference, low, high, real."""
    effect_size: Estimate | None
    """The change of bias in pooled SDs (Cohen's d)."""
    spread_ratio: Estimate | None
    """The second SD over the first: below 1 is steadier."""
    sentence: str

    def __repr__(self) -> str:
        return f"{self.sentence}\n{self.table}"


def compare(first: Play, second: Play) -> Comparison:
    """Compare two plays. Accuracy is compared only if they share their notes and their rules."""
    one, two = analyse(first), analyse(second)
    rows, said, effect, ratio = {}, [], None, None

    def add(name: str, before: Estimate, after: Estimate, test: Estimate | None = None) -> bool:
        gap = after - before
        real = beyond_noise(test or gap)
        rows[name] = [before.value, after.value, gap.value, gap.low, gap.high, real]
        return real

    before, after = _accuracy(one), _accuracy(two)
    if before and after and _same_task(one, two) and add("accuracy", before, after):
        said.append(f"accuracy went from {before.value:.2%} to {after.value:.2%}")
    if (old := one.bias_and_spread) and (new := two.bias_and_spread):
        log_ratio = None
        if min(old.spread_ms.value, new.spread_ms.value) > 0:
            log_ratio = log_spread_ratio(old, new)
            ratio, effect = exponential(log_ratio), effect_size(old, new)
        if add("bias_ms", old.bias_ms, new.bias_ms):
            said.append(f"bias moved from {old.bias_ms.value:+.0f} to {new.bias_ms.value:+.0f} ms")
        if add("spread_ms", old.spread_ms, new.spread_ms, log_ratio):
            change = "narrowed" if new.spread_ms.value < old.spread_ms.value else "widened"
            said.append(
                f"spread {change} from {old.spread_ms.value:.0f} to {new.spread_ms.value:.0f} ms"
            )
        sentence = "The two plays differ by no more than noise."
    else:
        sentence = "There are too few hits to compare the timing of the two plays."
    if said:
        sentence = f"Beyond noise, {' and '.join(said)}."
    columns = ["first", "second", "difference", "low", "high", "real"]
    return Comparison(
        pd.DataFrame.from_dict(rows, "index", columns=columns), effect, ratio, sentence
    )


def _same_task(one: Analysis, two: Analysis) -> bool:
    a, b = one.result, two.result
    alike = (a.rules, a.replay.rate, a.replay.section) == (b.rules, b.replay.rate, b.replay.section)
    return alike and np.array_equal(a.replay.chart.time, b.replay.chart.time)


def _accuracy(play: Analysis) -> Estimate | None:
    lost = play.judged.lost
    if (mean := mean_interval(lost)) is None:
        return None
    # A clean play shows no variance, yet could as well have dropped a note.
    return Estimate.around(play.result.accuracy, max(mean.se, 1 / len(lost)), mean.dof)


def improvement(plays: "pd.DataFrame | Sources" = None) -> pd.DataFrame:
    """The change in accuracy and SD with each further play of a chart: per_play, low, high, real.

    Each play is one observation, since one day differs from the next by more than its notes can
    show. Empty until some charts have been played again often enough: four times, for one chart.
    """
    from scipy.special import stdtrit

    table = plays if isinstance(plays, pd.DataFrame) else history(plays)
    rows = {}
    for measure in ("accuracy", "sd_ms"):
        known = table.dropna(subset=measure)
        known = known.assign(attempt=known.groupby(ALIKE, dropna=False).cumcount())
        tasks = known.groupby(ALIKE, dropna=False)[["attempt", measure]]
        dof = len(known) - tasks.ngroups - 1
        if dof < 2:
            continue
        x, y = (known[["attempt", measure]] - tasks.transform("mean")).to_numpy(float).T
        slope = x @ y / (x @ x)
        se = math.sqrt(np.sum((y - slope * x) ** 2) / dof / (x @ x))
        reach = stdtrit(dof, 0.975) * se
        change = Estimate(slope, slope - reach, slope + reach, se, dof)
        rows[measure] = [len(known), slope, change.low, change.high, beyond_noise(change)]
    return pd.DataFrame.from_dict(
        rows, "index", columns=["plays", "per_play", "low", "high", "real"]
    )
