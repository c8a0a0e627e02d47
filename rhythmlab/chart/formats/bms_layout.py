"""What BMS and bmson share: their keyboards, and how they turn beats into a chart."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from rhythmlab.chart import timing
from rhythmlab.chart.model import Chart
from rhythmlab.chart.music_data import MusicData
from rhythmlab.chart.source import ChartFile


def beat_layout(keys: int, players: int) -> list[int]:
    """The keys from left to right, as bmson numbers them: 1 to 7, 8 for the turntable, then 9 up.

    >>> beat_layout(5, players=2)
    [8, 1, 2, 3, 4, 5, 9, 10, 11, 12, 13, 16]
    """
    first = [8, *range(1, keys + 1)]
    return first if players == 1 else [*first, *range(9, keys + 9), 16]


def fitting_layout(used: Collection[int]) -> list[int]:
    """The smallest keyboard with a turntable that has every key in `used`."""
    return beat_layout(7 if {6, 7, 14, 15} & set(used) else 5, 1 + (max(used, default=0) > 8))


def rank_of_percent(percent: float) -> float:
    """The #RANK whose windows are `percent` of those of rank 2. Each rank adds a third of them."""
    return 3 * percent / 100 - 1


@dataclass
class Score:
    """A song in beats. Notes are by (key, beat), since a key has one note at a time."""

    bpm: float
    tempo: dict[float, float] = field(default_factory=dict)
    stops: list[tuple[float, float]] = field(default_factory=list)
    """Each as (beat, length in beats at the tempo of that beat)."""
    scroll: list[tuple[float, float]] = field(default_factory=list)
    ends: dict[tuple[int, float], float] = field(default_factory=dict)
    """The beat on which each note ends. NaN for a tap."""
    lines: dict[tuple[int, float], int] = field(default_factory=dict)
    mines: list[tuple[int, float]] = field(default_factory=list)
    sounds: list[tuple[float, str]] = field(default_factory=list)

    def chart(self, file: ChartFile, layout: Sequence[int], **details: Any) -> Chart:
        """The chart, with the keys of `layout` as its lanes."""
        music = self._music_data()
        lanes = {key: lane for lane, key in enumerate(layout)}
        keys, beats = np.fromiter(chain.from_iterable(self.ends), float).reshape(-1, 2).T
        ends, is_kept = np.fromiter(self.ends.values(), float), np.isin(keys, layout)
        lane_of_key = np.zeros(max(layout) + 1, int)
        lane_of_key[list(layout)] = range(len(layout))
        mines = [(music.time_at(beat), lanes[key]) for key, beat in self.mines if key in lanes]
        if layout[0] == 8:
            details["meta"]["scratch"] = ",".join(str(lanes[k]) for k in (8, 16) if k in lanes)
        heard = music.times_at([beat for beat, _ in self.sounds]).tolist()
        return file.chart(
            music.times_at(beats[is_kept]),
            lane_of_key[keys[is_kept].astype(int)],
            music.times_at(ends[is_kept]),
            np.array([self.lines[note] for note in self.ends])[is_kept] if self.lines else None,
            lanes=len(layout),
            stage="lanes",
            music_data=music,
            mines=tuple(sorted(mine for mine in mines if abs(mine[0]) < 1e9)),
            scroll=timing.scroll_changes((music.time_at(beat), x) for beat, x in self.scroll),
            sounds=file.sounds(zip(heard, (name for _, name in self.sounds), strict=True)),
            **details,
        )

    def _music_data(self) -> MusicData:
        tempo = sorted(self.tempo.items())
        bpms = [self.bpm, *(bpm for _, bpm in tempo)]
        current = np.searchsorted([beat for beat, _ in tempo], [b for b, _ in self.stops], "right")
        stops = [(b, size * 60 / bpms[i]) for (b, size), i in zip(self.stops, current, strict=True)]
        return timing.from_beats(self.bpm, tempo, stops)
