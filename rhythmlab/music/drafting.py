"""A first chart for any sound: its strongest onsets, on its beat grid."""

import math
from bisect import bisect, insort
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rhythmlab.audio import Sound, estimate_tempo, find_onsets
from rhythmlab.chart import AudioFile, Chart, MusicData
from rhythmlab.errors import RhythmLabError
from rhythmlab.reading import as_path

NOTES_PER_SECOND = 1.5
LEAD_IN = 2.0
"""Seconds with no notes, in which the player finds the beat."""
SNAP = 0.02
"""An onset this many seconds from a grid line is on it. Any other keeps its own time."""
FAINTEST = 0.15
"""Weaker onsets are often no note at all."""
_GRIDS = ((4, 0.55), (3, 0.6), (2, 0.7), (1, 1.0))
"""Parts to a beat, and how much an onset on that grid is favoured. The coarsest fit wins."""
_OFF_GRID = 0.4
_PHRASE = 8.0  # Seconds. Each stretch gets its own share, so that a quiet verse is not left empty.


def draft(
    audio: str | PathLike[str] | Sound,
    bpm: float | None = None,
    first_beat: float | None = None,
    notes_per_second: float = NOTES_PER_SECOND,
) -> Chart:
    """A runner chart for a sound file. The tempo and first beat are estimated unless given.

    >>> from rhythmlab.audio import click_track
    >>> chart = draft(click_track(np.arange(0.25, 10, 0.5), duration=10), notes_per_second=2)
    >>> chart.music_data.bpm, len(chart)
    (120.0, 16)
    """
    sound = audio if isinstance(audio, Sound) else read_sound(audio)
    if bpm is None:
        bpm, estimate = estimate_tempo(sound)
    else:
        estimate = _first_beat(sound, MusicData(bpm).bpm) if first_beat is None else 0.0
    tempo = MusicData(bpm, first_beat=estimate if first_beat is None else first_beat)
    return redraft(blank_chart(sound, tempo), sound, notes_per_second)


def read_sound(path: str | PathLike[str]) -> Sound:
    """The sound in a file."""
    file = AudioFile.from_path(as_path(path))
    return Sound.from_bytes(file.name, file.read())


def blank_chart(sound: Sound, tempo: MusicData) -> Chart:
    """A chart with this music and no notes."""
    is_named = Path(sound.name).suffix != ""
    name = (
        sound.name if is_named else sound.name + (".ogg" if sound.data[:4] == b"OggS" else ".wav")
    )
    music = AudioFile(name, lambda: sound.data)
    return Chart.from_notes([], music_data=tempo, music=music, title=Path(name).stem)


def redraft(chart: Chart, sound: Sound, notes_per_second: float) -> Chart:
    """`chart`, with its notes replaced by a draft on its own grid and lanes."""
    if not 0 < notes_per_second <= 20:
        raise RhythmLabError(
            f"notes_per_second goes up to 20, from above 0; not {notes_per_second}."
        )
    onsets = find_onsets(sound)
    times, favour = _on_the_grid(onsets.times, chart.music_data)
    scores = np.where((onsets.strengths > FAINTEST) & (times >= LEAD_IN), onsets.strengths, 0)
    rows = _choose(times, scores * favour, notes_per_second)
    notes = Chart.from_notes(times[rows], _lanes(onsets.bands[rows], chart.lanes))
    columns = {name: getattr(notes, name) for name in ("time", "lane", "end", "interval", "kind")}
    return replace(chart, mines=(), **columns)


def _first_beat(sound: Sound, bpm: float) -> float:
    """Of the song's early onsets, the first whose grid at `bpm` holds about the most weight."""
    times, strengths, _ = find_onsets(sound)
    starts, period = times[strengths > FAINTEST][:64], 60 / bpm
    if not len(starts):
        return 0.0
    off = np.abs((times - starts[:, None] + period / 2) % period - period / 2)
    weights = (off < SNAP) @ strengths
    return round(float(starts[np.argmax(weights >= 0.95 * weights.max())]), 4)


def _on_the_grid(
    times: NDArray[np.float64], tempo: MusicData
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each onset's time once it is snapped, and how much its place in the beat favours it."""
    beats, snapped, favour = tempo.beats_at(times), times.round(3), np.full(len(times), _OFF_GRID)
    for parts, weight in _GRIDS:
        lines = tempo.times_at((np.round(beats * parts) / parts).round(4))
        is_near = np.abs(lines - times) <= SNAP
        snapped[is_near], favour[is_near] = lines[is_near], weight
    return snapped, favour


def _choose(times: NDArray[np.float64], scores: NDArray[np.float64], rate: float) -> list[int]:
    """The best onsets of each phrase, no two too close for one pair of hands."""
    gap, quota = min(0.35 / rate, 0.9), math.ceil(rate * _PHRASE)
    phrases = ((times - LEAD_IN) // _PHRASE).astype(int)
    room = dict.fromkeys(phrases.tolist(), quota)
    taken, rows = [-math.inf, math.inf], []
    for row in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)].tolist():
        time, place = times[row], bisect(taken, times[row])
        if room[phrases[row]] and min(time - taken[place - 1], taken[place] - time) >= gap:
            room[phrases[row]] -= 1
            insort(taken, time)
            rows.append(row)
    return sorted(rows)


def _lanes(bands: NDArray[np.int64], count: int) -> list[int]:
    """Low, middle and high sounds get a lane each, but no lane gets four notes in a row."""
    lanes: list[int] = []
    for band in bands.tolist():
        lane = band % count
        if lanes[-3:] == [lane] * 3:
            others = [other for other in range(count) if other != lane] or [lane]
            lane = min(others, key=lanes[-32:].count)
        lanes.append(lane)
    return lanes
