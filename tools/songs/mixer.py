"""The mixer: plays each part, sets its loudness, adds echo and a room, and masters."""

from functools import cache

import numpy as np
from scipy import ndimage, signal

from rhythmlab.audio.synth import Voice, Wave, add, hertz, limit
from tools.songs import instruments as play
from tools.songs.instruments import RATE
from tools.songs.score import Part, Played, Song

KIT = {
    "kick": Part(play.kick, -3, reverb=0),
    "snare": Part(play.snare, -6, reverb=0.25),
    "clap": Part(play.clap, -7.5, reverb=0.3),
    "rim": Part(play.rim, -12, pan=-0.2, reverb=0.25),
    "tom": Part(play.tom, -3, pan=-0.15, reverb=0.25),
    "hat": Part(play.hat, -17, pan=0.3),
    "open_hat": Part(play.open_hat, -15, pan=-0.3),
    "crash": Part(play.crash, -11),
    "riser": Part(play.riser, -12, reverb=0.4),
}
"""The drums, which every song shares."""

_TAIL = 1.2
_MASTER_LOUDNESS = -14.5  # Leaves room for the hit sounds.


def render(song: Song) -> Wave:
    """The finished stereo track."""
    played, clock = list(song.played()), song.music_data
    whole = Voice(clock.time_at(max(sound.end for sound in played)) + _TAIL, RATE)
    kicks = [clock.time_at(sound.start) for sound in played if sound.part == "kick"]
    pump = _pump(kicks, len(whole.t))
    master, room = np.zeros((2, len(whole.t), 2))
    for name in sorted({sound.part for sound in played}):
        part = song.band[name]
        track = _perform(song, [sound for sound in played if sound.part == name], len(master))
        track *= (1 - part.duck * pump)[:, None] * np.sqrt([1 - part.pan, 1 + part.pan])
        track *= 10 ** ((part.loudness - loudness(track)) / 20)
        if part.echo:
            track += part.echo * _echo(track, song)
        master += track
        room += part.reverb * track
    master[:] = _filtered(master + _reverb(room), "highpass", 30)
    master *= 10 ** ((_MASTER_LOUDNESS - loudness(master)) / 20)
    limit(master, RATE, ceiling=0.8)
    return np.asarray(master * np.minimum(whole.t[::-1] / _TAIL, 1)[:, None])


def loudness(track: Wave) -> float:
    """Decibels in the track's louder moments, with the bass and treble weighted as ears do."""
    heard = _filtered(track, "highpass", 70) + 0.6 * _filtered(track, "highpass", 1500)
    power = ndimage.uniform_filter1d((heard**2).sum(axis=1), round(0.4 * RATE))[::441]
    return float(10 * np.log10(np.percentile(power[power > power.max() / 100], 80)))


def _perform(song: Song, sounds: list[Played], length: int) -> Wave:
    track, clock = np.zeros((length, 2)), song.music_data
    instrument = song.band[sounds[0].part].instrument
    unpitched, note = sounds[0].part in KIT, cache(instrument)
    for sound in sounds:
        start = clock.time_at(sound.start)
        seconds = round(clock.time_at(sound.end) - start, 3)
        # The sounds that carry an obstacle are accented, so that the player hears what to press.
        force = 0.45 if sound.step.symbol == "+" else 1.25 if sound.step.obstacle else 1
        for pitch in sound.pitches[:1] if unpitched else sound.pitches:
            wave = note(hertz(pitch), seconds)
            add(track, force * wave.reshape(len(wave), -1), start, RATE)
    return track


def _pump(kicks: list[float], length: int) -> Wave:
    """Rises to 1 at each kick, and falls back."""
    shape = np.interp(Voice(0.24, RATE).t, [0, 0.008, 0.06, 0.24], [0, 1, 0.8, 0])
    pump = np.zeros(length)
    for time in kicks:
        add(pump, shape, time, RATE)
    return pump.clip(max=1)


def _echo(track: Wave, song: Song) -> Wave:
    """Three dull repeats, left and right in turn, that keep to the tempo as it changes."""
    dull, clock = _filtered(track.mean(axis=1), "lowpass", 2500), song.music_data
    delay = 0.75 if song.swing == 1 / 2 and song.beats_per_measure == 4 else 1
    starts = [0.0, *(clock.time_at(beat) for beat, _ in clock.tempo)]
    echoes = np.zeros_like(track)
    stretches = np.split(dull, [round(start * RATE) for start in starts[1:]])
    for start, stretch in zip(starts, stretches, strict=True):
        for n in range(3):
            late = (n + 1) * delay * 60 / clock.bpm_at(start)
            add(echoes[:, n % 2], 0.5**n * stretch, start + late, RATE)
    return echoes


def _reverb(track: Wave) -> Wave:
    """Reverb: the track convolved with decaying noise."""
    v = Voice(1.8, RATE)
    dying = v.decay(0.28) * np.clip(v.t / 0.03 - 0.5, 0, 1)
    hall = np.stack([v.noise(280, 4500, seed) * dying for seed in (8, 9)], axis=1)
    hall *= 0.6 / np.sqrt((hall**2).sum(axis=0))
    return np.asarray(signal.oaconvolve(track, hall, axes=0)[: len(track)])


def _filtered(track: Wave, kind: str, hz: float) -> Wave:
    sections = signal.butter(2, hz, kind, fs=RATE, output="sos")
    return np.asarray(signal.sosfilt(sections, track, axis=0))
