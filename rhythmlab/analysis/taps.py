"""Onsets and taps from a tapping study, with no chart and no windows."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from rhythmlab.analysis.stats.estimate import Floats
from rhythmlab.chart.spreadsheet import write_table
from rhythmlab.errors import RhythmLabError
from rhythmlab.reading import as_path
from rhythmlab.saving import write_atomically

if TYPE_CHECKING:
    import pandas as pd


class Taps:
    """One trial: when the metronome sounded and when the person tapped, in seconds.

    Taps later than half a beat after the last onset are the silent continuation. The times stay
    raw; `offset_ms` is the equipment's known delay, which is taken off each asynchrony.

    >>> taps = Taps(onsets=[0.0, 0.5, 1.0], taps=[-0.02, 0.97, 1.5, 2.01])
    >>> taps.asynchronies_ms.round().tolist(), taps.continuation_ms.round().tolist()
    ([-20.0, nan, -30.0], [510.0])
    """

    def __init__(
        self, onsets: ArrayLike, taps: ArrayLike, offset_ms: float = 0.0, title: str = "Taps"
    ) -> None:
        self.onsets, self.taps = np.unique(_times(onsets, "onsets")), _times(taps, "taps")
        if not (isinstance(offset_ms, int | float | np.number) and np.isfinite(offset_ms)):
            raise RhythmLabError(f"An offset is a number of milliseconds, not {offset_ms!r:.40}.")
        self.offset_ms, self.title = float(offset_ms), title

    @property
    def asynchronies_ms(self) -> Floats:
        """For each onset, its closest tap less the onset. NaN if no tap lay nearest to it."""
        errors = np.full(len(self.onsets), np.nan)
        if len(self.onsets):
            edges = self._edges()
            taps = self.taps - self.offset_ms / 1000
            taps = taps[(taps >= edges[0]) & (taps < edges[-1])]
            onset = np.searchsorted(edges, taps, "right") - 1
            error = (taps - self.onsets[onset]) * 1000
            closest = np.argsort(np.abs(error), kind="stable")
            taken, first = np.unique(onset[closest], return_index=True)
            errors[taken] = error[closest][first]
        return errors

    @property
    def continuation_ms(self) -> Floats:
        """The intervals between the taps made alone. NaN where one was skipped or doubled."""
        silence = self._edges()[-1] + self.offset_ms / 1000 if len(self.onsets) else -np.inf
        intervals = np.diff(self.taps[self.taps >= silence]) * 1000
        if len(intervals):
            usual = np.median(intervals)
            intervals[np.abs(intervals - usual) > usual / 2] = np.nan
        return intervals

    @property
    def table(self) -> "pd.DataFrame":
        """A row per onset: onset, tap (NaN if there was none), asynchrony_ms."""
        import pandas as pd

        errors = self.asynchronies_ms
        tap = self.onsets + (errors + self.offset_ms) / 1000
        return pd.DataFrame({"onset": self.onsets, "tap": tap, "asynchrony_ms": errors})

    def summary(self) -> Mapping[str, Any]:
        """The usual figures of a trial, ready to be one row of a table. None where too few."""
        from rhythmlab.analysis.timekeeping import keep_time

        return keep_time(self).summary()

    def to_csv(self) -> bytes:
        """A CSV file that `load_taps` reads: a row per onset or tap, by time."""
        events = [(time, "onset") for time in self.onsets.tolist()]
        events += [(time, "tap") for time in self.taps.tolist()]
        rows = [(event, round(time, 6), self.offset_ms) for time, event in sorted(events)]
        return write_table(["event", "time_s", "offset_ms"], rows)

    def save(self, path: str | PathLike[str]) -> Path:
        """Write `to_csv` to a file, whole or not at all."""
        file = as_path(path)
        write_atomically(file, self.to_csv())
        return file

    def __repr__(self) -> str:
        return f"<Taps {self.title!r}: {len(self.onsets)} onsets, {len(self.taps)} taps>"

    def _repr_html_(self) -> str:
        from rhythmlab.analysis.report.card import taps_card

        return taps_card(self)

    def _edges(self) -> Floats:
        """Where each onset's share of time begins, and where the last one's ends."""
        half = np.diff(self.onsets) / 2 if len(self.onsets) > 1 else np.array([0.25])
        inner = (self.onsets[1:] + self.onsets[:-1]) / 2
        return np.concatenate([self.onsets[:1] - half[0], inner, self.onsets[-1:] + half[-1]])


def _times(values: ArrayLike, name: str) -> Floats:
    """Sorted seconds, without the blanks."""
    try:
        times = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        times = np.array(np.inf)
    if times.ndim != 1 or np.isinf(times).any():
        raise RhythmLabError(f"The {name} must be a list of times in seconds, such as [0.5, 1.0].")
    return np.sort(times[~np.isnan(times)])
