"""The figures, known as `rl.plots`.

`report` and `students` give a whole Figure. Every other function draws on `ax=`, or on a new
pyplot figure, and gives the axes back. None shows itself or changes matplotlib's settings.
"""

from rhythmlab.analysis.plots.causes import (
    breakdown,
    frame_rate_curve,
    losses,
    offset_curve,
    window_curve,
    worst_bars,
)
from rhythmlab.analysis.plots.charts import bot_scores, density
from rhythmlab.analysis.plots.errors import errors_over_time, histogram, report, spread_over_time
from rhythmlab.analysis.plots.plays import comparison, group, progress, student, students
from rhythmlab.analysis.plots.tapping import (
    asynchronies,
    autocorrelation,
    continuation,
    phase_correction,
    phases,
)

__all__ = [
    "asynchronies",
    "autocorrelation",
    "bot_scores",
    "breakdown",
    "comparison",
    "continuation",
    "density",
    "errors_over_time",
    "frame_rate_curve",
    "group",
    "histogram",
    "losses",
    "offset_curve",
    "phase_correction",
    "phases",
    "progress",
    "report",
    "spread_over_time",
    "student",
    "students",
    "window_curve",
    "worst_bars",
]
