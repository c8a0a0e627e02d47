"""A chart as a rule set sees it: which notes a press could take, and what each would earn.

Nothing here depends on earlier presses. The judge adds the state; the reaction tables need none.
Times are whole microseconds of song time.
"""

from bisect import bisect_left, bisect_right
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from rhythmlab.chart import Chart
from rhythmlab.judging.holds import HOLDS
from rhythmlab.judging.matching import MATCHING, Times
from rhythmlab.judging.rules import Rules
from rhythmlab.judging.windows import Windows

Section = tuple[float, float] | None


def microseconds(seconds: ArrayLike) -> Times:
    """Seconds as whole microseconds."""
    return np.rint(np.asarray(seconds, dtype=float) * 1e6).astype(np.int64)


class Queue(NamedTuple):
    """The notes that one key can take, oldest first, with the first and last moment for each."""

    notes: list[int]
    opens: list[int]
    closes: list[int]


NO_NOTES = Queue([], [], [])


class Targets:
    """The notes of a chart, or of a section of it, laid out for one rule set at one rate."""

    def __init__(self, chart: Chart, rules: Rules, rate: float, section: Section) -> None:
        self.rules, self.rate, self.section = rules, rate, section
        self.windows = Windows([grade[:3] for grade in rules.grades], rules.edges, rate)
        tails = zip(self.windows.names, rules.release_ms, strict=False)
        release = [(name, early, late) for name, (early, late) in tails]
        self.release_windows = Windows(release, rules.edges, rate) if release else self.windows
        keeping = [rank for rank, grade in enumerate(rules.grades) if grade.keeps_combo]
        self.last_combo_grade = max(keeping, default=0)
        self.early = max(*self.windows.early, self.windows.limit(rules.early_miss_ms))
        self.late = max(*self.windows.late, self.windows.limit(rules.late_miss_ms))

        time = microseconds(chart.time)
        end = time if rules.holds == "as taps" else microseconds(np.fmax(chart.time, chart.end))
        self.time: list[int] = time.tolist()
        self.end: list[int] = end.tolist()
        self.seconds: list[float] = chart.time.tolist()
        self.lane: list[int] = chart.lane.tolist()
        self.is_hold: list[bool] = (end > time).tolist()
        self.kind = chart.kind
        self.hold = HOLDS[rules.holds]
        self.matching = MATCHING[rules.matching](self.time, self.windows)

        start, stop = section or (-np.inf, np.inf)
        self.played = (start <= chart.time) & (chart.time < stop)
        self.queues: dict[int, Queue] = {}
        for lane in range(chart.lanes):
            mine = self.played if self.matching.across_lanes else self.played & (chart.lane == lane)
            self.queues[lane] = self._queue(np.flatnonzero(mine), time[mine], end[mine])
        distinct = list(self.queues.values())[: 1 if self.matching.across_lanes else None]
        self.deadlines = sorted(
            (-closes, -note)
            for queue in distinct
            for note, closes in zip(queue.notes, queue.closes, strict=True)
        )
        """Each note's last moment. Negated, so that the soonest is at the end, ready to pop."""

    def _queue(self, notes: Times, time: Times, end: Times) -> Queue:
        closes = self.matching.closes(time, end, self.late)
        in_order = np.minimum.accumulate(closes[::-1])[::-1]
        return Queue(notes.tolist(), (time - self.early).tolist(), in_order.tolist())

    def within_reach(self, now: int, lane: int) -> list[int]:
        """The notes that a press could take, in the order in which it tries them."""
        notes, opens, closes = self.queues.get(lane, NO_NOTES)
        near = notes[bisect_left(closes, now) : bisect_right(opens, now)]
        return self.matching.order(near, now) if len(near) > 1 else near

    def verdict(self, note: int, now: int, lane: int) -> str:
        """What a press earns if it takes this note."""
        return self.windows.verdict(now - self.time[note]) if lane == self.lane[note] else "miss"

    def blocks(self, note: int, now: int) -> bool:
        """Whether this note, once hit, swallows a press instead of passing it on."""
        return self.matching.locks and now < self.time[note]

    def is_empty(self, now: int, lane: int) -> bool:
        """Whether a press that takes no note is near enough to one to be punished."""
        if not self.rules.empty_ms:
            return False
        early, late = map(self.windows.limit, self.rules.empty_ms)
        notes = self.queues.get(lane, NO_NOTES).notes
        first = bisect_left(notes, now - late, key=self.time.__getitem__)
        return first < len(notes) and self.time[notes[first]] <= now + early


_latest: WeakKeyDictionary[Chart, Targets] = WeakKeyDictionary()


def targets_for(chart: Chart, rules: Rules, rate: float, section: Section) -> Targets:
    """A chart's targets. The latest are kept, so that a thousand bots lay the chart out once."""
    known = _latest.get(chart)
    if known is None or (known.rules, known.rate, known.section) != (rules, rate, section):
        known = _latest[chart] = Targets(chart, rules, rate, section)
    return known
