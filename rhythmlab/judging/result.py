"""Judging a whole replay, and what comes of it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rhythmlab.errors import RhythmLabError
from rhythmlab.judging.judge import Judge
from rhythmlab.judging.judgment import Judgment, Row
from rhythmlab.judging.replay import Replay
from rhythmlab.judging.rules.rules import Rules

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A replay's verdicts under one rule set and one offset."""

    replay: Replay
    rules: Rules
    offset_ms: float
    rows: tuple[Row, ...]
    counts: dict[str, int]
    """How often each of the rules' verdicts was given, zeros included."""
    accuracy: float
    """Points as a share of the most possible, by the rules' weights."""
    max_combo: int

    @cached_property
    def judgments(self) -> tuple[Judgment, ...]:
        """In the order in which the judge gave them."""
        return tuple(map(Judgment._make, self.rows))

    @property
    def hits(self) -> "pd.DataFrame":
        """A row per judgment, by time: note, part, time, lane, verdict, error_ms."""
        import pandas as pd

        return pd.DataFrame(self.columns)

    @property
    def errors_ms(self) -> NDArray[np.float64]:
        """The error of each press that took a note, by the note's time. Releases are left out."""
        return self._of_presses("error_ms")

    @property
    def error_times(self) -> NDArray[np.float64]:
        """The time of the note behind each of `errors_ms`, in seconds."""
        return self._of_presses("time")

    @property
    def error_notes(self) -> NDArray[np.int64]:
        """The chart's row behind each of `errors_ms`."""
        return self._of_presses("note")

    @property
    def disputed_counts(self) -> Mapping[str, int] | None:
        """The counts that another game recorded, if they should match ours and do not."""
        replay = self.replay
        as_played = (self.rules, self.offset_ms) == (replay.rules, replay.offset_ms)
        differs = as_played and replay.recorded_counts != self.counts
        return replay.recorded_counts if differs else None

    def histogram(self) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """The edges in ms and the counts of `errors_ms`, in round bins with one centred on 0."""
        errors = self.errors_ms
        windows = [ms for grade in self.rules.grades for ms in (grade.early_ms, grade.late_ms)]
        reach = max(*windows, float(np.abs(errors).max(initial=1.0)))
        wanted = reach / (20 if len(errors) < 400 else 50)
        decade = 10.0 ** math.floor(math.log10(wanted))
        width = next(step * decade for step in (1, 2, 5, 10) if step * decade >= wanted)
        each_side = math.ceil(reach / width - 0.5)
        edges = (np.arange(-each_side, each_side + 2) - 0.5) * width
        return edges, np.histogram(errors, edges)[0]

    def summary(self, **options: Any) -> Mapping[str, Any]:
        """The figures of a results screen: accuracy, mean_ms, sd_ms, unstable_rate and more."""
        from rhythmlab.judging.summary import summarise

        return summarise(self, **options)

    def _repr_html_(self) -> str:
        from rhythmlab.analysis.report.card import result_card

        return result_card(self)

    def __repr__(self) -> str:
        text = f"{self.replay.chart.title!r} under {self.rules.name}: {self.accuracy:.2%}"
        recorded = self.disputed_counts
        beside = f"; the game itself recorded {recorded}" if recorded else ""
        return f"<Result of {text}, {self.counts}{beside}>"

    @cached_property
    def columns(self) -> dict[str, NDArray[Any]]:
        """The columns of `hits` as arrays, which needs no pandas."""
        types = (np.int64, object, float, np.int64, object, float)
        columns = {
            name: np.fromiter(map(itemgetter(place), self.rows), types[place], len(self.rows))
            for place, name in enumerate(Judgment._fields)
        }
        order = np.lexsort((columns["note"], columns["time"]))
        return {name: column[order] for name, column in columns.items()}

    @cached_property
    def _pressed(self) -> NDArray[np.bool_]:
        timed = ~np.isnan(self.columns["error_ms"])
        return np.asarray(timed & (self.columns["part"] != "release"))

    def _of_presses(self, column: str) -> NDArray[Any]:
        return np.asarray(self.columns[column][self._pressed])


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
    if not isinstance(replay, Replay):
        raise RhythmLabError(
            f"judge needs a Replay, not a {type(replay).__name__}. "
            "Pass result.replay, or open a file with load_replay."
        )
    offset_ms = replay.offset_ms if offset_ms is None else float(offset_ms)
    referee = Judge(
        replay.chart,
        replay.rules if rules is None else rules,
        offset_ms=offset_ms,
        rate=replay.rate,
        section=replay.section,
    )
    referee.play_through(replay)
    rows, score = tuple(referee.rows), referee.score
    return Result(
        replay, referee.rules, offset_ms, rows, score.counts, score.accuracy, score.max_combo
    )
