"""The one judge. The live game, a bot, a test and a what-if plot all feed it the same way."""

import math
from bisect import insort
from collections import defaultdict

from rhythmlab.chart import Chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging.judgment import Judgment, Row
from rhythmlab.judging.replay import Replay
from rhythmlab.judging.rules.holds import Ending, Hold
from rhythmlab.judging.rules.presets import resolve
from rhythmlab.judging.rules.rules import Rules
from rhythmlab.judging.score import Score
from rhythmlab.judging.targets import Lane, Section, check_timing, targets_for

FOR_EVER_S = 1e12


class Judge:
    """Turns stamped presses and releases into judgments, one input at a time.

    Times come in as raw song seconds; inside, they are whole microseconds less the offset.
    Every input first settles all that fell due before it, which is why verdicts do not depend
    on how often `advance` is called. `press`, `release`, `advance` and `finish` each return the
    judgments that they gave.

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
        check_timing(offset_ms, rate)
        self.chart, self.rules = chart, resolve(rules, chart)
        self.offset_ms, self.rate = offset_ms, rate
        self.offset_us = round(offset_ms * 1000 * rate)
        self.targets = targets_for(chart, self.rules, rate, section)
        self.rows: list[Row] = []
        self.used: list[int] = []
        """The notes that presses have used up, in order."""
        self.taken: int | None = None
        """The note that the latest press took."""
        self.holds: defaultdict[int, dict[int, Hold]] = defaultdict(dict)
        """For each lane, the holds that are under way, by note."""
        self._judgments: list[Judgment] = []
        self._open = self.targets.played.copy()
        self._deadlines = self.targets.deadlines.copy()
        self._keys_down: set[int] = set()
        self._second_key_until: dict[int, int] = {}
        self._score = Score(self.targets)

    def press(self, time: float, lane: int) -> list[Judgment]:
        """A key went down. It takes the first open note within its reach, and only that one."""
        already = len(self.judgments)
        self._press(time, lane)
        return self.judgments[already:]

    def release(self, time: float, lane: int) -> list[Judgment]:
        """A key came up. Only holds and mines care."""
        already = len(self.judgments)
        self._release(time, lane)
        return self.judgments[already:]

    def advance(self, watermark: float) -> list[Judgment]:
        """Every input before this time has been given, so what is overdue was missed."""
        already = len(self.judgments)
        self._catch_up(min(max(watermark, -FOR_EVER_S), FOR_EVER_S))
        return self.judgments[already:]

    def finish(self) -> list[Judgment]:
        """No more inputs will come."""
        return self.advance(FOR_EVER_S)

    def play_through(self, replay: Replay) -> None:
        """Take all of a replay's inputs that can matter, and finish."""
        mines = self.targets.has_mines
        # A tap with no recorded release must not stay down and set off every later mine.
        taps = replay.never_released() if mines else set()
        for time, lane, down in replay.each_input():
            if down:
                self._press(time, lane)
                if taps and (time, lane) in taps and not self.holds[lane]:
                    self._release(time, lane)
            elif mines or self.holds[lane]:
                self._release(time, lane)
        self._catch_up(FOR_EVER_S)

    def is_open(self, note: int) -> bool:
        """Whether a press can still take this note."""
        return self._open[note]

    def is_held(self, note: int) -> bool:
        """Whether this hold is under way with its key down."""
        hold = self.holds[self.targets.lane[note]].get(note)
        return hold is not None and hold.down

    @property
    def judgments(self) -> list[Judgment]:
        """Every judgment so far, in the order in which they were given."""
        self._judgments += map(Judgment._make, self.rows[len(self._judgments) :])
        return self._judgments

    @property
    def score(self) -> Score:
        """The totals so far."""
        if self._score.seen < len(self.rows):
            self._score.add(self.rows[self._score.seen :])
        return self._score

    @property
    def combo(self) -> int:
        """Verdicts in a row since one last broke the combo."""
        return self.score.combo

    @property
    def max_combo(self) -> int:
        """The longest combo so far."""
        return self.score.max_combo

    @property
    def accuracy(self) -> float:
        """Points as a share of the most possible so far."""
        return self.score.accuracy

    def _press(self, time: float, lane: int) -> None:
        now = self._catch_up(time)
        self._keys_down.add(lane)
        self.taken = None
        # This press may only complete the hit on a big drum note.
        is_second_key = lane in self._second_key_until and now <= self._second_key_until.pop(lane)
        if lane in self.targets.lanes and not is_second_key:
            self._take(self.targets.lanes[lane], now)
        if self.holds[lane]:
            for hold in list(self.holds[lane].values()):
                if hold.note != self.taken:
                    hold.press(now, took_a_note=self.taken is not None)
                    self._follow(hold, None)

    def _release(self, time: float, lane: int) -> None:
        now = self._catch_up(time)
        self._keys_down.discard(lane)
        for hold in list(self.holds[lane].values()):
            if hold.down:
                self._follow(hold, hold.release(now))

    def _catch_up(self, time: float) -> int:
        """Settle every deadline before `time`, soonest first, and return it in microseconds."""
        try:
            now = round(time * 1e6) - self.offset_us
        except (OverflowError, ValueError):
            raise RhythmLabError(
                f"A song time is a finite number of seconds, not {time}."
            ) from None
        deadlines = self._deadlines
        while deadlines and -deadlines[-1][0] < now:
            due, note = deadlines.pop()
            if self._open[-note] or self.holds[self.targets.lane[-note]]:
                self._fall_due(-note, -due)
        return now

    def _fall_due(self, note: int, due: int) -> None:
        """A mine passes, a note that nobody took is missed, or a hold runs out."""
        lane = self.targets.lane[note]
        if note >= self.targets.count:
            if self._open[note] and lane in self._keys_down:
                self._set_off(note)
        elif self._open[note]:
            self._close(note, "miss", None)
        elif (hold := self.holds[lane].get(note)) and hold.deadline == due:
            self._follow(hold, hold.expire())

    def _take(self, lane: Lane, now: int) -> None:
        """Try the notes within reach, in the order that the rules give, until one is open."""
        for note in lane.within_reach(now):
            if not self._open[note]:
                if lane.blocks(note, now):
                    return
                continue
            if note >= lane.count:
                self._set_off(note)
                return
            self.taken = note
            self.used.append(note)
            verdict = lane.verdict(note, now)
            self._close(note, verdict, now - lane.time[note])
            if lane.second_key and verdict != "miss" and lane.is_big(note):
                self._second_key_until[lane.key] = now + lane.second_key
            return
        if lane.is_empty(now):
            self.rows.append((-1, "empty", now / 1e6, lane.key, "empty", math.nan))

    def _close(self, note: int, verdict: str, error: int | None) -> None:
        """A note was pressed or missed. A tap is done; a hold has only begun."""
        targets = self.targets
        self._open[note] = False
        if targets.end[note] == targets.time[note]:
            self._give(note, "tap", verdict, error)
            return
        lane = targets.lanes[targets.lane[note]]
        hold = self.holds[lane.key][note] = targets.hold(lane, note, verdict, error)
        if not hold.once:
            self._give(note, "head", verdict, error)
        self._follow(hold, hold.begin())

    def _follow(self, hold: Hold, ending: Ending | None) -> None:
        """Give a hold its last judgment, or come back to it at its deadline."""
        if ending is None:
            insort(self._deadlines, (-hold.deadline, -hold.note))
        else:
            del self.holds[hold.lane.key][hold.note]
            self._give(hold.note, "hold" if hold.once else "release", *ending)

    def _set_off(self, mine: int) -> None:
        self._open[mine] = False
        time, lane = self.targets.seconds[mine], self.targets.lane[mine]
        self.rows.append((-1, "mine", time, lane, "mine", math.nan))

    def _give(self, note: int, part: str, verdict: str, error: int | None) -> None:
        targets = self.targets
        time = float(self.chart.end[note]) if part == "release" else targets.seconds[note]
        error_ms = math.nan if error is None else error / (1000 * self.rate)
        self.rows.append((note, part, time, targets.lane[note], verdict, error_ms))
