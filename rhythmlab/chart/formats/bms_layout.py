"""What BMS and bmson share: their keyboards, and how they turn beats into a chart."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from rhythmlab.chart import timing
from rhythmlab.chart.columns import CHARGE_NOTE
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
    keys = 7 if {6, 7, 14, 15} & set(used) else 5
    return beat_layout(keys, players=2 if max(used, default=0) > 8 else 1)


def rank_of_percent(percent: float, is_pms: bool) -> float:
    """The #RANK, with a fraction, whose windows are `percent` of those of rank 3.

    >>> rank_of_percent(75, is_pms=False), rank_of_percent(70, is_pms=True)
    (2.0, 2.0)
    """
    if is_pms:
        percents, ranks = (0, 33, 50, 70, 100, 133, 10_033), (-1, 0, 1, 2, 3, 4, 304)
        return float(np.interp(percent, percents, ranks))
    return percent / 25 - 1


class Placed(NamedTuple):
    """A note or a mine of one key. They sort by beat, and on one beat by `order`."""

    beat: float
    order: int
    """HOLD, TAP or MINE."""
    end: float = math.nan
    line: int = 0


HOLD, TAP, MINE = range(3)


@dataclass
class BeatChart:
    """A song in beats."""

    bpm: float
    tempo: dict[float, float] = field(default_factory=dict)
    stops: list[tuple[float, float]] = field(default_factory=list)
    """Each as (beat, length in beats at the tempo of that beat)."""
    scroll: list[tuple[float, float]] = field(default_factory=list)
    keys: dict[int, list[Placed]] = field(default_factory=lambda: defaultdict(list))
    sounds: list[tuple[float, str]] = field(default_factory=list)
    volume: float = 1.0
    charge_notes: set[tuple[int, float]] = field(default_factory=set)
    """The key and beat of each, in a chart that also has plain holds."""

    def used_keys(self) -> set[int]:
        """The keys that have a note or a mine."""
        return {key for key, placed in self.keys.items() if placed}

    def chart(self, file: ChartFile, layout: Sequence[int], **details: Any) -> Chart:
        """The chart, with the keys of `layout` as its lanes."""
        music = self._music_data()
        for key in self.used_keys() - set(layout):
            problem = "notes in a channel that this keyboard lacks are passed over. Move them."
            file.fault(problem, self.keys[key][0].line)
        playable = [_playable(file, self.keys[key]) for key in layout]
        lane = np.repeat(np.arange(len(layout)), [len(placed) for placed in playable])
        values = chain.from_iterable(chain.from_iterable(playable))
        beat, order, end, line = np.fromiter(values, float).reshape(-1, 4).T
        time, is_note = music.times_at(beat), order != MINE
        is_mine = ~is_note & (abs(time) < 1e9)
        if layout[0] == 8:
            scratch = (str(lane) for lane, key in enumerate(layout) if key in (8, 16))
            details["meta"]["scratch"] = ",".join(scratch)
        if self.charge_notes:
            keys = np.take(layout, lane[is_note])
            places = zip(keys.tolist(), beat[is_note].tolist(), strict=True)
            details["kind"] = [CHARGE_NOTE if at in self.charge_notes else "" for at in places]
        heard = zip(music.times_at([b for b, _ in self.sounds]).tolist(), self.sounds, strict=True)
        return file.chart(
            time[is_note],
            lane[is_note],
            music.times_at(end[is_note]),
            line[is_note],
            lanes=len(layout),
            stage="lanes",
            music_data=music,
            mines=tuple(sorted(zip(time[is_mine].tolist(), lane[is_mine].tolist(), strict=True))),
            scroll=timing.scroll_changes((music.time_at(beat), x) for beat, x in self.scroll),
            sounds=file.sounds((seconds, name, self.volume) for seconds, (_, name) in heard),
            **details,
        )

    def _music_data(self) -> MusicData:
        tempo = sorted(self.tempo.items())
        bpms = [self.bpm, *(bpm for _, bpm in tempo)]
        current = np.searchsorted([beat for beat, _ in tempo], [b for b, _ in self.stops], "right")
        stops = [(b, size * 60 / bpms[i]) for (b, size), i in zip(self.stops, current, strict=True)]
        return timing.from_beats(self.bpm, tempo, stops)


def _playable(file: ChartFile, placed: list[Placed]) -> list[Placed]:
    """One key's notes and mines, but none that falls on a note or inside a hold."""
    kept, busy_until = [], -math.inf
    for item in sorted(placed):
        if item.beat <= busy_until:
            problem = (
                f"what falls on a note or inside a hold, at beat {item.beat:g}, is only heard."
            )
            file.fault(f"{problem} Move it.", item.line)
        else:
            kept.append(item)
            busy_until = item.end if item.order == HOLD else item.beat
    return kept
