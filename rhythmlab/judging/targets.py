"""A chart as a rule set sees it: which notes a press could take, and what each would earn.

Nothing here depends on earlier presses. The judge adds the state; the reaction tables need none.
Times are whole microseconds of song time.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from rhythmlab.chart import Chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging.rules.holds import HOLDS
from rhythmlab.judging.rules.matching import MATCHING, Times
from rhythmlab.judging.rules.rules import Rules
from rhythmlab.judging.rules.windows import Windows

LONGEST_S = 1e7
MOST_IN_REACH = 1000
Section = tuple[float, float] | None


def check_timing(offset_ms: float, rate: float) -> None:
    """Refuse an offset or a rate that no play can have."""
    if not abs(offset_ms) <= LONGEST_S:
        raise RhythmLabError(f"An offset is a number of milliseconds, not {offset_ms}.")
    if not 0.01 <= rate <= 100:
        raise RhythmLabError(f"A rate is from 0.01 to 100, where 1 is as written, not {rate}.")


def microseconds(seconds: ArrayLike) -> Times:
    """Seconds as whole microseconds."""
    return np.asarray(np.rint(np.multiply(seconds, 1e6)), dtype=np.int64)


class Targets:
    """The notes of a chart, or of a section of it, laid out for one rule set at one rate.

    Where the rules have mines, they are numbered on from the last note.
    """

    def __init__(self, chart: Chart, rules: Rules, rate: float, section: Section) -> None:
        self.rules, self.rate, self.section = rules, rate, section
        self.count, self.kind, self.scratch = len(chart), chart.kind, chart.scratch
        self.hold = HOLDS[rules.holds]
        mines = np.reshape(chart.mines if rules.mine_ms else (), (-1, 2))
        seconds = np.concatenate([chart.time, mines[:, 0]])
        lane = np.concatenate([chart.lane, mines[:, 1].astype(np.int64)])
        time = microseconds(seconds)
        end = time.copy()
        if rules.holds != "as taps":
            end[: self.count] = microseconds(np.fmax(chart.time, chart.end))
        start, stop = section or (-np.inf, np.inf)
        played = (start <= seconds) & (seconds < stop)
        if rules.holds == "ungraded":
            played &= end == time

        # Plain lists, since Python reads one item of a list much faster than one of an array.
        self.time: list[int] = time.tolist()
        self.end: list[int] = end.tolist()
        self.seconds: list[float] = seconds.tolist()
        self.lane: list[int] = lane.tolist()
        self.played: list[bool] = played.tolist()
        self.has_mines = len(mines) > 0

        self.lanes: dict[int, Lane] = {}
        last = time.copy()
        for key in range(chart.lanes):
            shared = MATCHING[rules.matching].across_lanes
            notes = np.flatnonzero(played & ((lane == key) | shared))
            notes = notes[np.argsort(time[notes], kind="stable")]
            self.lanes[key] = Lane(self, key, notes, time[notes], end[notes])
            last[notes] = np.maximum(last[notes], self.lanes[key].closes)
        last[self.count :] = time[self.count :]
        soonest_last = np.argsort(last, kind="stable")[::-1]
        self.deadlines: list[tuple[int, int]] = list(
            zip((-last[soonest_last]).tolist(), (-soonest_last).tolist(), strict=True)
        )
        """(When, which) for each note. Negated, so that the soonest is at the end, ready to pop."""


class Lane:
    """The notes that one key can take, oldest first, with the first and last moment for each."""

    def __init__(self, targets: Targets, key: int, notes: Times, time: Times, end: Times) -> None:
        rules = self.rules = targets.rules
        self.key, self.count, self.has_mines = key, targets.count, targets.has_mines
        self.time, self.end = targets.time, targets.end
        self.kind, self.lane = targets.kind, targets.lane
        self.is_scratch = key in targets.scratch
        extra = rules.scratch_extra_ms if self.is_scratch else 0.0

        def windows(widths: Sequence[tuple[float, float]]) -> Windows:
            named = zip(rules.verdicts, widths, strict=False)
            grades = [(name, early + extra, late + extra) for name, (early, late) in named]
            return Windows(grades, rules.edges, targets.rate)

        self.windows = windows([(grade.early_ms, grade.late_ms) for grade in rules.grades])
        self.release_windows = windows(rules.release_ms) if rules.release_ms else self.windows
        keeping = [rank for rank, grade in enumerate(rules.grades) if grade.keeps_combo]
        self.last_combo_grade = max(keeping, default=0)
        limit = self.windows.limit
        self.early = max(*self.windows.early, limit(rules.early_miss_ms))
        self.late = max(*self.windows.late, limit(rules.late_miss_ms))
        self.mine, self.second_key = limit(rules.mine_ms), limit(rules.second_key_ms)
        self.empty = rules.empty_ms and (limit(rules.empty_ms[0]), limit(rules.empty_ms[1] + extra))

        if (time[MOST_IN_REACH:] - time[:-MOST_IN_REACH] <= self.early + self.late).any():
            raise RhythmLabError(
                f"Lane {key} has over {MOST_IN_REACH:,} notes within reach of one press. "
                "Thin the chart, or narrow the windows."
            )

        self.matching = MATCHING[rules.matching](self.time, self.windows)
        closes = self.matching.closes(time, end, self.late)
        self.notes: list[int] = notes.tolist()
        self.opens: list[int] = (time - self.early).tolist()
        self.closes: list[int] = np.minimum.accumulate(closes[::-1])[::-1].tolist()

    def within_reach(self, now: int) -> list[int]:
        """The notes and mines that a press could take, in the order in which it tries them."""
        near = self.notes[bisect_left(self.closes, now) : bisect_right(self.opens, now)]
        if self.has_mines:
            near = [n for n in near if n < self.count or abs(now - self.time[n]) <= self.mine]
        return self.matching.order(near, now) if len(near) > 1 else near

    def verdict(self, note: int, now: int) -> str:
        """What a press earns if it takes this note."""
        return (
            self.windows.verdict(now - self.time[note]) if self.lane[note] == self.key else "miss"
        )

    def blocks(self, note: int, now: int) -> bool:
        """Whether this note, once hit, swallows a press instead of passing it on."""
        is_tap = note < self.count and self.end[note] == self.time[note]
        return self.matching.locks and is_tap and now < self.time[note]

    def is_empty(self, now: int) -> bool:
        """Whether a press that takes no note is near enough to one to be punished."""
        return self.empty is not None and bool(
            self.between(now - self.empty[1], now + self.empty[0])
        )

    def is_big(self, note: int) -> bool:
        """Whether a second press of this key can be part of hitting this note."""
        if not self.rules.second_key_ms or note >= self.count:
            return False
        return self.kind[note] == "big" and self.lane[note] == self.key

    def between(self, first: int, last: int) -> list[int]:
        """The notes whose own time is from `first` to `last`."""
        start = bisect_left(self.opens, first - self.early)
        return self.notes[start : bisect_right(self.opens, last - self.early)]


_latest: WeakKeyDictionary[Chart, Targets] = WeakKeyDictionary()


def targets_for(chart: Chart, rules: Rules, rate: float, section: Section) -> Targets:
    """A chart's targets. The latest are kept, so that a thousand bots lay the chart out once."""
    known = _latest.get(chart)
    if known is None or (known.rules, known.rate, known.section) != (rules, rate, section):
        known = _latest[chart] = Targets(chart, rules, rate, section)
    return known
