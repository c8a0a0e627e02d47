"""How much later a song's sound is than its notes."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from rhythmlab.audio import Sound
from rhythmlab.audio.blocks import with_channels
from rhythmlab.audio.mp3 import read_mp3
from rhythmlab.chart import AudioFile, Chart
from rhythmlab.chart.model import require_chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.music.bundled import bundled_original
from rhythmlab.music.listening import sound_of
from rhythmlab.music.spectrum import Floats

IN_SYNC_MS = 3
"""A lag of at most this is within the error of the measurement, and is left alone."""
OSU_MS = 20
"""The lag that osu!'s own editor assumes of its maps."""
LAGS_MS = np.arange(-120, 121)

_USUAL_MS = 80  # A lag beyond this is more often the next sixteenth note.
_SPAN_MS = 4
_EXCERPT = 3.0  # seconds
_EXCERPTS = 24
_MARGIN = 0.25  # seconds: more than the largest lag, and than an mp3 needs after a jump
_CLEAR = 6.0  # standard errors by which the best lag must stand out


class Sync(NamedTuple):
    """A song's lag. To remove it, start the music `ms` milliseconds earlier."""

    ms: float
    source: Literal["audio", "chart", "format", "none"]
    """Measured, given as `meta["sync_ms"]`, usual for the format, or unknown."""

    @property
    def text(self) -> str:
        """The lag in a sentence, or "" if there is none."""
        if not self.ms:
            return ""
        size = f"{abs(self.ms):.0f} ms {'later' if self.ms > 0 else 'earlier'} than the notes"
        if self.source != "format":
            return f"The music is {size}, so the game moves it."
        return f"In this format the music is usually {size}, so the game moves it."


def measure_sync(chart: Chart) -> Sync:
    """The lag at which the sound most often jumps at a note; else the format's usual lag.

    >>> from rhythmlab.audio import click_track
    >>> from rhythmlab.chart import AudioFile
    >>> clicks = click_track(np.arange(1, 9) + 0.03, duration=10)
    >>> music = AudioFile("clicks.ogg", lambda: clicks.data)
    >>> measure_sync(Chart.from_notes(np.arange(1, 9), music=music))
    Sync(ms=30.0, source='audio')
    """
    require_chart(chart)
    with suppress(KeyError, ValueError):
        if abs(given := float(chart.meta["sync_ms"])) <= 1000:
            return Sync(given, "chart")
    if chart.music is None or not len(chart):
        return Sync(0.0, "none")
    if (original := bundled_original(chart)) is not None and (
        "draft" in chart.meta or np.isin(chart.time.round(3), original.time.round(3)).all()
    ):
        return Sync(0.0, "audio")  # Known, so that a bundled song needs no decoder.
    # Music that cannot be read is reported when it is played.
    with suppress(RhythmLabError):
        lag = _measured(sound_of(chart), np.unique(chart.time.round(4)))
        if lag is not None:
            return Sync(lag if abs(lag) > IN_SYNC_MS else 0.0, "audio")
    with suppress(RhythmLabError):
        if usual := usual_ms(str(chart.meta.get("format")), chart.music):
            return Sync(usual, "format")
    return Sync(0.0, "none")


def usual_ms(chart_format: str, music: AudioFile) -> float:
    """The lag of a chart that is in sync in the game that the format belongs to."""
    if chart_format == "osu":
        return float(OSU_MS)
    if chart_format in ("sm", "ssc", "dwi") and (mp3 := read_mp3(music.read())):
        # StepMania plays the samples that we skip, and every first frame but a "Xing" one.
        kept = mp3.skip + (mp3.format.samples if mp3.tag in (b"Info", b"VBRI") else 0)
        return float(round(-1000 * kept / mp3.format.rate))
    return 0.0


def _measured(sound: Sound, notes: Floats) -> float | None:
    """The lag in milliseconds, or None if no lag stands out from the others."""
    jumps = np.concatenate([np.zeros((0, len(LAGS_MS))), *_jumps(sound, notes)])
    if len(jumps) < 4:
        return None
    mean = jumps.mean(axis=0)
    best = int(np.argmax(mean * np.where(np.abs(LAGS_MS) <= _USUAL_MS, 1, 0.45)))
    # What the mean would vary by if the notes had nothing to do with the sound.
    chance = jumps.std() / np.sqrt(len(jumps))
    return float(LAGS_MS[best]) if mean[best] > _CLEAR * chance else None


def _jumps(sound: Sound, notes: Floats) -> Iterator[Floats]:
    """For each note and lag: the log of the treble's energy just after it over that just before.

    Decoding takes most of the time, so only some excerpts are heard, spread evenly over the notes.
    """
    rate, notes = sound.header.rate, notes[(notes >= 0) & (notes < sound.duration)]
    parts = np.unique(notes // _EXCERPT)
    parts = parts[np.linspace(0, len(parts) - 1, min(len(parts), _EXCERPTS)).round().astype(int)]
    starts = ((parts * _EXCERPT - _MARGIN).clip(min=0) * rate).astype(np.int64).tolist()
    length = round((_EXCERPT + 1.6 * _MARGIN) * rate)
    edges_ms = np.arange(LAGS_MS[0] - _SPAN_MS, LAGS_MS[-1] + _SPAN_MS + 1)
    for part, start, block in zip(parts, starts, sound.excerpts(starts, length), strict=False):
        change = np.diff(with_channels(block, 1)[:, 0], prepend=np.zeros(2, np.float32))
        total = np.cumsum(change**2, dtype=float)
        edges = (notes[notes // _EXCERPT == part][:200, None] + edges_ms / 1000) * rate - start
        at_edges = total[np.rint(edges).clip(0, len(total) - 1).astype(np.intp)]
        # The floor keeps the faint noise before a sound in silence from counting as its start.
        energy = at_edges[:, _SPAN_MS:] - at_edges[:, :-_SPAN_MS]
        level = np.log(energy + 0.003 * energy.max(axis=1, keepdims=True) + 1e-9)
        yield level[:, _SPAN_MS:] - level[:, :-_SPAN_MS]
