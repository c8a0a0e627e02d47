"""Everything that one play can tell, each part worked out when it is first asked for."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from rhythmlab.analysis.arguments import Play, as_result
from rhythmlab.analysis.breakdown import COLUMNS, breakdown
from rhythmlab.analysis.calibration import SLIGHT_MS, OffsetAdvice, suggest_offset
from rhythmlab.analysis.card import result_card
from rhythmlab.analysis.diagnosis.advice import lost_to_mines, next_steps
from rhythmlab.analysis.diagnosis.findings import Diagnosis
from rhythmlab.analysis.notes import Notes, note_table
from rhythmlab.analysis.passages import worst_bars
from rhythmlab.analysis.rejudging import what_if
from rhythmlab.analysis.stats.frame_grid import frame_grid_hz
from rhythmlab.analysis.stats.level import BiasAndSpread, bias_and_spread, median_interval
from rhythmlab.analysis.stats.trend import Drift, fit_drift
from rhythmlab.analysis.tapping.taps import keep_time
from rhythmlab.analysis.tapping.timekeeping import Timekeeping
from rhythmlab.errors import RhythmLabError
from rhythmlab.estimate import Estimate, Floats
from rhythmlab.judging import Result
from rhythmlab.judging.result import TimedHits

if TYPE_CHECKING:
    import pandas as pd

MISLEADING_MS = 20.0


class Analysis:
    """The answers about one play. A model is None where the hits are too few for it."""

    def __init__(self, result: Result) -> None:
        self.result = result

    @cached_property
    def hits(self) -> TimedHits:
        """The presses that earned a grade, as columns."""
        return self.result.timed_hits()

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The figures of a results screen."""
        return self.result.summary()

    @cached_property
    def bias_and_spread(self) -> BiasAndSpread | None:
        """The player's mean and SD, with the tails that the widest window cut off put back."""
        return bias_and_spread(self.hits.error_ms, self.window_ms)

    @property
    def window_ms(self) -> tuple[float, float]:
        """The earliest and the latest error that a hit can have."""
        edges = [
            ms for grade in self.result.rules.grades for ms in (-grade.early_ms, grade.late_ms)
        ]
        seen = np.concatenate([edges, self.hits.error_ms])  # A hold can be saved from further out.
        return float(seen.min()), float(seen.max())

    @cached_property
    def releases(self) -> BiasAndSpread | None:
        """How holds were let go, under any rules. One more than half a second off was not timed."""
        errors = self.notes_as_judged["release_ms"]
        return bias_and_spread(errors[np.abs(errors) < 500])

    @cached_property
    def key_down_ms(self) -> dict[int, Floats]:
        """For each lane that has any, how long its key stayed down on each tap that was hit."""
        replay, hits = self.result.replay, self.hits
        ms = (replay.release - replay.time)[hits.press] * 1000 / replay.rate
        is_tap = np.isnan(replay.chart.end[hits.note]) & ~np.isnan(ms)
        key = replay.lane[hits.press]
        return {lane: ms[is_tap & (key == lane)] for lane in np.unique(key[is_tap]).tolist()}

    @cached_property
    def median_ms(self) -> Estimate | None:
        """The median error, with its interval."""
        return median_interval(self.hits.error_ms)

    @cached_property
    def offset(self) -> OffsetAdvice:
        """What to do about the offset."""
        return suggest_offset(self.result)

    @property
    def hits_mislead(self) -> bool:
        """Whether so many presses took the wrong note, or none, that the hits hide the bias."""
        best, mean = self.offset.best_ms, self.summary["mean_ms"]
        if best is None:
            return False
        return mean is None or abs(self.result.offset_ms + mean - best.value) > MISLEADING_MS

    @property
    def centred(self) -> "Analysis":
        """The play under its best offset, where no habit hides behind a wrong one."""
        is_off = self.offset.change_needed or self.offset.ambiguous
        return self._under_best_offset if is_off else self

    @cached_property
    def coached(self) -> Result:
        """The play that the coach looks at. Only an offset that is far off is set right."""
        result, errors = self.result, self.hits.error_ms
        if len(errors) > 0.8 * len(result.played_notes) and abs(np.median(errors)) < SLIGHT_MS:
            return result
        best = self.offset.best_ms
        if best is None or abs(best.value - result.offset_ms) < SLIGHT_MS:
            return result
        moved = self._under_best_offset.result
        return moved if moved.accuracy >= result.accuracy else result

    @cached_property
    def _under_best_offset(self) -> "Analysis":
        advice = self.offset
        assert advice.best_ms is not None
        return Analysis(advice.rejudged or what_if(self, offset_ms=round(advice.best_ms.value)))

    @cached_property
    def drift(self) -> Drift | None:
        """How the errors, and their spread, change along the song."""
        return fit_drift(self.hits.time / self.result.replay.rate, self.hits.error_ms)

    @cached_property
    def losses(self) -> "pd.DataFrame":
        """The lost accuracy, by cause."""
        import pandas as pd

        played, centred = self.result, self.centred.result
        lost = {"offset": max(centred.accuracy - played.accuracy, 0.0)}
        if played.rules.has_mines and len(played.replay.chart.mines):
            lost["mines"] = lost_to_mines(centred)
        # Some rules count a chord once, or count stray presses, so the notes' points need scaling.
        left = max(1 - played.accuracy - sum(lost.values()), 0.0)
        points = self.diagnosis.lost_by_cause(self.centred.notes_as_judged)
        total = sum(points.values())
        if total < 1e-6:
            lost |= points | {"misses": left}
        else:
            lost |= {cause: left * part / total for cause, part in points.items()}
        column = pd.Series(lost).rename_axis("cause")
        return pd.DataFrame({"lost": column, "accuracy": played.accuracy + column.cumsum()})

    @cached_property
    def notes(self) -> Notes:
        """A row for each note of `coached`."""
        return self.notes_as_judged if self.coached is self.result else note_table(self.coached)

    @cached_property
    def notes_as_judged(self) -> Notes:
        """A row for each note of `result`."""
        return note_table(self.result)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        """The coach's model of this play."""
        is_timed, is_moved = self.offset.best_ms is not None, self.coached is not self.result
        return Diagnosis([self.notes], self.result, is_timed, is_moved)

    def by(self, grouping: str = "lane") -> "pd.DataFrame":
        """A row per lane, hand, kind, subdivision, density, gap, pattern or part."""
        import pandas as pd

        return pd.DataFrame(self.groups(grouping), columns=[grouping, *COLUMNS]).set_index(grouping)

    def groups(self, grouping: str) -> list[dict[str, Any]]:
        """The rows of `by`, as dictionaries."""
        return breakdown(self.result, grouping)

    def worst_bars(self, count: int = 5) -> "pd.DataFrame":
        """The bars that cost most once the offset is set right, worst first."""
        import pandas as pd

        if not isinstance(count, int | np.integer) or count < 0:
            raise RhythmLabError(f"Ask for a whole number of bars, not {count!r:.40}.")
        notes = self.centred.notes_as_judged
        return pd.DataFrame(worst_bars(notes, self.result.replay.chart.music_data, count))

    @cached_property
    def timekeeping(self) -> Timekeeping:
        """Circular statistics, autocorrelation and phase correction."""
        return keep_time(self.result)

    @cached_property
    def frame_grid_hz(self) -> int | None:
        """The frame rate whose grid the presses sit on, if they do."""
        replay = self.result.replay
        return frame_grid_hz(replay.time / replay.rate, self.summary["sd_ms"] or 0)

    @cached_property
    def findings(self) -> list[str]:
        """A sentence for each weakness and habit that is more than noise, costliest first."""
        return [finding.sentence for finding in self.diagnosis.findings]

    @cached_property
    def advice(self) -> tuple[str, str, str]:
        """Three sentences on what to do next."""
        return next_steps(self.diagnosis, self.result, self.offset)

    def __repr__(self) -> str:
        return "\n".join([repr(self.result), *self.advice])

    def _repr_html_(self) -> str:
        return result_card(self)


def analyse(play: Play) -> Analysis:
    """The answers about a result, or about a replay as it was played."""
    return play if isinstance(play, Analysis) else Analysis(as_result(play))
