"""MIDI files. Every note of every track is a hold, with low pitches on the left."""

import math
from heapq import heappop, heappush

import numpy as np

from rhythmlab.chart import timing
from rhythmlab.chart.columns import MAX_LANES
from rhythmlab.chart.folding import GAP
from rhythmlab.chart.formats.midi_events import read_piece
from rhythmlab.chart.model import Chart, Tone
from rhythmlab.chart.music_data import MusicData
from rhythmlab.chart.source import ChartFile
from rhythmlab.files.reading import check_size

MAX_MIDI_BYTES = 2 * 2**20
DRUM_CHANNEL = 9
FEWEST_LANES = 4


def read(file: ChartFile) -> list[Chart]:
    """The whole piece as one chart, with its `tones` for the synthesiser."""
    check_size(len(file.data), MAX_MIDI_BYTES, file.path)
    piece = read_piece(file)
    notes = piece.notes
    if not notes:
        raise file.error("has no notes. Export it again, with its tracks.")

    ticks_per_beat, music = _tempo_map(file, piece.division, piece.tempo, piece.metres)
    notes.sort(key=lambda note: (note[0], note[2]))
    if max(note[1] for note in notes) > 2**53:
        raise file.error("has a note far too long after the others. Export it again.")
    starts, ends = music.times_at(np.array(notes)[:, :2].T / ticks_per_beat).tolist()
    tones = tuple(
        Tone(start, end, pitch, velocity, channel == DRUM_CHANNEL)
        for start, end, (_, _, pitch, velocity, channel) in zip(starts, ends, notes, strict=True)
    )
    lanes = min(max(_most_at_once(tones), FEWEST_LANES), MAX_LANES)
    details = {"stage": "lanes", "music_data": music, "tones": tones, "meta": {"format": "midi"}}
    return [file.chart(starts, _lanes(tones, lanes), ends, line=0, lanes=lanes, **details)]


def _tempo_map(
    file: ChartFile, division: int, tempo: dict[int, float], meters: list[float]
) -> tuple[float, MusicData]:
    """The ticks in a beat, and the tempo map."""
    if division < 0 and division & 0xFF:  # Ticks are parts of a film's frames, whatever the tempo.
        frames = -(division >> 8)
        return (29.97 if frames == 29 else frames) * (division & 0xFF) / 2, MusicData(120)
    if division <= 0:
        raise file.error("has no ticks in a beat. Export it again.")
    changes = [(tick / division, bpm) for tick, bpm in tempo.items()]
    return division, timing.from_beats(120.0, changes, beats_per_measure=meters[0] if meters else 4)


def _busy_until(tone: Tone) -> float:
    return max(tone.end, tone.time + 1e-9)


def _most_at_once(tones: tuple[Tone, ...]) -> int:
    ends: list[float] = []
    for tone in tones:
        if ends and ends[0] <= tone.time:
            heappop(ends)
        heappush(ends, _busy_until(tone))
    return len(ends)


def _lanes(tones: tuple[Tone, ...], count: int) -> list[int]:
    """For each tone, the free lane nearest to where its pitch stands among all the pitches."""
    pitches = np.array([tone.pitch for tone in tones])
    ordered = np.sort(pitches)
    ranks = (ordered.searchsorted(pitches, "left") + ordered.searchsorted(pitches, "right")) / 2
    homes = (ranks * count // len(tones)).astype(int).tolist()
    nearest = [sorted(range(count), key=lambda lane: abs(lane - home)) for home in range(count)]
    busy, lanes = [-math.inf] * count, []
    for tone, home in zip(tones, homes, strict=True):
        # Prefer a lane whose finger has had time to come up; then any that is free.
        free = (x for gap in (GAP, 0) for x in nearest[home] if busy[x] + gap <= tone.time)
        lanes.append(next(free, home))
        busy[lanes[-1]] = _busy_until(tone)
    return lanes
