"""What a mode heard, frame by frame. A replay keeps it, so that watching gives the same game."""

import math
from collections import deque
from collections.abc import Iterable

from rhythmlab.engine import Controls, Frame, Input, PointerMove
from rhythmlab.engine.inputs import Events
from rhythmlab.game.play.clock import SongClock
from rhythmlab.judging import Judge
from rhythmlab.judging.replay_fields import Heard

MOVE, WATERMARK = "", "Watermark"
"""The `key` of rows that are no keys. A watermark's row has the frame before's watermark as `x`."""
QUICK_RETRY = "Backquote"


class Recording:
    """Keeps every input, and the watermark of each frame in which something happened."""

    def __init__(self, clock: SongClock, judge: Judge) -> None:
        self.rows: list[Heard] = []
        self._clock, self._judge = clock, judge
        self._happened = (0, 0)

    def add(self, frame: Frame) -> None:
        """Call it before the frame is judged."""
        events: list[Input | PointerMove] = [*frame.pointer.moves, *frame.inputs]
        before = None
        if self.rows:
            before = self.rows[-1].stamp
            if self._happened == (len(self.rows), len(self._judge.judgments)):
                self.rows.pop()  # Nothing happened in the frame before.
        elif frame.pointer.position and not events:
            events = [PointerMove(frame.now, frame.pointer.position)]
        self._happened = (len(self.rows) + 1, len(self._judge.judgments))
        now = self._song_time(frame.now)
        for event in sorted(events, key=lambda event: event.time):
            x, y = event.position or (None, None)
            one = event if isinstance(event, Input) else Input(MOVE, False, event.time, device="")
            stamp = self._song_time(one.time)
            self.rows.append(Heard(now, stamp, one.key, one.down, x, y, one.device, one.velocity))
        watermark = self._song_time(frame.watermark)
        self.rows.append(Heard(now, watermark, WATERMARK, False, before, None, "", None))

    def _song_time(self, loop_time: float) -> float:
        return round(self._clock.song_time(loop_time), 7)


class Watching(Controls):
    """The controls of a play that is watched. The scene hears the player, and not the watcher."""

    def __init__(self, clock: SongClock) -> None:
        super().__init__()
        self.is_complete = True
        self._clock = clock
        self._rows = deque(clock.song.watch.heard if clock.song.watch else ())
        self._marks = deque(row for row in self._rows if row.key == WATERMARK)
        self._watermark = -math.inf

    def hear(self, now: float, inputs: Events, watermark: float) -> tuple[Events, float]:
        """The inputs and the watermark that the player's frame had."""
        clock, own_keys = self._clock, (QUICK_RETRY, *self.button_keys)
        events: list[Input | PointerMove] = []
        events += [one for one in inputs if isinstance(one, Input) and one.key in own_keys]
        if not clock.is_running:
            return events, now
        time = clock.song_time(now)
        while self._rows and self._rows[0].frame_time <= time + 1e-3:
            row = self._rows.popleft()
            if row.key == WATERMARK:
                self._watermark = self._marks.popleft().stamp
            elif row.key != QUICK_RETRY:
                events.append(_event(row, clock.loop_time(row.stamp)))
        if self._marks:  # It trails as it did then, and brings no verdict a frame too soon.
            mark = self._marks[0]
            time -= mark.frame_time - mark.stamp
            time = time if mark.x is None else min(time, mark.x)
        self._watermark = max(self._watermark, time)
        return events, clock.loop_time(self._watermark)


class AllAtOnce(Controls):
    """Gives one frame all inputs up to a seek, so the loop knows the held keys and the pointer."""

    def __init__(self, rows: Iterable[Heard], time: float) -> None:
        super().__init__()
        self._rows = [row for row in rows if row.frame_time < time and row.key != WATERMARK]

    def hear(self, now: float, inputs: Events, watermark: float) -> tuple[Events, float]:
        return [_event(row, now) for row in self._rows], watermark


def _event(row: Heard, time: float) -> Input | PointerMove:
    position = None if row.x is None or row.y is None else (row.x, row.y)
    if row.key == MOVE and position:
        return PointerMove(time, position)
    return Input(row.key, row.down, time, position, row.device, row.velocity)
