"""Progress across different charts: each play's errors, over what its difficulty predicts."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rhythmlab.analysis.library.rows import ALL, relative_error
from rhythmlab.analysis.stats.contrast import beyond_noise
from rhythmlab.analysis.stats.level import exponential
from rhythmlab.analysis.stats.trend import trend_over_plays
from rhythmlab.estimate import Estimate, Floats

FEWEST_PLAYS = 4
LEVEL_PLAYS = 20
"""A player's present level is that of their latest plays, up to this many."""
WIDEST_INTERVAL = 4
"""A trend whose interval spans a larger ratio than this says nothing."""
CHART_VARIANCE = 3.0
"""How much plays of different charts vary after allowing for difficulty, over repeats of one."""


@dataclass(frozen=True, eq=False, repr=False)
class Progress:
    """How one player's `relative_error` changed over their full plays."""

    relative_errors: Floats
    """Oldest first."""
    trend: Floats
    """The fitted value at each play. Empty if there are too few plays."""
    change: Estimate | None
    """The last fitted value over the first: 0.8 means errors that are 20% smaller."""
    sentence: str

    def __repr__(self) -> str:
        return self.sentence


def progress_of(rows: Sequence[dict[str, Any]]) -> Progress:
    """Fit a line to the logarithm of `relative_error`, over one player's rows of `history`.

    Only full plays under one set of conditions count: the usual ones, if there are enough of them.
    """
    if len({row["player"] for row in rows}) > 1:
        sentence = (
            "These files name no player, so they may be several people's, and no trend is fitted. "
            'If they are all one person\'s, use rl.coach(plays, player="Name").'
        )
        return Progress(np.empty(0), np.empty(0), None, sentence)
    full = [row for row in rows if row["full"] and row["skills"] and row["skills"][ALL][0] > 0]
    counts = Counter(row["conditions"] for row in full)
    has_usual = not counts or counts[""] >= FEWEST_PLAYS
    conditions = "" if has_usual else counts.most_common(1)[0][0]
    rows = [row for row in full if row["conditions"] == conditions]
    values, n = np.array([relative_error(row["skills"]) for row in rows]), len(rows)
    sentence, trend, change = f"A trend needs {FEWEST_PLAYS} full plays. You have {n}.", [], None
    if n >= FEWEST_PLAYS:
        along, tasks = np.linspace(0, 1, n), np.array([row["task"] for row in rows])
        logs = _without_outliers(along, np.log(values))
        is_rated = rows[0]["relative_error"] is not None
        log = trend_over_plays(along, logs, tasks, CHART_VARIANCE if is_rated else math.inf)
        sentence = f"In this game a trend needs {FEWEST_PLAYS} full plays of one chart."
        if log:
            if log.high - log.low < math.log(WIDEST_INTERVAL):
                trend, change = np.exp(logs.mean() + log.value * (along - 0.5)), exponential(log)
            sentence = _words(log, n, len({*tasks}), conditions, is_rated)
        if is_rated:
            level = np.median(values[-LEVEL_PLAYS - 1 : -1])
            error_ms, expected_ms, _ = rows[-1]["skills"][ALL]
            sentence += (
                f" The latest has a mean error of {error_ms:.1f} ms, where your plays before it "
                f"predict {level * expected_ms:.1f}."
            )
    if n < len(full):
        sentence += f" Plays at other rates or under other rules are left out: {len(full) - n}."
    return Progress(values, np.array(trend), change, sentence)


def _without_outliers(x: Floats, y: Floats) -> Floats:
    """Move each value to within three SDs of the line, so that one abandoned play is no trend."""
    line = np.polyval(np.polyfit(x, y, 1), x)
    line += np.median(y - line)
    reach = max(3 * 1.4826 * float(np.median(np.abs(y - line))), 0.3)
    return np.asarray(np.clip(y, line - reach, line + reach))


def _words(log: Estimate, plays: int, charts: int, conditions: str, is_rated: bool) -> str:
    scope = f"Over {plays} plays of {'one chart' if charts == 1 else f'{charts} charts'}"
    if conditions:
        scope += f" ({conditions})"
    if charts > 1:
        scope += ", allowing for their difficulty" if is_rated else ", going by repeats"
    change = exponential(log)
    if change.high >= WIDEST_INTERVAL * change.low:
        return f"{scope}, your errors vary too much to show a trend."
    if 0 in log:
        interval = f"{change.low - 1:+z.0%} to {change.high - 1:+z.0%}"
        return f"{scope}, no change in the size of your errors shows yet (95% interval {interval})."
    low, high = sorted(abs(end - 1) for end in (change.low, change.high))
    interval = f"95% interval {low:.0%} to {high:.0%}"
    verb = "have" if beyond_noise(log) else "have probably"
    way = "shrunk" if change.value < 1 else "grown"
    return f"{scope}, your errors {verb} {way} by {abs(change.value - 1):.0%} ({interval})."
