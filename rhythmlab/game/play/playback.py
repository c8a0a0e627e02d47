"""A recorded play, fed to the game in place of the keys."""

import math
from bisect import bisect_right
from collections.abc import Sequence

from rhythmlab.engine.speaker import Audible, Speaker
from rhythmlab.game.play.keyboard import Stroke
from rhythmlab.game.play.timeline import Timeline
from rhythmlab.judging import Replay

CUE_AHEAD = 0.25
"""Real seconds. A sound is cued this long before it is due, so a slow frame cannot delay it."""


class Playback:
    """Hands out a replay's strokes as the song reaches them.

    A stroke is seen and heard at its stamp less the replay's offset, which is when its player
    meant it. The judge still gets the raw stamp.
    """

    def __init__(self, replay: Replay, start: float) -> None:
        """Nothing before song time `start` is heard."""
        self.replay = replay
        self._shift = replay.offset_ms / 1000 * replay.rate
        self._inputs = replay.inputs()
        self._unreleased = replay.never_released()
        self._judged, self._cued = 0, self._count_until(start)

    def stamp(self, now: float) -> float:
        """The stamp of a stroke that is seen at song time `now`."""
        return now + self._shift

    def strokes(self, now: float, timeline: Timeline) -> list[Stroke]:
        """Those up to song time `now` that have not been handed out yet."""
        due = self._inputs[self._judged : self._count_until(now)]
        self._judged += len(due)
        return [
            Stroke(timeline.loop_time(stamp - self._shift), lane, down, stamp)
            for stamp, lane, down in due
        ]

    def has_no_release(self, stroke: Stroke) -> bool:
        """Whether this is a press whose release was not recorded."""
        return stroke.down and (stroke.stamp, stroke.lane) in self._unreleased

    def cue(
        self,
        speaker: Speaker,
        now: float,
        timeline: Timeline,
        sounds: Sequence[Audible | None],
        volume: float,
    ) -> None:
        """Cue each lane's sound for the presses just after loop time `now`, once for a chord."""
        due = self._inputs[self._cued : self._count_until(timeline.song_time(now + CUE_AHEAD))]
        self._cued += len(due)
        heard = dict.fromkeys((stamp, sounds[lane]) for stamp, lane, down in due if down)
        for stamp, sound in heard:
            if sound is not None:
                speaker.play(sound, timeline.loop_time(stamp - self._shift), volume=volume)

    def _count_until(self, now: float) -> int:
        return bisect_right(self._inputs, (self.stamp(now), math.inf))
