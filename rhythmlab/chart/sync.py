"""How much later a song's sound is than its notes."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from rhythmlab.audio import Sound, codec
from rhythmlab.audio.blocks import Floats, around, in_phase, overlapping, with_channels
from rhythmlab.audio.mp3 import read_mp3
from rhythmlab.chart.model import AudioFile, Chart, require_chart
from rhythmlab.chart.own_songs import bundled_original
from rhythmlab.chart.soundtrack import sound_of
from rhythmlab.errors import RhythmLabError

IN_SYNC_MS = 3
"""A lag of at most this is within the error of the measurement, and is left alone."""
OSU_MS = 20
"""The lag that osu!'s own editor assumes of its maps."""
LARGEST_MS = 120
"""A larger lag is only ever a doubt."""
LAGS_MS = np.arange(-250, 251)

_SPAN_MS = 4
_EXCERPT = 3.0  # seconds
_EXCERPTS = 30
_MARGIN = 0.3  # seconds: more than the largest lag
_CLEAR = 6.0  # standard errors by which the best lag must stand out
_HEARD = 4.0  # standard errors by which its rival must
_APART_MS = 40  # Peaks that are closer than this are one sound's.
_CLOSE_RIVAL, _CLOSE_UNLIKELY_RIVAL = 0.75, 1.15  # As shares of the best peak.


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


class DoubtedSync(Sync):
    """The plain lag, which the game uses, where the sound fits the notes at others too."""

    others_ms: tuple[float, ...] = ()

    @property
    def text(self) -> str:
        others = " or ".join(f"{ms:+.0f}" for ms in self.others_ms)
        return f"The sync is in doubt: it may be {others} ms. If so, set it in Settings."


def measure_sync(chart: Chart) -> Sync:
    """The lag at which the sound most often jumps at a note; else the format's usual lag.

    If another lag fits nearly as well, as that of the next sixteenth note may, neither is used.

    >>> from rhythmlab.audio import click_track
    >>> from rhythmlab.chart import AudioFile
    >>> clicks = click_track(np.arange(1, 9) + 0.03, duration=10)
    >>> music = AudioFile("clicks.ogg", lambda: clicks.data)
    >>> measure_sync(Chart.from_notes(np.arange(1, 9), music=music))
    Sync(ms=30.0, source='audio')
    """
    require_chart(chart)
    with suppress(KeyError, ValueError):
        given = float(chart.meta["sync_ms"])
        if abs(given) <= 1000:
            return Sync(given, "chart")
    if chart.music is None or not len(chart):
        return Sync(0.0, "none")
    original = bundled_original(chart)
    if original is not None and (
        "draft" in chart.meta or np.isin(chart.time.round(3), original.time.round(3)).all()
    ):
        return Sync(0.0, "audio")  # Known, so that a bundled song needs no decoder.
    lags: list[float] = []
    plain = Sync(0.0, "none")
    with suppress(RhythmLabError):  # Music that cannot be read is reported when it is played.
        usual = usual_ms(str(chart.meta.get("format")), chart.music)
        plain = Sync(usual, "format") if usual else plain
        lags = _fitting_lags(sound_of(chart), np.unique(chart.time.round(4)))
    if not lags:
        return plain
    if abs(lags[0]) <= IN_SYNC_MS:
        lags[0], plain = 0.0, Sync(0.0, "audio")
    sixteenth_ms = 15_000 / chart.music_data.main_bpm(chart.duration)
    is_a_sixteenth = abs(lags[0]) > 60 and abs(abs(lags[0]) - sixteenth_ms) < 10
    if len(lags) == 1 and abs(lags[0]) <= LARGEST_MS and not is_a_sixteenth:
        return Sync(lags[0], "audio")
    doubted = DoubtedSync(*plain)
    doubted.others_ms = tuple(lag for lag in lags[:2] if abs(lag - plain.ms) > IN_SYNC_MS)
    return doubted


def usual_ms(chart_format: str, music: AudioFile) -> float:
    """The lag of a chart that is in sync in the game that the format belongs to."""
    if chart_format == "osu":
        return float(OSU_MS)
    if chart_format in ("sm", "ssc") and (mp3 := read_mp3(music.read())):
        # StepMania plays the samples that we skip, and every first frame but a "Xing" one.
        kept = mp3.skip + (mp3.format.samples if mp3.tag in (b"Info", b"VBRI") else 0)
        return float(round(-1000 * kept / mp3.format.rate))
    return 0.0


def _fitting_lags(sound: Sound, notes: Floats) -> list[float]:
    """The lag that fits best, in milliseconds, and then its close rivals. None may stand out."""
    excerpts = list(islice(_jumps(sound, notes), _EXCERPTS))  # Decoding takes most of the time.
    if sum(len(times) for times, _ in excerpts) < 4:
        return []
    times, jumps = (np.concatenate(column) for column in zip(*excerpts, strict=True))
    mean = jumps.mean(axis=0)
    # What the mean would vary by if the notes had nothing to do with the sound.
    chance = jumps.std() / np.sqrt(len(jumps))
    is_peak = (mean == around(mean, _APART_MS).max(axis=1)) & (mean > _HEARD * chance)
    peaks = sorted(
        np.flatnonzero(is_peak).tolist(), key=lambda i: (abs(LAGS_MS[i]) > LARGEST_MS, -mean[i])
    )
    if not peaks or mean[peaks[0]] < _CLEAR * chance:
        return []

    def height_against(peak: int, other: int) -> float:
        """In a run of even notes both lags fit, so only the notes at its ends are heard."""
        moved = times + (LAGS_MS[peak] - LAGS_MS[other]) / 1000
        tells = np.searchsorted(notes, moved - 0.01) == np.searchsorted(notes, moved + 0.01)
        return float(jumps[tells, peak].mean() if tells.sum() >= 4 else mean[peak])

    def is_close_rival(peak: int, best: int) -> bool:
        if abs(LAGS_MS[peak]) < abs(LAGS_MS[best]):
            return True  # The best may only be a louder off-beat.
        is_unlikely = abs(LAGS_MS[peak]) > LARGEST_MS or abs(LAGS_MS[best]) <= IN_SYNC_MS
        share = _CLOSE_UNLIKELY_RIVAL if is_unlikely else _CLOSE_RIVAL
        return height_against(peak, best) > share * height_against(best, peak)

    rivals = [peak for peak in peaks[1:] if is_close_rival(peak, peaks[0])]
    return [float(LAGS_MS[peak]) for peak in peaks[:1] + rivals]


def _jumps(sound: Sound, notes: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Each excerpt's notes, and by lag the log of the treble's energy after over that before."""
    rate = sound.header.rate
    size, margin = round(_EXCERPT * rate), round(_MARGIN * rate)
    edges_ms = np.arange(LAGS_MS[0] - _SPAN_MS, LAGS_MS[-1] + _SPAN_MS + 1)
    for part, block in enumerate(overlapping(codec.decode(sound.name, sound.data), size, margin)):
        times = notes[(notes // _EXCERPT == part) & (notes < sound.duration)][:200]
        if part * _EXCERPT > notes[-1]:
            return
        if len(times) == 0:
            continue
        change = np.diff(with_channels(in_phase(block), 1)[:, 0], prepend=np.zeros(2, np.float32))
        total = np.cumsum(change**2, dtype=float)
        edges = (times[:, None] + edges_ms / 1000) * rate - (part * size - margin)
        at_edges = total[np.rint(edges).clip(0, len(total) - 1).astype(np.intp)]
        # The floor keeps the faint noise before a sound in silence from counting as its start.
        energy = at_edges[:, _SPAN_MS:] - at_edges[:, :-_SPAN_MS]
        level = np.log(energy + 0.003 * energy.max(axis=1, keepdims=True) + 1e-9)
        yield times, level[:, _SPAN_MS:] - level[:, :-_SPAN_MS]
