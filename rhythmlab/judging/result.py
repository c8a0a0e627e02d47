"""Judging a whole replay, and what comes of it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rhythmlab.estimate import Floats, mean_interval
from rhythmlab.judging.judge import Judge
from rhythmlab.judging.judgment import Judgment
from rhythmlab.judging.replay import Replay
from rhythmlab.judging.rules.rules import Rules

if TYPE_CHECKING:
    import pandas as pd


class TimedHits(NamedTuple):
    """The timed hits of a play, by time, as columns."""

    time: Floats
    """When each was due, in seconds."""
    note: NDArray[np.int64]
    lane: NDArray[np.int64]
    error_ms: Floats
    press: NDArray[np.int64]
    """The row in the replay of the press behind each."""


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A replay's verdicts under one rule set and one offset."""

    replay: Replay
    rules: Rules
    offset_ms: float
    judgments: tuple[Judgment, ...]
    """In the order in which the judge gave them."""
    counts: dict[str, int]
    """How often each of the rules' verdicts was given, zeros included."""
    accuracy: float
    """Points as a share of the most possible, by the rules' weights. 0 if nothing was judged."""
    max_combo: int
    score: int
    """The number that the game shows: `Rules.points` for each verdict, and drum rolls' hits."""
    is_full_combo: bool
    press_of_note: NDArray[np.int64]
    """For each note of the chart, the row in the replay of the press that took it, or -1."""
    details: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """Columns that these rules add to `hits`, with a value for each note of the chart."""

    @classmethod
    def of(cls, replay: Replay, live: Judge) -> Self:
        """What a judge has decided, once it has had all of `replay.strokes()`."""
        row_of_stroke = replay.stroke_rows()
        press_of_note = np.full(len(replay.chart), -1, dtype=np.int64)
        press_of_note[list(live.taken_by)] = row_of_stroke[list(live.taken_by.values())]
        details: dict[str, NDArray[Any]] = {}
        for policy in live.policies:
            details |= policy.details(replay, press_of_note)
        totals = live.totals
        is_as_played = (live.rules, live.offset_ms) == (replay.rules, replay.offset_ms)
        return cls(
            replay,
            live.rules,
            float(live.offset_ms),
            tuple(live.judgments),
            totals.counts,
            totals.accuracy if live.judgments else 0.0,
            totals.max_combo,
            replay.score if is_as_played and replay.score is not None else totals.score,
            totals.is_full_combo,
            press_of_note,
            details,
        )

    @property
    def hits(self) -> "pd.DataFrame":
        """A row per judgment, by time: note, part, time, lane, verdict, error_ms.

        A chart with holds adds release_error_ms, on the last row of each hold. Rules in
        which the player aims add aim_error, cause and more.
        """
        import pandas as pd

        has_holds = np.isin(self.columns["part"], ["hold", "release"]).any()
        return pd.DataFrame(self.columns).drop(columns=[] if has_holds else "release_error_ms")

    def timed_hits(self, releases: bool = False) -> TimedHits:
        """The presses that earned a grade, which every figure on timing is made from.

        A miss is never one, even if a press caused it. A hold's release is one only if asked for.
        """
        rows = self._is_graded if releases else self.is_timed_hit
        time, note, lane, error_ms = (self.columns[name][rows] for name in TimedHits._fields[:4])
        return TimedHits(time, note, lane, error_ms, self.press_of_note[note])

    @property
    def errors_ms(self) -> Floats:
        """The error of each timed hit, by the note's time."""
        return self.timed_hits().error_ms

    @property
    def error_times(self) -> Floats:
        """The time of the note behind each of `errors_ms`, in seconds."""
        return self.timed_hits().time

    @property
    def error_notes(self) -> NDArray[np.int64]:
        """The chart's row behind each of `errors_ms`."""
        return self.timed_hits().note

    @property
    def played_notes(self) -> NDArray[np.int64]:
        """The chart's rows that were judged: all of them, in a full play."""
        notes = self.columns["note"]
        return np.flatnonzero(np.bincount(notes[notes >= 0]))

    @property
    def is_as_played(self) -> bool:
        """False for a what-if under other rules or another offset."""
        return (self.rules, self.offset_ms) == (self.replay.rules, self.replay.offset_ms)

    @property
    def disputed_counts(self) -> Mapping[str, int] | None:
        """The counts that another game recorded, if they should match ours and do not."""
        recorded = self.replay.recorded_counts
        return recorded if self.is_as_played and recorded != self.counts else None

    def histogram(self) -> tuple[Floats, NDArray[np.int64]]:
        """The edges in ms and the counts of `errors_ms`, in round bins with one centred on 0."""
        errors = self.errors_ms
        reach = max(self.rules.widest_ms, float(np.abs(errors).max(initial=1.0)))
        wanted = reach / (20 if len(errors) < 400 else 50)
        decade = 10.0 ** math.floor(math.log10(wanted))
        width = next(step * decade for step in (1, 2, 5, 10) if step * decade >= wanted)
        each_side = math.ceil(reach / width - 0.5)
        edges = (np.arange(-each_side, each_side + 2) - 0.5) * width
        return edges, np.histogram(errors, edges)[0]

    def summary(self, releases: bool = False) -> dict[str, Any]:
        """The figures of a results screen. One that lacks the hits for it is None.

        Negative is early. `sd_ms` divides by n - 1; `unstable_rate` is osu!'s: ten times the SD
        that divides by n. `mean_ci_ms` is a 95% interval that allows for related errors.

        >>> from rhythmlab.chart import Chart
        >>> replay = Replay.from_presses(Chart.from_notes([1, 2, 3]), [(0.99, 0), (1.97, 0)])
        >>> summary = judge(replay).summary()
        >>> summary["mean_ms"], summary["unstable_rate"], summary["misses"]
        (-20.0, 100.0, 1)
        """
        best, second = [*(self.counts[grade.name] for grade in self.rules.grades), 0][:2]
        errors = self.timed_hits(releases).error_ms
        some, mean = len(errors) > 0, mean_interval(errors)
        return {
            "accuracy": self.accuracy,
            "counts": dict(self.counts),
            "max_combo": self.max_combo,
            "top_grade_ratio": best / second if second else None,
            "hits": len(errors),
            "misses": self.counts.get("miss", 0),
            "early": int((errors < 0).sum()),
            "late": int((errors > 0).sum()),
            "mean_ms": float(errors.mean()) if some else None,
            "mean_ci_ms": (mean.low, mean.high) if mean else None,
            "median_ms": float(np.median(errors)) if some else None,
            "sd_ms": float(errors.std(ddof=1)) if mean else None,
            "unstable_rate": 10 * float(errors.std()) if mean else None,
            "mean_abs_ms": float(np.abs(errors).mean()) if some else None,
            "largest_ms": float(errors[np.abs(errors).argmax()]) if some else None,
        }

    def _repr_html_(self) -> str:
        """A notebook shows a result as it shows `rl.analyse(result)`."""
        from rhythmlab.analysis.play import Analysis  # pyproject.toml allows this import upward.

        return Analysis(self)._repr_html_()

    def __repr__(self) -> str:
        text = f"{self.replay.chart.title!r} under {self.rules.name}: "
        text += f"{self.accuracy:.2%}" if self.judgments else "no note was judged"
        text += "" if self.replay.ended_at is None else " (ended early)"
        recorded = self.disputed_counts
        beside = f"; the game itself recorded {recorded}" if recorded else ""
        return f"<Result of {text}, {self.counts}{beside}>"

    @cached_property
    def columns(self) -> dict[str, NDArray[Any]]:
        """The columns of `hits` as arrays, which needs no pandas."""
        types = (np.int64, object, float, np.int64, object, float)
        fields = zip(*self.judgments, strict=True) if self.judgments else [()] * len(types)
        columns = {
            name: np.fromiter(values, kind, len(values))
            for name, values, kind in zip(Judgment._fields, fields, types, strict=True)
        }
        order = np.lexsort((columns["note"], columns["time"]))
        columns["release_error_ms"] = self._release_errors_ms(columns)
        columns |= {name: values[columns["note"]] for name, values in self.details.items()}
        return {name: column[order] for name, column in columns.items()}

    def _release_errors_ms(self, columns: dict[str, NDArray[Any]]) -> Floats:
        """Release minus end: as the rules timed it, or else of the press that took the head."""
        replay, part = self.replay, columns["part"]
        errors = np.where(part == "release", columns["error_ms"], np.nan)
        rows = np.flatnonzero(((part == "hold") | (part == "release")) & np.isnan(errors))
        notes = columns["note"][rows]
        released = np.append(replay.release, np.nan)[self.press_of_note[notes]]  # -1 gives NaN.
        late_ms = (released - replay.chart.end[notes]) * 1000 / replay.rate - self.offset_ms
        errors[rows] = late_ms.round(3)
        return errors

    @cached_property
    def _is_graded(self) -> NDArray[np.bool_]:
        return np.asarray(~np.isnan(self.columns["error_ms"]) & (self.columns["verdict"] != "miss"))

    @cached_property
    def is_timed_hit(self) -> NDArray[np.bool_]:
        """`Judgment.is_timed_hit`, for all rows of `columns` at once."""
        return np.asarray(self._is_graded & (self.columns["part"] != "release"))


def judge(
    replay: Replay, rules: Rules | str | None = None, offset_ms: float | None = None
) -> Result:
    """Judge a replay. None means as it was played; an offset is taken off every stamp.

    >>> from rhythmlab.chart import Chart
    >>> replay = Replay.from_presses(Chart.from_notes([1.0, 2.0]), [(1.15, 0)])
    >>> judge(replay).counts
    {'success': 0, 'failure': 1, 'miss': 1}
    >>> judge(replay, offset_ms=100).counts
    {'success': 1, 'failure': 0, 'miss': 1}
    """
    live = Judge.for_replay(replay, rules, offset_ms)
    for stroke in replay.strokes():  # Each press and each release, in order.
        live.take(stroke)
    live.advance(replay.end)  # The notes that no press took are missed.
    return Result.of(replay, live)
