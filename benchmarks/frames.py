"""What one frame costs on each stage, in time and in bytes, on a short and on a very long chart.

    python benchmarks/frames.py [CHART ...]

A frame is one `Loop.step`: a simulated player's keys, the judge and the drawing. Bytes are those
of the pictures after zlib, six frames to a message, as the widget sends them. Time is CPU time,
the best of five runs. A chart of your own is measured over its densest four seconds.
"""

import gc
import json
import sys
import zlib
from time import process_time

import numpy as np

import rhythmlab as rl
from rhythmlab.game import stage_for

FPS, BATCH, SECONDS, RUNS = 60, 6, 4, 5
STAGES = {"runner": (3, 1), "lanes": (7, 2), "drum": (2, 1)}
"""Each stage's lanes, and the notes in each of its chords."""


def dense_chart(stage, notes):
    """Sixteenths at 165 BPM, in a pattern of 100 notes that repeats, some of them holds."""
    lanes, chord = STAGES[stage]
    random = np.random.default_rng(0)
    pattern = np.concatenate([random.permutation(lanes)[:chord] for _ in range(100 // chord)])
    rows = np.arange(notes)
    length = np.where((rows % 10 == 0) & (stage != "drum"), 0.2, 0)
    beats, lane = 4 + rows // chord / 4, pattern[rows % 100]
    meta = {"format": "osu"}
    return rl.Chart.from_beats(
        beats, lane, length=length, bpm=165, lanes=lanes, stage=stage, meta=meta
    )


def measure(song):
    """The ms to make the scene, then a frame's ms and bytes, over the densest seconds."""
    chart = song.chart
    crowd = np.searchsorted(chart.time, chart.time + SECONDS) - np.arange(len(chart))
    start = float(chart.time[crowd.argmax()])
    played = rl.simulate(chart.section(0, start + SECONDS + 1), rl.Bot(sd_ms=25, miss_rate=0.02))
    keys, early = stage_for(song).keys, start - 1
    inputs = [
        rl.Input(keys[lane][0], down, time - early) for time, lane, down, *_ in played.strokes()
    ]
    by_frame = {}
    for event in inputs:
        by_frame.setdefault(int(np.ceil(event.time * FPS)), []).append(event)
    began = process_time()
    rl.InGame(song)
    making = process_time() - began
    runs = []
    for _ in range(RUNS):
        loop, pictures = rl.Loop(rl.InGame(song, start=early)), []
        for frame in range((1 + SECONDS) * FPS):
            if frame == FPS:
                gc.collect()
                began, pictures = process_time(), []
            loop.step(frame / FPS, by_frame.get(frame, ()))
            pictures.append(loop.canvas.picture)
        runs.append(process_time() - began)
    batches = (pictures[i : i + BATCH] for i in range(0, len(pictures), BATCH))
    size = sum(
        len(zlib.compress(json.dumps(batch, separators=(",", ":")).encode())) for batch in batches
    )
    return making * 1000, min(runs) * 1000 / len(pictures), size / len(pictures)


def silent(chart, **options):
    """A song with a blip for its music, since a long chart's would take minutes to make."""
    song = rl.Song(chart, **options)
    vars(song)["music"] = rl.effect("click")
    return song


def main(paths):
    songs = [
        ("dense pattern", silent(dense_chart(stage, notes)))
        for stage in STAGES
        for notes in (100, 100_000)
    ]
    for path in paths:
        chart = max(rl.load_charts(path), key=len)
        stages = dict.fromkeys((chart.stage, "runner"))
        songs += [(chart.title[:24], silent(chart, stage=stage)) for stage in stages]
    print("| Stage | Chart | Notes | Making the scene, ms | A frame, ms | A frame, bytes |")
    print("|---|---|--:|--:|--:|--:|")
    for name, song in songs:
        making, frame, size = measure(song)
        figures = f"{len(song.chart):,} | {making:.0f} | {frame:.2f} | {size:.0f}"
        print(f"| {song.chart.stage} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
