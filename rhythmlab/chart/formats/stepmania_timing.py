"""StepMania's timing tags: when each beat is hit, and which beats are never hit at all."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rhythmlab.chart import timing
from rhythmlab.chart.columns import Numbers
from rhythmlab.chart.music_data import FASTEST_BPM, SLOWEST_BPM
from rhythmlab.chart.source import ChartFile

ROWS_PER_BEAT = 48
WARP_BPM = 9_999_999
"""In an .sm file, the game takes a tempo above this for a warp."""


class Tag(NamedTuple):
    """The value of a `#NAME:value;`, and the line on which it starts."""

    value: str
    line: int | None = None


Tags = Mapping[str, Tag]
NO_TAG = Tag("")


def version_of(file: ChartFile, tags: Tags) -> float:
    """The #VERSION of an .ssc file, or 0."""
    return _number(file, tags, "VERSION")


class Timing:
    """The timing that a song's, or one chart's, tags describe.

    An .sm file writes a warp as a negative or huge tempo, or a negative stop. In an .ssc file
    a huge tempo is only fast, and the game passes over what is negative.
    """

    def __init__(self, file: ChartFile, tags: Tags, is_ssc: bool) -> None:
        self.file, self.tags, self.is_ssc = file, tags, is_ssc
        written, delays = self._pairs("STOPS") + self._pairs("FREEZES"), self._pairs("DELAYS")
        # A second pause on a beat replaces the first. Negative ones add up.
        pauses = {beat: seconds for beat, seconds in written if seconds > 0}
        stops = [*(stop for stop in written if stop[1] < 0), *pauses.items()]
        self.delays = {beat: seconds for beat, seconds in delays if seconds > 0 and beat >= 0}
        self.fakes = self._spans("FAKES")
        bpm, tempo = self._tempo()
        early_stops = sum(seconds for beat, seconds in stops if beat < 0)
        self.music_data = timing.from_beats(
            bpm,
            tempo,
            [*(stop for stop in stops if stop[0] >= 0), *self.delays.items()],
            self._spans("WARPS") + ([] if is_ssc else self._endless_tempos(bpm, tempo)),
            early_stops - _number(file, tags, "OFFSET"),
        )
        self.scroll = self._scroll()

    def times_at(self, beats: Numbers) -> Numbers:
        """When notes are hit: before a stop on their beat, but after a delay."""
        times = self.music_data.times_at(beats)
        if self.delays:
            times += [self.delays.get(beat, 0.0) for beat in beats.tolist()]
        return times

    def is_hittable(self, beats: Numbers) -> NDArray[np.bool_]:
        """False in a fake stretch, and in a warp unless the song pauses on that very beat."""
        skipped = _inside(beats, self.music_data.warps)
        skipped &= ~np.isin(beats, [beat for beat, _ in self.music_data.stops])
        return ~(skipped | _inside(beats, self.fakes))

    def _tempo(self) -> tuple[float, list[tuple[float, float]]]:
        """The opening tempo and its changes. The game passes over a tempo of zero."""
        written, line = self._pairs("BPMS"), self.tags.get("BPMS", NO_TAG).line
        changes = sorted((change for change in written if change[1]), key=lambda change: change[0])
        if not any(0 < bpm <= (FASTEST_BPM if self.is_ssc else WARP_BPM) for _, bpm in changes):
            raise self.file.error("has no possible tempo. Write one such as #BPMS:0=120;", line)
        if len(changes) < len(written):
            self.file.fault("a tempo of 0 is passed over. Use #STOPS for a pause.", line)
        changes = [
            (beat, math.copysign(min(max(abs(bpm), SLOWEST_BPM), FASTEST_BPM), bpm))
            for beat, bpm in changes
        ]
        opening = [changes[0], *(change for change in changes if change[0] <= 0)][-1]
        return opening[1], [change for change in changes if change[0] > 0]

    @staticmethod
    def _endless_tempos(bpm: float, tempo: timing.Pairs) -> list[tuple[float, float]]:
        ends = [*(beat for beat, _ in tempo), 1e15]
        spans = zip([(0.0, bpm), *tempo], ends, strict=True)
        return [(beat, end - beat) for (beat, pace), end in spans if pace > WARP_BPM]

    def _scroll(self) -> tuple[tuple[float, float], ...]:
        """#SCROLLS times #SPEEDS. The latter changes at once here, where the game eases it in."""
        scrolls, speeds = dict(self._pairs("SCROLLS")), dict(self._pairs("SPEEDS"))
        changes, scroll, speed = [], 1.0, 1.0
        for beat in sorted(scrolls | speeds):
            scroll, speed = scrolls.get(beat, scroll), speeds.get(beat, speed)
            changes.append((self.music_data.time_at(beat), scroll * speed))
        return timing.scroll_changes(changes)

    def _spans(self, name: str) -> list[tuple[float, float]]:
        """A tag's (beat, length) pairs. Before version 0.7, a warp named its end instead."""
        spans = [(beat, on_row(length)) for beat, length in self._pairs(name) if beat >= 0]
        if name == "WARPS" and 0 < version_of(self.file, self.tags) < 0.7:
            spans = [(beat, size - beat if size > beat else size) for beat, size in spans]
        return [span for span in spans if span[1] > 0]

    def _pairs(self, name: str) -> list[tuple[float, float]]:
        """A tag's `beat=value` entries. As in the game, one of another shape is passed over."""
        text, first_line = self.tags.get(name, NO_TAG)
        if not text:
            return []
        self.file.count_changes(text.count(",") + 1)
        pairs, line, number = [], first_line or 1, self.file.leading_number
        for entry in text.split(","):
            at = line + entry.count("\n", 0, len(entry) - len(entry.lstrip()))
            parts = [part for part in entry.strip().split("=", 4) if part]
            if len(parts) == 2 or (len(parts) > 2 and name == "SPEEDS"):
                beat = number(parts[0], f"a beat in #{name}", at)
                value = number(parts[1], f"the value after {parts[0][:20]}= in #{name}", at)
                if beat is None or value is None:
                    pass
                elif self.is_ssc and name in ("BPMS", "STOPS") and min(beat, value) < 0:
                    self.file.fault(f"a negative value in #{name} is passed over. Use #WARPS.", at)
                else:
                    pairs.append((on_row(beat), value))
            elif parts:
                self.file.fault(f"{entry.strip()!r:.40} is passed over. Write beat=value.", at)
            line += entry.count("\n")
        return pairs


def _number(file: ChartFile, tags: Tags, name: str) -> float:
    value, line = tags.get(name, NO_TAG)
    return (value.strip() and file.leading_number(value.strip(), f"#{name}", line)) or 0.0


def on_row(beat: float) -> float:
    """The game's nearest row: files write a third of a beat as 0.333."""
    return round(min(max(beat, -1e12), 1e12) * ROWS_PER_BEAT) / ROWS_PER_BEAT


def _inside(beats: Numbers, spans: timing.Pairs) -> NDArray[np.bool_]:
    """Whether each beat is in one of the (start, length) spans, which may overlap."""
    starts = np.sort([start for start, _ in spans])
    ends = np.sort([on_row(start + length) for start, length in spans])
    return np.asarray(starts.searchsorted(beats + 1e-9) > ends.searchsorted(beats + 1e-9))
