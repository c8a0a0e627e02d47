"""Making a tempo map, which only goes forward, from the ways that other formats write tempo."""

from collections.abc import Iterable, Sequence

from rhythmlab.chart.music_data import MusicData
from rhythmlab.chart.source import MAIN_BPM, ChartFile

Pairs = Sequence[tuple[float, float]]
SNAP_SECONDS = 0.003
"""Formats that keep whole milliseconds put a tempo point up to this far from its beat."""


def from_beats(
    bpm: float,
    tempo: Pairs,
    stops: Pairs = (),
    warps: Pairs = (),
    first_beat: float = 0.0,
    beats_per_measure: float = 4,
) -> MusicData:
    """A tempo map from changes at beats, where a tempo or a stop may be negative.

    Either would make time go backwards. Instead, beats are skipped until time has come back to
    where it was: a warp.

    >>> from_beats(120, [], stops=[(1, -0.5)]).warps
    ((1, 1.0),)
    """
    changes = [(b, False, v) for b, v in tempo] + [(b, True, v) for b, v in stops]
    changes.sort(key=lambda change: change[:2])  # On one beat, the tempo changes before a stop.
    pauses, skips = [], list(warps)
    beat, pace, behind = 0.0, bpm, 0.0
    for at, is_stop, size in [*changes, (1e15, True, 0.0)]:
        if at > beat and (pace < 0 or behind > 0):
            skipped = at - beat if pace < 0 else min(at - beat, behind * pace / 60)
            skips.append((beat, skipped))
            behind = max(behind - (at - beat) * 60 / pace, 0.0)
        beat = at
        if is_stop:
            if size > behind:
                pauses.append((at, size - behind))
            behind = max(behind - size, 0.0)
        else:
            pace = size
    speeds = {at: abs(size) for at, is_stop, size in changes if not is_stop}
    return MusicData(
        speeds.pop(0, abs(bpm)),
        _whole_measure(beats_per_measure),
        first_beat,
        tuple(speeds.items()),
        tuple(pauses),
        tuple(sorted(skips)),
    )


def from_times(
    file: ChartFile, points: Sequence[tuple[float, float, int]], beats_per_measure: float = 4
) -> MusicData:
    """A tempo map from (seconds, bpm, line) points, each of which starts a new beat.

    The notes of such formats have times of their own, and mappers use absurd tempos for visual
    effects, so these are clamped. Only a chart with no sensible tempo is refused.
    """
    if not points:
        file.fault("has no tempo, so it scrolls at 120 BPM. Add a timing point.")
        return MusicData()
    if not any(MAIN_BPM[0] <= bpm <= MAIN_BPM[1] for _, bpm, _ in points):
        _, bpm, line = points[0]
        raise file.error(f"the song's tempo is {bpm:g} BPM. Write one from 1 to 10,000.", line)
    bounded = {time: min(bpm, 10_000.0) if bpm > 1 else 1.0 for time, bpm, _ in points}
    (first_beat, first_bpm), *later = sorted(bounded.items())
    start, beat, bpm = first_beat, 0.0, first_bpm
    tempo: list[tuple[float, float]] = []
    for time, next_bpm in later:
        reached = beat + (time - start) * bpm / 60
        whole, spare = round(reached), (reached - round(reached)) * 60 / bpm
        if abs(spare) > SNAP_SECONDS and whole - 1 > beat:
            # Stretch the last beat, so that the point falls on a whole one without a jump.
            tempo.append((whole - 1, 60 / (60 / bpm + spare)))
            tempo.append((whole, next_bpm))
            reached = whole
        elif next_bpm != bpm:
            tempo.append((reached, next_bpm))
        start, beat, bpm = time, reached, next_bpm
    return MusicData(first_bpm, _whole_measure(beats_per_measure), first_beat, tuple(tempo))


def scroll_changes(speeds: Iterable[tuple[float, float]]) -> tuple[tuple[float, float], ...]:
    """The (seconds, speed) pairs that change the speed, by time. The last at a time counts.

    >>> scroll_changes([(0, 1), (2, 3), (2, 0.5), (4, 0.5)])
    ((2, 0.5),)
    """
    changes, current = [], 1.0
    for time, speed in sorted(dict(speeds).items()):
        if speed != current and abs(time) < 1e9 and abs(speed) < 1e18:
            current = speed
            changes.append((time, speed))
    return tuple(changes)


def _whole_measure(beats: float) -> int:
    """The beats in a measure. One that a tempo map cannot hold, such as 7/8, counts as four."""
    return int(beats) if 1 <= beats <= 64 and beats % 1 == 0 else 4
