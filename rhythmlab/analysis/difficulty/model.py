"""How large an error each note is likely to draw."""

from dataclasses import dataclass

import numpy as np

from rhythmlab.analysis.difficulty.notes import Floats, NoteTimes, count_between
from rhythmlab.chart import Chart


@dataclass(frozen=True, eq=False)
class Difficulty:
    """A chart's difficulty, as the mean absolute error in ms of a practised player."""

    by_note: Floats
    """One value for each note, in the order of `chart.table`."""
    rating: float
    """One number for the chart. 0 if it has no notes."""


def difficulty(chart: Chart, rate: float = 1.0) -> Difficulty:
    """How hard each note is, and the whole chart, at a rate."""
    time = NoteTimes(chart, rate).time
    by_note = 7 * np.cbrt(count_between(time, time - 1, time + 1) / 2)
    return Difficulty(by_note, float(by_note.mean()) if len(by_note) else 0.0)
