"""Four-lane drafts beside the human chart of the same song that is nearest in density."""

import numpy as np
import pandas as pd

from rhythmlab.music import LEVELS, draft

CLOSE = 0.03  # seconds


def report(recordings):
    rows = []
    for song in (song for song in recordings if song.charts):
        tempo = song.charts[0].music_data
        charted = np.unique(np.concatenate([chart.time for chart in song.charts])) + song.lag
        for level in LEVELS:
            ours = draft(song.sound, lanes=4, level=level).section(
                charted[0] - CLOSE, charted[-1] + CLOSE
            )
            times = np.unique(ours.time)
            human = min(song.charts, key=lambda c: abs(np.log(len(np.unique(c.time)) / len(times))))
            theirs = np.unique(human.time) + song.lag
            # The baseline knows the true beat, and spreads as many notes evenly over its halves.
            halves = np.interp(
                np.arange(0, len(song.beats) - 1, 0.5), range(len(song.beats)), song.beats
            )
            even = halves[np.unique(np.linspace(0, len(halves) - 1, len(times)).astype(int))]
            counts = [np.histogram(own, song.beats[::8])[0] for own in (times, theirs)]
            agreement = {
                "F": _f_measure(times, theirs),
                "F, even notes": _f_measure(even, theirs),
                "on a human note": _share_near(times, charted),
                "density r": np.corrcoef(*counts)[0, 1],
            }
            key = {"kind": song.kind, "level": level}
            rows.append(key | {"by": "draft"} | _habits(ours, tempo, song.lag) | agreement)
            rows.append(key | {"by": "people"} | _habits(human, tempo, 0))
    return pd.DataFrame(rows).groupby(["kind", "level", "by"], sort=False).mean()


def _habits(chart, tempo, lag):
    times, counts = np.unique(chart.time, return_counts=True)
    gaps = np.concatenate([np.diff(chart.time[chart.lane == lane]) for lane in range(chart.lanes)])
    slots = np.round(tempo.beats_at(chart.time - lag) * 12).astype(int)
    measures = {}
    for slot, lane in zip(slots.tolist(), chart.lane.tolist(), strict=True):
        measures.setdefault(slot // 48, set()).add((slot % 48, lane))
    rhythms = {frozenset(place for place, _ in notes) for notes in measures.values()}
    return {
        "notes/s": len(times) / np.ptp(times),
        "chords": np.mean(counts > 1),
        "holds": np.isfinite(chart.end).mean(),
        "fast jacks": np.mean(gaps < 0.2),
        "left": np.mean(np.sign((chart.lanes - 1) / 2 - chart.lane) + 1) / 2,
        "same rhythm": 1 - len(rhythms) / len(measures),
        "same lanes": 1 - len(set(map(frozenset, measures.values()))) / len(measures),
    }


def _share_near(times, others):
    return np.mean(np.abs(np.subtract.outer(times, others)).min(axis=1) <= CLOSE)


def _f_measure(times, others):
    precision, recall = _share_near(times, others), _share_near(others, times)
    return 2 * precision * recall / (precision + recall + 1e-9)
