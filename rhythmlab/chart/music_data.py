"""The tempo map: beats to seconds, and back."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class MusicData:
    """A song's tempo. Beat 0 falls `first_beat` seconds into the audio.

    >>> music = MusicData(bpm=120, first_beat=1.0, tempo=((4, 60),))
    >>> music.time_at(5), music.beat_at(4.0)
    (4.0, 5.0)
    """

    bpm: float = 120.0
    beats_per_measure: int = 4
    first_beat: float = 0.0
    tempo: tuple[tuple[float, float], ...] = ()
    """Each change of tempo as (beat, bpm), in order."""

    def time_at(self, beat: float) -> float:
        """The time of `beat`, in seconds."""
        beats, times, bpms = self._segments
        i = max(bisect_right(beats, beat) - 1, 0)
        return times[i] + (beat - beats[i]) * 60 / bpms[i]

    def beat_at(self, time: float) -> float:
        """The beat, with its fraction, that falls at `time` seconds."""
        beats, times, bpms = self._segments
        i = max(bisect_right(times, time) - 1, 0)
        return beats[i] + (time - times[i]) * bpms[i] / 60

    def bpm_at(self, time: float) -> float:
        """The tempo at `time` seconds."""
        _, times, bpms = self._segments
        return bpms[max(bisect_right(times, time) - 1, 0)]

    @cached_property
    def _segments(self) -> tuple[list[float], list[float], list[float]]:
        """The first beat, start time and tempo of each stretch of steady tempo."""
        beats, times, bpms = [0.0], [self.first_beat], [self.bpm]
        for beat, bpm in self.tempo:
            times.append(times[-1] + (beat - beats[-1]) * 60 / bpms[-1])
            beats.append(beat)
            bpms.append(bpm)
        return beats, times, bpms
