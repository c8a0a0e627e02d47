"""How far the notes have travelled at each time, and how fast they should go to be read."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from rhythmlab.chart import Chart, MusicData
from rhythmlab.estimate import Floats

ON_THE_CHANGE = 1e-9
"""A note on a change of speed has the new one, however their two times were rounded."""
LONGEST_JUMP = 0.03
"""Seconds. A burst of speed this short is meant to move the notes at once."""
CHORD = 0.02
"""Seconds. Notes closer than this are read as one."""
ENOUGH_NOTES = 32
"""With fewer than this, a few close notes say nothing of how dense a chart is."""


class Scroll:
    """A track that follows a chart's changes of scroll speed. It may stop, or go backward.

    >>> track = Scroll(MusicData(120), [(1.0, 0.0), (2.0, -1.0)])
    >>> [track.beat_at(time) for time in (0.5, 1.0, 2.0, 2.5)]
    [1.0, 2.0, 2.0, 1.0]
    """

    def __init__(self, tempo: MusicData, changes: Sequence[tuple[float, float]] = ()) -> None:
        """Each change is (seconds, multiple of the beat's own pace), as in `chart.scroll`."""
        self._tempo = tempo
        self._changes = [time for time, _ in changes]
        self._speeds = np.array([1.0, *(speed for _, speed in changes)])
        # Each stretch is a straight line over the beats, which starts where the last one ended.
        steps = -np.diff(self._speeds) * self._tempo.beats_at(self._changes)
        self._shifts = np.concatenate([[0.0], np.cumsum(steps)])
        # Every note on screen asks for its own place and for the frame's, in every frame.
        self.beat_at: Callable[[float], float] = lru_cache(maxsize=2048)(self._compute_beat_at)

    def beats_at(self, times: ArrayLike) -> Floats:
        i = np.searchsorted(self._changes, np.asarray(times, dtype=float), "right")
        return np.asarray(self._shifts[i] + self._speeds[i] * self._tempo.beats_at(times))

    def _compute_beat_at(self, time: float) -> float:
        i = bisect_right(self._changes, time)
        return float(self._shifts[i] + self._speeds[i] * self._tempo.beat_at(time))


Track = MusicData | Scroll
"""Tells how far the notes have travelled at each time, in beats."""


def scrolling_bpm(chart: Chart, times: ArrayLike) -> Floats:
    """The tempo times the scroll speed, at each of `times`."""
    tempo, when = chart.music_data, np.asarray(times, dtype=float)
    bpms = np.array([tempo.bpm, *(bpm for _, bpm in tempo.tempo)])
    changes = tempo.times_at([beat for beat, _ in tempo.tempo])
    when = when + ON_THE_CHANGE
    return np.asarray(bpms[np.searchsorted(changes, when)] * _scroll_speeds(chart, when))


def usual_bpm(chart: Chart) -> float:
    """The `scrolling_bpm` of the middle note, by speed."""
    bpms = np.abs(scrolling_bpm(chart, chart.time))
    moving = bpms[bpms > 1e-3]
    return min(float(np.median(moving)), 1e9) if len(moving) else chart.music_data.bpm


def steady_tempo(chart: Chart) -> MusicData:
    """The chart's tempo, kept from half to twice its usual speed, and with no stops."""
    tempo, usual, times = chart.music_data, usual_bpm(chart), _changes(chart)
    times = times[times >= tempo.first_beat]
    wanted = scrolling_bpm(chart, times)
    bpms = np.clip(wanted, usual / 2, usual * 2)
    if (bpms == wanted).all() and not (chart.scroll or tempo.stops or tempo.warps):
        return tempo
    beats = np.cumsum(np.diff(times) * bpms[:-1] / 60)
    steps = tuple(zip(beats.tolist(), bpms[1:].tolist(), strict=True))
    return MusicData(float(bpms[0]), tempo.beats_per_measure, tempo.first_beat, steps)


def clamp_scroll_speed(chart: Chart, fastest_bpm: float) -> list[tuple[float, float]]:
    """The chart's scroll speeds, lowered wherever the notes would go too fast for long."""
    times = _changes(chart)
    speeds = _scroll_speeds(chart, times + ON_THE_CHANGE)
    too_fast = np.maximum(np.abs(scrolling_bpm(chart, times)) / fastest_bpm, 1)
    is_jump = np.diff(times, append=np.inf) < LONGEST_JUMP
    speeds = np.where(is_jump, speeds, speeds / too_fast)
    return list(zip(times.tolist(), speeds.tolist(), strict=True))


def short_gap(chart: Chart) -> float:
    """The seconds between notes in the chart's busy parts: a fifth of its gaps are shorter."""
    gaps = np.diff(chart.time)
    # Notes that scroll faster than usual already lie further apart.
    spread = np.clip(np.abs(scrolling_bpm(chart, chart.time[:-1])) / usual_bpm(chart), 0.5, 4)
    gaps = (gaps * spread)[gaps > CHORD]
    return float(np.quantile(gaps, 0.2)) if len(gaps) >= ENOUGH_NOTES else math.inf


def notes_per_second(chart: Chart) -> float:
    """How many notes fall within a second, in the busiest tenth of the chart."""
    crowds = np.searchsorted(chart.time, chart.time + 1) - np.arange(len(chart))
    return float(np.quantile(crowds, 0.9)) if len(chart) >= ENOUGH_NOTES else 0.0


def _changes(chart: Chart) -> Floats:
    """The first beat's time, and each at which the tempo or the scroll speed changes."""
    tempo = chart.music_data
    changes = tempo.times_at([beat for beat, _ in tempo.tempo])
    return np.unique([tempo.first_beat, *changes, *(time for time, _ in chart.scroll)])


def _scroll_speeds(chart: Chart, times: Floats) -> Floats:
    speeds = np.array([1.0, *(speed for _, speed in chart.scroll)])
    return np.asarray(speeds[np.searchsorted([time for time, _ in chart.scroll], times)])
