"""The one judge. The live game, a bot, a test and a what-if plot all feed it the same way."""

import math
from bisect import insort

from rhythmlab.chart import Chart
from rhythmlab.judging.holds import Ending, Hold
from rhythmlab.judging.judgment import Judgment
from rhythmlab.judging.rule_sets import resolve
from rhythmlab.judging.rules import Rules
from rhythmlab.judging.score import Score
from rhythmlab.judging.targets import Section, targets_for


class Judge:
    """Turns stamped presses and releases into judgments, one input at a time.

    Times come in as raw song seconds; inside, they are whole microseconds less the offset.
    Every input first settles all that fell due before it, which is why verdicts do not depend
    on how often `advance` is called. Each of the four calls returns the judgments that it gave.

    >>> judge = Judge(Chart.from_notes([1.0, 2.0]), "runner")
    >>> judge.press(1.02, lane=0)
    [Judgment(note=0, part='tap', time=1.0, lane=0, verdict='success', error_ms=20.0)]
    >>> [judgment.verdict for judgment in judge.advance(2.2)]
    ['miss']
    """

    def __init__(
        self,
        chart: Chart,
        rules: Rules | str | None = None,
        *,
        offset_ms: float = 0.0,
        rate: float = 1.0,
        section: Section = None,
    ) -> None:
        self.chart, self.rules = chart, resolve(rules, chart)
        self.offset_ms, self.rate = offset_ms, rate
        self.offset_us = round(offset_ms * 1000 * rate)
        self.targets = targets_for(chart, self.rules, rate, section)
        self.judgments: list[Judgment] = []
        self.used: list[int] = []
        """The notes that presses have used up, in order."""
        self.taken: int | None = None
        """The note that the latest press took."""
        self._open: list[bool] = self.targets.played.tolist()
        self._holds: dict[int, Hold] = {}
        self._deadlines = self.targets.deadlines.copy()
        self._score = Score(self.targets)

    def press(self, time: float, lane: int) -> list[Judgment]:
        """A key went down. It takes the first open note within its reach, and only that one."""
        already = len(self.judgments)
        now = self._catch_up(time)
        note = self.taken = self._pick(now, lane)
        if note is not None:
            self.used.append(note)
            verdict = self.targets.verdict(note, now, lane)
            self._close(note, now, verdict, now - self.targets.time[note])
        else:
            self._press_nothing(now, lane)
        return self.judgments[already:]

    def release(self, time: float, lane: int) -> list[Judgment]:
        """A key came up. Only a hold cares."""
        already = len(self.judgments)
        now = self._catch_up(time)
        if self._holds:
            for hold in self._holds_in(lane):
                if hold.down:
                    hold.down = False
                    self._follow(hold, hold.release(now))
        return self.judgments[already:]

    def advance(self, watermark: float) -> list[Judgment]:
        """Every input before this time has been given, so what is overdue was missed."""
        already = len(self.judgments)
        self._catch_up(watermark)
        return self.judgments[already:]

    def finish(self) -> list[Judgment]:
        """No more inputs will come."""
        return self.advance(math.inf)

    def is_open(self, note: int) -> bool:
        """Whether a press can still take this note."""
        return self._open[note]

    def is_held(self, note: int) -> bool:
        """Whether this hold is under way with its key down."""
        return note in self._holds and self._holds[note].down

    @property
    def score(self) -> Score:
        """The totals so far."""
        if self._score.seen < len(self.judgments):
            self._score.add(self.judgments[self._score.seen :])
        return self._score

    @property
    def combo(self) -> int:
        return self.score.combo

    @property
    def max_combo(self) -> int:
        return self.score.max_combo

    @property
    def accuracy(self) -> float:
        return self.score.accuracy

    def _catch_up(self, time: float) -> int:
        """Settle every deadline before `time`, soonest first, and return it in microseconds."""
        try:
            now = round(time * 1e6) - self.offset_us
        except OverflowError:
            now = 2**62 if time > 0 else -(2**62)
        deadlines = self._deadlines
        while deadlines and -deadlines[-1][0] < now:
            due, note = deadlines.pop()
            due, note = -due, -note
            if self._open[note]:
                self._close(note, due, "miss", None)
            elif note in self._holds and self._holds[note].deadline == due:
                self._follow(self._holds[note], self._holds[note].expire())
        return now

    def _pick(self, now: int, lane: int) -> int | None:
        for note in self.targets.within_reach(now, lane):
            if self._open[note]:
                return note
            if self.targets.blocks(note, now):
                break
        return None

    def _close(self, note: int, now: int, verdict: str, error: int | None) -> None:
        """A note was pressed or missed. A tap is done; a hold has only begun."""
        self._open[note] = False
        if not self.targets.is_hold[note]:
            self._give(note, "tap", verdict, error)
            return
        hold = self._holds[note] = self.targets.hold(self.targets, note, verdict, error)
        if not hold.once:
            self._give(note, "head", verdict, error)
        self._follow(hold, hold.begin(now))

    def _press_nothing(self, now: int, lane: int) -> None:
        for hold in self._holds_in(lane):
            hold.press(now)
            self._follow(hold, None)
        if self.targets.is_empty(now, lane):
            self.judgments.append(Judgment(-1, "empty", now / 1e6, lane, "empty", math.nan))

    def _holds_in(self, lane: int) -> list[Hold]:
        return [hold for note, hold in self._holds.items() if self.targets.lane[note] == lane]

    def _follow(self, hold: Hold, ending: Ending | None) -> None:
        """Give a hold its last judgment, or come back to it at its deadline."""
        if ending is None:
            insort(self._deadlines, (-hold.deadline, -hold.note))
        else:
            del self._holds[hold.note]
            self._give(hold.note, "hold" if hold.once else "release", *ending)

    def _give(self, note: int, part: str, verdict: str, error: int | None) -> None:
        targets = self.targets
        time = float(self.chart.end[note]) if part == "release" else targets.seconds[note]
        error_ms = math.nan if error is None else error / (1000 * self.rate)
        self.judgments.append(Judgment(note, part, time, targets.lane[note], verdict, error_ms))
