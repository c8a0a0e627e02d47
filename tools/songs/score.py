"""A score: who plays what, and when. The audio and the chart are both read off it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from rhythmlab.audio.synth import Wave
from rhythmlab.chart.music_data import MusicData
from tools.songs.notation import Step, pitches, read_line

Instrument = Callable[[float, float], Wave]
"""Makes one note from its frequency in hertz and its length in seconds."""

FIRST_BEAT = 0.25


@dataclass(frozen=True)
class Part:
    """An instrument, and its place in the mix."""

    instrument: Instrument
    loudness: float
    """Decibels, where a tune is about 0."""
    lowest: int = 55
    """The MIDI pitch above which its chords lie."""
    pan: float = 0
    echo: float = 0
    reverb: float = 0.12
    duck: float = 0
    """How far each kick pushes it down, from 0 to 1."""


class Section:
    """Some measures: their chords, and a line for each part that plays."""

    def __init__(self, chords: str, bpm: float | None = None, /, **lines: str) -> None:
        self.chords = [measure.split() for measure in chords.split("|")]
        self.bpm, self.lines = bpm, lines

    def chord_at(self, measure: float) -> str:
        """The chord that sounds `measure` measures into the section."""
        shared = self.chords[int(measure)]
        return shared[int(measure % 1 * len(shared))]


@dataclass(frozen=True)
class Played:
    """A step of the score, placed in the song. `start` and `end` are in beats."""

    part: str
    start: float
    end: float
    pitches: list[int]
    step: Step


@dataclass(frozen=True)
class Song:
    """A whole piece."""

    title: str
    level: int
    bpm: float
    band: Mapping[str, Part]
    form: list[Section]
    beats_per_measure: int = 4
    swing: float = 1 / 2
    """Where in the beat its second eighth note falls."""

    @property
    def music_data(self) -> MusicData:
        """The tempo map."""
        changes = tuple((beat, section.bpm) for beat, section in self._sections() if section.bpm)
        return MusicData(self.bpm, self.beats_per_measure, FIRST_BEAT, changes)

    def played(self) -> Iterator[Played]:
        """Every sound of every part."""
        for first, section in self._sections():
            for part, line in section.lines.items():
                for step in read_line(line, len(section.chords)):
                    start = first + self._beats(step.start)
                    end = first + self._beats(step.start + step.length)
                    chord = section.chord_at(step.start)
                    notes = pitches(step.symbol, chord, self.band[part].lowest)
                    yield Played(part, start, end, notes, step)

    def _sections(self) -> Iterator[tuple[int, Section]]:
        beat = 0
        for section in self.form:
            yield beat, section
            beat += len(section.chords) * self.beats_per_measure

    def _beats(self, measures: float) -> float:
        whole, part = divmod(measures * self.beats_per_measure, 1)
        return whole + float(np.interp(part, [0, 0.5, 1], [0, self.swing, 1]))
