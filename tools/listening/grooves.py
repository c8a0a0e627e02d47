"""Short MIDI pieces in the styles that rhythm games use, each made from a seed."""

from typing import NamedTuple

import mido  # type: ignore[import-untyped, unused-ignore]
import numpy as np

TICKS = 120
"""In a sixteenth note."""


class Style(NamedTuple):
    """A range of tempos, and a measure of sixteenth notes for each part."""

    bpm: tuple[int, int]
    kick: str
    snare: str
    hat: str
    bass: str
    chords: str


STYLES = [
    Style((118, 132), "x...", "....x...", "..x.", "..x.", "x..x..x...x..x.."),  # house
    Style((132, 150), "x...", "....x...", "..x.", ".xxx", "x.xx.xx.x.xx.xx."),  # trance
    Style((160, 205), "x...", "....x...", "..x.", "..x.", "..x."),  # hardcore
    Style((150, 165), "x...", "....x...", "x.xx", "x.x.", "x.....x.....x..."),  # eurobeat
    Style((168, 178), "x.........x.....", "....x...", "x.", "x.....x...x.....", "x" + "." * 15),
    Style((160, 215), "x.......x.x.....", "....x...", "x...", "x.", "x."),  # punk
    Style((110, 190), "x.....x.x.......", "....x...", "x.", "x.", "x.....x........."),  # rock
    Style((82, 100), "x......x..x.....", "....x...", "x.", "x......x..x.....", "x......."),  # rap
    Style((96, 120), "x..x......x..x..", "....x...", "x", "x..x..x.x.x..x..", "..x..x.x"),  # funk
    Style((72, 104), "x.......x.x.....", "....x...", "x.", "x.....x.", "x..."),  # ballad
    Style((130, 190), "x...", "..x.", "x.", "x...", "..x."),  # polka
]


def groove(seed: int) -> mido.MidiFile:
    """About 40 seconds of drums, bass, chords and a tune. Some phrases have no drums."""
    rng = np.random.default_rng(seed)
    style = STYLES[seed % len(STYLES)]
    bpm = int(rng.integers(*style.bpm))
    key, roots = int(rng.integers(33, 42)), rng.choice([0, 3, 5, 7, 8, 10], 4, replace=False)
    sounds = [rng.choice([33, 34, 38, 39]), rng.choice([0, 4, 29, 30, 50, 62, 81, 90])]
    sounds += [rng.choice([0, 11, 29, 40, 53, 80, 81]), rng.choice([0, 8, 16, 24, 25])]
    events = [(0, mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(bpm)))]
    for channel, program in zip((0, 1, 2, 9), sounds, strict=True):
        events.append((0, mido.Message("program_change", channel=channel, program=int(program))))

    def play(channel: int, pitch: int, step: int, steps: int, loudness: int) -> None:
        velocity = int(np.clip(loudness + rng.integers(-6, 7), 1, 127))
        on = mido.Message("note_on", channel=channel, note=int(pitch), velocity=velocity)
        events.extend([(step * TICKS, on), ((step + steps) * TICKS - 15, on.copy(velocity=0))])

    hat, loud = int(rng.choice([42, 46, 51])), rng.integers(70, 122, 6).tolist()
    tune = np.flatnonzero(rng.random(32) < np.tile([0.7, 0.12, 0.55, 0.2], 8))
    for measure in range(bpm // 6):
        first, root = 16 * measure, key + int(roots[measure % 4])
        if measure % 4 == 0:
            has_drums = rng.random() < 0.8
            play(9, 49, first, 4, 90 * (measure % 8 == 0))
        chord = [root + 24, root + 31, root + 36]
        parts = [(9, [36]), (9, [38]), (9, [hat]), (0, [root]), (1, chord)]
        for (channel, pitches), line, loudness in zip(parts, style[1:], loud, strict=False):
            steps = [step for step in range(16) if str(line)[step % len(line)] == "x"]
            for step, length in zip(steps, np.diff([*steps, 16]).tolist(), strict=True):
                for pitch in pitches if has_drums or channel != 9 else []:
                    play(channel, pitch, first + step, 2 if steps[0] else length, loudness)
        for step, length in zip(tune.tolist(), np.diff([*tune, 32]).tolist(), strict=True):
            if step // 16 == measure % 2:
                pitch = key + 36 + rng.choice([0, 3, 5, 7, 10, 12])
                play(2, pitch, first + step % 16, length, loud[5])
    events.sort(key=lambda event: event[0])
    waits = np.diff([0, *(tick for tick, _ in events)]).tolist()
    track = [message.copy(time=wait) for wait, (_, message) in zip(waits, events, strict=True)]
    return mido.MidiFile(ticks_per_beat=4 * TICKS, tracks=[mido.MidiTrack(track)])
