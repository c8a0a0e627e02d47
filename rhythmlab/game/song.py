"""What is about to be played, and how: the same for the first try and for every retry."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rhythmlab.audio import Sound, backing_track, mix
from rhythmlab.chart import Chart
from rhythmlab.judging import Rules

MAX_BACKING_BEATS = 20_000


@dataclass(frozen=True)
class Song:
    """A chart with its rules and its music."""

    chart: Chart
    rules: Rules | str | None = None
    """None stands for the chart's own."""
    rate: float = 1.0

    @cached_property
    def music(self) -> Sound:
        """The chart's audio with its key sounds, or a backing track if it has neither."""
        chart = self.chart
        music = Sound.from_bytes(chart.music.name, chart.music.read()) if chart.music else None
        if music or chart.sounds:
            return mix(music, [(time, file.name, file.read) for time, file in chart.sounds])
        tempo = chart.music_data
        last = min(math.ceil(tempo.beat_at(chart.duration)), MAX_BACKING_BEATS)
        beats = tempo.times_at(np.arange(max(last, 0) + 1))
        return backing_track(beats, tempo.beats_per_measure, chart.time, chart.lane)

    @cached_property
    def count_in(self) -> tuple[float, ...]:
        """The song times of "3", "2", "1" and "go": on the beat, and well before the first note."""
        tempo = self.chart.music_data
        first_note = float(self.chart.time[0]) if len(self.chart) else math.inf
        go = min(tempo.first_beat if 0 < tempo.first_beat < 1 else 0.0, first_note - self.rate)
        on_the_beat = tempo.time_at(math.floor(tempo.beat_at(go) + 1e-6))
        go = on_the_beat if 0 <= go - on_the_beat < 1 else go
        # Halve or double the beat until it is a comfortable pace to count at.
        beat = 60 / tempo.bpm_at(go)
        step = beat / 2 ** round(math.log2(beat / self.rate / 0.5))
        return tuple(go - n * step for n in (3, 2, 1, 0))

    @property
    def end(self) -> float:
        """The song time at which the play is over."""
        return self.chart.duration + 1.5 * self.rate
