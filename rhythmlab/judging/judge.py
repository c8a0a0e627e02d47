"""The one judge. The live game, a bot, a test and a what-if plot all feed it the same way."""

import math
from heapq import heappop, heappush
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from rhythmlab.chart import Chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging.judgment import Judgment
from rhythmlab.judging.policies import policies_for
from rhythmlab.judging.replay import Replay
from rhythmlab.judging.replay_fields import cursor_rows
from rhythmlab.judging.rules.presets import resolve
from rhythmlab.judging.rules.rules import Rules
from rhythmlab.judging.stroke import Cursor, Stroke, lane_number
from rhythmlab.judging.targets import (
    LONGEST_S,
    Section,
    Targets,
    check_timing,
    clamp_time,
    microseconds,
)
from rhythmlab.judging.totals import Totals


class Judge:
    """Turns presses and releases into judgments, one stroke at a time.

    Times come in as song seconds. Those named `_us` are whole microseconds, less the offset.
    `take`, `press`, `release`, `advance` and `finish` each return the judgments that they gave.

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
        self.offset_ms, self.rate, self.section = offset_ms, rate, section
        self.offset_us = round(offset_ms * 1000 * rate)
        self.targets = Targets(chart, self.rules, rate, section)
        self.strokes: list[Stroke] = []
        self.cursor = Cursor([], [])
        self.judgments: list[Judgment] = []
        self.totals = Totals(self.targets)
        self.used: list[int] = []
        """The notes that strokes have taken, in order."""
        self.taken_by: dict[int, int] = {}
        """For each of those notes, its stroke's place in `strokes`."""
        self.under_way: dict[int, Any] = {}
        """For each hold that has begun and waits for its last verdict, what follows it."""
        self._open = set(self.targets.graded)
        self._deadlines = self.targets.deadlines.copy()
        """A heap of (last moment, note), so the soonest is always first."""
        self._watermark = -LONGEST_S
        self.policies = policies_for(self)
        """What these rules add, such as holds and mines. Plain taps need none."""

    @classmethod
    def for_replay(
        cls, replay: Replay, rules: Rules | str | None = None, offset_ms: float | None = None
    ) -> Self:
        """A judge that is ready for a replay's strokes. None means as it was played."""
        if not isinstance(replay, Replay):
            raise RhythmLabError(
                f"judge needs a Replay, not a {type(replay).__name__}. "
                "Pass result.replay, or open a file with load_replay."
            )
        offset_ms = replay.offset_ms if offset_ms is None else offset_ms
        as_played: dict[str, Any] = {"rate": replay.rate, "section": replay.section}
        judge = cls(replay.chart, replay.other_rules(rules), offset_ms=offset_ms, **as_played)
        judge.move(replay.cursor)
        return judge

    def take(self, stroke: Stroke) -> list[Judgment]:
        """Judge one stroke. A press takes the first open note within its reach, and no other."""
        if not self.targets.accepts(stroke):
            return []
        first_new = len(self.judgments)
        now_us = self.microseconds(stroke.time)
        self._miss_overdue_notes(now_us)

        note = self.first_open_note(stroke, now_us) if stroke.down else None
        for policy in self.policies:
            note = policy.on_stroke(stroke, now_us, note)
        if note is not None:
            self.used.append(note)
            self.taken_by[note] = len(self.strokes)
            verdict = self.targets.verdict(stroke, note, now_us)
            self.close(note, verdict, error_us=now_us - self.targets.time[note])
        self.strokes.append(stroke)
        return self.judgments[first_new:]

    def first_open_note(self, stroke: Stroke, now_us: int) -> int | None:
        """Go through the notes within reach, in the order that the rules prefer."""
        for note in self.targets.within_reach(stroke, now_us):
            if note in self._open:
                return note
        return None

    def advance(self, watermark: float) -> list[Judgment]:
        """Every stroke before this time has been given, so overdue notes are missed."""
        first_new = len(self.judgments)
        watermark = clamp_time(watermark)
        self._miss_overdue_notes(self.microseconds(watermark))
        self._watermark = max(self._watermark, watermark)
        return self.judgments[first_new:]

    def microseconds(self, time: float) -> int:
        """A song time as the judge counts it: in whole microseconds, with the offset taken off."""
        return round(time * 1e6) - self.offset_us

    def _miss_overdue_notes(self, now_us: int) -> None:
        """Pass every deadline before this moment, soonest first."""
        for policy in self.policies:
            policy.on_time(now_us)
        while self._deadlines and self._deadlines[0][0] < now_us:
            deadline_us, note = heappop(self._deadlines)
            if note in self._open:
                self.close(note, "miss", error_us=None)
            for policy in self.policies:
                policy.on_deadline(note, deadline_us)

    def close(self, note: int, verdict: str, error_us: int | None) -> None:
        """The note was pressed or missed, so no press can take it again."""
        self._open.remove(note)
        if note in self.targets.taps:
            self.give_verdict(note, "tap", verdict, error_us)
        for policy in self.policies:
            policy.on_close(note, verdict, error_us)

    def give_verdict(self, note: int, part: str, verdict: str, error_us: int | None) -> None:
        """Record a verdict on one part of a note. `error_us` is in song time."""
        targets = self.targets
        time = targets.end_seconds[note] if part == "release" else targets.seconds[note]
        error_ms = math.nan if error_us is None else error_us / (1000 * self.rate)
        self.record(Judgment(note, part, time, targets.lane[note], verdict, error_ms))

    def record(self, judgment: Judgment) -> None:
        """Keep a judgment, and add it to the totals."""
        self.judgments.append(judgment)
        self.totals.add(judgment)

    def add_deadline(self, deadline_us: int, note: int) -> None:
        """Have the policies' `on_deadline` called once this moment has passed."""
        heappush(self._deadlines, (deadline_us, note))

    def press(self, time: float, lane: int | str, note: int | None = None) -> list[Judgment]:
        """A key went down. With `note`, the press is judged against that note only."""
        return self.take(Stroke(time, lane_number(lane), True, note))

    def release(self, time: float, lane: int | str) -> list[Judgment]:
        """A key came up."""
        return self.take(Stroke(time, lane_number(lane), False))

    def move(self, samples: ArrayLike) -> None:
        """The cursor's next samples, as rows of (time, x, y). Give them before later strokes."""
        time, x, y = cursor_rows(samples).T
        self.cursor.times_us.extend((microseconds(time) - self.offset_us).tolist())
        self.cursor.places.extend((x + 1j * y).tolist())

    def finish(self) -> list[Judgment]:
        """No more strokes will come, so every note that is still open is missed."""
        return self.advance(math.inf)

    def replay(self, **details: Any) -> Replay:
        """The play so far, which `judge` gives the same verdicts. `details` go to the Replay."""
        latest = min(max([self._watermark, *(stroke.time for stroke in self.strokes)]), LONGEST_S)
        if self._open or self.under_way:
            details.setdefault("ended_at", latest)
        # A key that is still down may have set off mines, so it must stay down in the replay.
        after = min(latest + 1e-3, LONGEST_S)
        releases = [Stroke(after, lane, False) for lane in self.targets.lanes if self.targets.mines]
        times, places = np.add(self.cursor.times_us, self.offset_us), np.array(self.cursor.places)
        details.setdefault("cursor", np.column_stack([times / 1e6, places.real, places.imag]))
        as_played = {"offset_ms": self.offset_ms, "rate": self.rate, "section": self.section}
        return Replay.from_strokes(
            self.chart, self.strokes + releases, **{"rules": self.rules, **as_played, **details}
        )

    def is_open(self, note: int) -> bool:
        """Whether a press can still take this note."""
        return note in self._open

    def is_held(self, note: int) -> bool:
        """Whether this hold is under way with its key down."""
        return note in self.under_way and bool(self.under_way[note].down)

    @property
    def combo(self) -> int:
        """Hits in a row since the combo last broke."""
        return self.totals.combo

    @property
    def accuracy(self) -> float:
        """Points as a share of the most possible so far."""
        return self.totals.accuracy
