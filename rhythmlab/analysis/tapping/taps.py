"""Onsets and taps from a tapping study, with no chart and no windows."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from rhythmlab.analysis.arguments import Play, as_result
from rhythmlab.analysis.stats.circular import phases
from rhythmlab.analysis.tapping.perturbations import Trial
from rhythmlab.analysis.tapping.timekeeping import Timekeeping, fit_models
from rhythmlab.errors import RhythmLabError
from rhythmlab.estimate import Floats
from rhythmlab.files.saving import save_file, starts_with
from rhythmlab.files.tables import write_table

if TYPE_CHECKING:
    import pandas as pd

HEADER = ("event", "time_s", "offset_ms", "title", "answers_s")
"""The columns of a saved trial, before its labels. Format 1 had only the first three."""
PLAYER = ("player", "participant", "participant_id", "subject")
LONGEST_BEAT_S = 50
"""Times that are further apart than this are milliseconds."""
LONGEST_DELAY_S = 0.45
"""Equipment may delay a tap by this much, so that it lies nearer to the next onset."""
LONGEST_WAIT_S = 60
MISSING_CODES = (0, -1, -9, -99, 999, -999, 9999, -9999, 99999, -99999)
"""What studies write for a missed tap. Such a value is a blank if it cannot be a real one."""


class Taps:
    """One trial: when the metronome sounded and when the person tapped, in seconds.

    Each tap answers the nearest onset, and those later than half a beat after the last one are the
    silent continuation. The times stay raw; `offset_ms` is the equipment's known delay, which is
    taken off each asynchrony. `labels` become columns of `hit_table`.

    >>> taps = Taps(onsets=[0.0, 0.5, 1.0], taps=[-0.02, 0.97, 1.5, 2.01])
    >>> taps.asynchronies_ms.round().tolist(), taps.continuation_ms.round().tolist()
    ([-20.0, nan, -30.0], [510.0])
    """

    def __init__(
        self,
        onsets: ArrayLike,
        taps: ArrayLike,
        offset_ms: float = 0.0,
        title: str = "Taps",
        *,
        labels: Mapping[str, Any] | None = None,
        feedback: ArrayLike = (),
    ) -> None:
        self.onsets, self.taps = np.unique(_times(onsets, "onsets")), _times(taps, "taps")
        self.labels = dict(labels or {})
        self.feedback = _times(feedback, "feedback")
        """When the sounds that answered the taps were heard."""
        self.answers: Floats | None = None
        """Each onset's own tap or NaN, where the data pair them."""
        self.may_be_lists = False
        """Whether those pairs may only be two lists of one length, side by side in a file."""
        if len(self.onsets) and len(self.taps):
            apart = max(self.taps[0] - self.onsets[-1], self.onsets[0] - self.taps[-1])
            if apart > LONGEST_WAIT_S:
                raise RhythmLabError(
                    f"The taps are {apart:,.0f} s from the onsets. Give both on one clock."
                )
        if not (isinstance(offset_ms, int | float | np.number) and np.isfinite(offset_ms)):
            raise RhythmLabError(f"An offset is a number of milliseconds, not {offset_ms!r:.40}.")
        self.offset_ms, self.title = float(offset_ms), str(title)

    @classmethod
    def paired(cls, onsets: ArrayLike, taps: ArrayLike, **details: Any) -> Self:
        """A trial in which `taps[i]` answers `onsets[i]`, however far from it. NaN is a blank.

        A tap beside a blank is left out, unless it comes after the last onset.

        >>> Taps.paired([0.0, 0.5, 1.0], [0.4, np.nan, 1.4]).asynchronies_ms.round().tolist()
        [400.0, nan, 400.0]
        """
        beats, times = _numbers(onsets, "onsets"), blank_missing_codes(_numbers(taps, "taps"))
        if len(beats) != len(times):
            raise RhythmLabError("Pairs need as many taps as onsets. Write NaN for a missed tap.")
        rows = np.flatnonzero(~np.isnan(beats))
        trial = cls(beats, np.append(times[rows], times[rows.max(initial=-1) + 1 :]), **details)
        trial.answers = times[rows][np.unique(beats[rows], return_index=True)[1]]
        return trial

    @cached_property
    def lag_ms(self) -> float:
        """The usual asynchrony, if it is over a quarter of a beat, and otherwise 0.

        Taps are looked for around it, so that those near half a beat all answer on the same side.
        """
        angles = phases(self.onsets, self.taps - self.offset_ms / 1000)
        if len(angles) < 5:
            return 0.0
        if self.answers is not None and not np.isnan(self.answers).all():
            usual_ms = float(np.nanmedian(self.asynchronies_ms))
        else:
            vector = np.exp(1j * angles).mean()
            usual_ms = self.beat_ms * np.angle(vector) / (2 * np.pi) if abs(vector) >= 0.5 else 0.0
        return float(usual_ms) if abs(usual_ms) > self.beat_ms / 4 else 0.0

    @property
    def other_lag_ms(self) -> float | None:
        """A second mean asynchrony, one beat from `lag_ms`, that the taps do not rule out.

        On a beat of 300 ms, 100 ms early looks like 200 ms late.
        """
        if not self.lag_ms:
            return None
        other_ms = self.lag_ms - float(np.copysign(self.beat_ms, self.lag_ms))
        if self.answers is not None:
            is_doubtful = self.may_be_lists and abs(other_ms) < abs(self.lag_ms)
        else:
            is_doubtful = abs(other_ms) <= max(1000 * LONGEST_DELAY_S, 0.6 * self.beat_ms)
        return other_ms if is_doubtful else None

    @property
    def player(self) -> str | None:
        """Who tapped, if a label says so."""
        named = (str(self.labels[name]) for name in PLAYER if self.labels.get(name) is not None)
        return next(named, None)

    @property
    def beat_ms(self) -> float:
        """The usual time between onsets. 0 if there are fewer than two."""
        return 1000 * float(np.median(np.diff(self.onsets))) if len(self.onsets) > 1 else 0.0

    @property
    def asynchronies_ms(self) -> Floats:
        """For each onset, its tap less the onset. NaN if it has no tap."""
        if self.answers is not None:
            return (self.answers - self.onsets) * 1000 - self.offset_ms
        errors = np.full(len(self.onsets), np.nan)
        if len(self.onsets):
            edges = self._edges()
            taps = self.taps - self.offset_ms / 1000
            taps = taps[(taps >= edges[0]) & (taps < edges[-1])]
            onset = np.searchsorted(edges, taps, "right") - 1
            error = (taps - self.onsets[onset]) * 1000
            closest = np.argsort(np.abs(error - self.lag_ms), kind="stable")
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
        return keep_time(self).summary()

    def to_csv(self) -> bytes:
        """A CSV file that `load_taps` reads: a row per onset or tap, by time."""
        times = {"onset": self.onsets, "tap": self.taps, "feedback": self.feedback}
        events = sorted((time, event) for event in times for time in times[event].tolist())
        answered = {} if self.answers is None else dict(zip(self.answers, self.onsets, strict=True))
        labels = {name: value for name, value in self.labels.items() if name not in HEADER}
        rows = []
        for time, event in events:
            onset = round(answered.get(time, np.nan), 6) if event == "tap" else None
            rows.append(
                (event, round(time, 6), self.offset_ms, self.title, onset, *labels.values())
            )
        return write_table([*HEADER, *labels], rows)

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> Path:
        """Write `to_csv` to a file. Only saved taps are replaced, unless `overwrite` is true."""
        is_ours = starts_with(",".join(HEADER[:3]).encode())
        return save_file(path, self.to_csv(), is_ours=is_ours, overwrite=overwrite)

    def __repr__(self) -> str:
        return f"<Taps {self.title!r}: {len(self.onsets)} onsets, {len(self.taps)} taps>"

    def _repr_html_(self) -> str:
        from rhythmlab.analysis.labels import render  # Only now, so a study starts sooner.

        return render("taps.html", taps=self, models=keep_time(self))

    def _edges(self) -> Floats:
        """Where each onset's share of time begins, and where the last one's ends."""
        half = np.diff(self.onsets) / 2 if len(self.onsets) > 1 else np.array([0.25])
        inner = (self.onsets[1:] + self.onsets[:-1]) / 2
        edges = np.concatenate([self.onsets[:1] - half[0], inner, self.onsets[-1:] + half[-1]])
        return edges + self.lag_ms / 1000


def keep_time(play: Play | Taps | Iterable[Play | Taps]) -> Timekeeping:
    """Fit every model of timekeeping that the taps allow. Trials are pooled, less practice.

    Each trial keeps its own mean, so the SD and the models describe what varies within trials.
    """
    given: Any = play.values() if isinstance(play, Mapping) else play
    if isinstance(given, str | PathLike) and Path(given).is_dir():
        raise RhythmLabError("is a folder. Write rl.keep_time(rl.load_trials(folder)).", given)
    every = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    counted = [one for one in every if getattr(one, "labels", {}).get("practice") is not True]
    trials = list(map(_trial_of, counted or every))
    if not trials:
        raise RhythmLabError("There are no trials in this list.")
    return fit_models(trials)


def _trial_of(play: Play | Taps) -> Trial:
    if isinstance(play, Taps):
        taps = play.taps - play.offset_ms / 1000
        lags = play.lag_ms, play.other_lag_ms
        errors, intervals = play.asynchronies_ms, play.continuation_ms
        return Trial(play.onsets, taps, errors, intervals, True, *lags, play.player)
    result = as_result(play)
    replay, hits = result.replay, result.timed_hits()
    onsets = np.unique(replay.chart.time[result.played_notes])
    # A chord is one onset, with the mean error of its hits.
    place = np.searchsorted(onsets, replay.chart.time[hits.note])
    count = np.bincount(place, minlength=len(onsets))
    errors = np.bincount(place, hits.error_ms, len(onsets)) / np.where(count, count, np.nan)
    return Trial(onsets / replay.rate, replay.time / replay.rate - result.offset_ms / 1000, errors)


def blank_missing_codes(times: Floats) -> Floats:
    """Blank each of `MISSING_CODES` that is out of order, or far from the other times."""
    is_code = np.isin(times, MISSING_CODES)
    real = np.where(is_code, np.nan, times)
    if not is_code.any() or np.count_nonzero(~np.isnan(real)) < 2:
        return times
    reach = 1.5 * np.median(np.diff(np.sort(real[~np.isnan(real)])))
    latest_before = np.fmax.accumulate(real)
    earliest_after = np.fmin.accumulate(real[::-1])[::-1]
    is_out_of_order = (times < latest_before) | (times > earliest_after)
    is_far = (times < np.nanmin(real) - reach) | (times > np.nanmax(real) + reach)
    return np.where(is_code & (is_out_of_order | is_far), np.nan, times)


def _numbers(values: ArrayLike, name: str) -> Floats:
    try:
        times = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        times = np.array(np.inf)
    if times.ndim != 1 or np.isinf(times).any():
        raise RhythmLabError(f"The {name} must be a list of times in seconds, such as [0.5, 1.0].")
    return times


def seem_intervals(values: Floats) -> bool:
    """Whether they stay about one size and do not keep rising, as times would."""
    values = values[~np.isnan(values)]
    if len(values) < 4:
        return False
    steps = np.diff(values)
    is_ordered = (steps.min() >= 0 or steps.max() <= 0) and steps.any()
    if is_ordered or np.mean(steps > 0) >= 0.8:
        return False
    low, high = np.quantile(values, [0.1, 0.9])
    return bool(high < 4 * low)


def _times(values: ArrayLike, name: str) -> Floats:
    """Sorted seconds, without the blanks."""
    times = _numbers(values, name)
    times = blank_missing_codes(times) if name == "taps" else times
    if seem_intervals(times):
        raise RhythmLabError(
            f"The {name} do not keep rising, so they seem to be intervals. Give times in order: "
            "np.cumsum adds intervals up."
        )
    times = np.sort(times[~np.isnan(times)])
    gaps = np.diff(np.unique(times))
    if len(gaps) and np.median(gaps) > LONGEST_BEAT_S:
        raise RhythmLabError(
            f"The {name} are about {np.median(gaps):.0f} apart, so they seem to be milliseconds. "
            "Give seconds: divide them by 1000."
        )
    return times
