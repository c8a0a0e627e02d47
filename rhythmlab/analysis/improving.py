"""Am I improving? Two plays compared, and the trend over many."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rhythmlab.analysis.arguments import Play
from rhythmlab.analysis.history import as_history
from rhythmlab.analysis.library import Sources
from rhythmlab.analysis.play import Analysis, analyse
from rhythmlab.analysis.rejudging import what_if
from rhythmlab.analysis.stats.contrast import beyond_noise, certainty
from rhythmlab.analysis.stats.level import effect_size, exponential, log_spread_ratio
from rhythmlab.analysis.stats.trend import trend_over_plays
from rhythmlab.analysis.tables import with_note
from rhythmlab.estimate import Estimate, mean_interval

SERIES = ["player", "task", "simulated"]
"""Only plays that agree in these columns of `history` are measured against each other."""
FEWEST_REPEATS = 3
IN_WORDS = {"accuracy": ("accuracy", "+.2%"), "sd_ms": ("the SD in ms", "+.2f")}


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
    unlike = _differences(one, two)
    if one.result.rules != two.result.rules:  # Narrow windows would hide part of one spread.
        wider = max(one, two, key=lambda play: play.window_ms[1] - play.window_ms[0]).result.rules
        one, two = (analyse(what_if(play, rules=wider)) for play in (one, two))
    rows, sure, unsure, effect, ratio = {}, [], [], None, None

    def add(
        name: str, old: Estimate, new: Estimate, words: str, test: Estimate | None = None
    ) -> None:
        gap = new - old
        is_real = beyond_noise(test or gap)
        rows[name] = [old.value, new.value, gap.value, gap.low, gap.high, is_real]
        if is_real:
            sure.append(words)
        elif 0 not in gap:
            unsure.append(words)

    before, after = _accuracy(one), _accuracy(two)
    if before and after and not unlike:
        words = f"accuracy went from {before.value:.2%} to {after.value:.2%}"
        add("accuracy", before, after, words)
    said = ["There are too few hits to compare the timing of the two plays."]
    old, new = one.bias_and_spread, two.bias_and_spread
    if old and new:
        log_ratio = None
        if min(old.spread_ms.value, new.spread_ms.value) > 0:
            log_ratio = log_spread_ratio(old, new)
            ratio, effect = exponential(log_ratio), effect_size(old, new)
        words = f"bias moved from {old.bias_ms.value:+z.0f} to {new.bias_ms.value:+z.0f} ms"
        add("bias_ms", old.bias_ms, new.bias_ms, words)
        change = "narrowed" if new.spread_ms.value < old.spread_ms.value else "widened"
        words = f"spread {change} from {old.spread_ms.value:.0f} to {new.spread_ms.value:.0f} ms"
        add("spread_ms", old.spread_ms, new.spread_ms, words, log_ratio)
        said = [] if sure or unsure else ["The two plays differ by no more than noise."]
    if sure:
        said.append(f"Beyond noise, {' and '.join(sure)}.")
    if unsure:
        said.append(f"Probably, but not certainly, {' and '.join(unsure)}.")
    if unlike:
        said.append(
            f"The plays have different {' and '.join(unlike)}, so their accuracy is not compared, "
            "and a change in timing may not be the player's."
        )
    if one.result.replay.simulated != two.result.replay.simulated:
        said.append("One of the two plays is simulated.")
    columns = ["first", "second", "difference", "low", "high", "real"]
    table = pd.DataFrame.from_dict(rows, "index", columns=columns)
    return Comparison(table, effect, ratio, " ".join(said))


def _differences(one: Analysis, two: Analysis) -> list[str]:
    """What makes two plays unlike."""
    a, b = one.result.replay, two.result.replay
    differs = {
        "charts": a.chart.identity != b.chart.identity,
        "rules": one.result.rules != two.result.rules,
        "rates": a.rate != b.rate,
        "sections": (a.section, a.ended_at) != (b.section, b.ended_at),
    }
    return [name for name, is_different in differs.items() if is_different]


def _accuracy(play: Analysis) -> Estimate | None:
    lost = play.notes_as_judged["lost"].astype(float)
    mean = mean_interval(lost)
    if mean is None:
        return None
    # A clean play shows no variance, yet could as well have dropped a note.
    return Estimate.around(play.result.accuracy, max(mean.se, 1 / len(lost)), mean.dof)


def repeated_plays(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of `history` that a trend may pool: full plays under one set of conditions.

    We take people before bots, and rate 1 under the charts' own rules if that has enough plays.
    """
    full = table[table.full]

    def preference(plays: pd.DataFrame) -> tuple[bool, bool, bool, int]:
        repeats = int(plays.duplicated(SERIES).sum())
        is_person, is_usual = not plays.simulated.iloc[0], not plays.conditions.iloc[0]
        return is_person, repeats >= FEWEST_REPEATS, is_usual, repeats

    groups = (plays for _, plays in full.groupby(["simulated", "conditions"]))
    return max(groups, key=preference, default=full)


def improvement(plays: "pd.DataFrame | Sources" = None) -> pd.DataFrame:
    """The change in accuracy and SD with each further play of a chart: per_play, low, high, real.

    Each play is one observation, since one day differs from the next by more than its notes can
    show. Empty until some charts have been played again often enough: four times, for one chart.
    """
    table = as_history(plays)
    pooled, rows, said = repeated_plays(table), {}, []
    for measure, (name, spec) in IN_WORDS.items():
        known = pooled.dropna(subset=measure)
        known = known[known.duplicated(SERIES, keep=False)]
        change = _slope(known, measure)
        if change:
            is_real = beyond_noise(change)
            rows[measure] = [len(known), change.value, change.low, change.high, is_real]
            said.append(
                f"With each further play of a chart, {name} changes by {change:{spec}}, "
                f"which is {certainty(change)}."
            )
    if not rows:
        said = [_why_no_trend(table, pooled)]
    elif len(pooled) < len(table):
        left_out = len(table) - len(pooled)
        conditions = pooled.conditions.iloc[0] or "rate 1, each chart's own rules"
        said.append(f"Only full plays count ({conditions}), so {left_out} others are left out.")
    columns = ["plays", "per_play", "low", "high", "real"]
    return with_note(pd.DataFrame.from_dict(rows, "index", columns=columns), " ".join(said))


def _slope(plays: pd.DataFrame, measure: str) -> Estimate | None:
    """The least-squares slope over attempts, with an intercept for each series."""
    series = plays.groupby(SERIES)
    attempt, values = np.asarray(series.cumcount(), dtype=float), plays[measure].to_numpy(float)
    return trend_over_plays(attempt, values, np.asarray(series.ngroup(), dtype=np.int64))


def _why_no_trend(table: pd.DataFrame, pooled: pd.DataFrame) -> str:
    most = max(pooled.groupby(SERIES).size(), default=0)
    reason = (
        f"There is no trend yet: it takes {FEWEST_REPEATS + 1} full plays of one chart by one "
        f"player, and the most so far is {most}."
    )
    if table.player.nunique() == len(table) > 1:
        reason += (
            " Each of these plays has a different player, or names none. If they are all one "
            'person\'s, use rl.improvement(rl.history(folder, player="Name")).'
        )
    return reason
