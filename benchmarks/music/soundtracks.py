"""Recorded soundtracks of free games, with beats that madmom's neural network labelled."""

import numpy as np

from rhythmlab.audio import Sound
from rhythmlab.audio.codec import encode_wav
from tools.listening.material import Recording

GAMES = {False: ["supertux2"], True: ["hedgewars", "xmoto", "etr", "frozen-bubble"]}
"""By whether they are held out. No weight is fitted to either half."""
SECONDS = 60
CLEAR = 0.45
"""The network's mean activation at its beats, from which a song counts as having a clear beat."""


def soundtracks(places, held_out):
    """The first minute of each song that has one."""
    for game in GAMES[held_out]:
        for path in sorted((places.share / "games" / game).rglob("*.ogg")):
            whole, name = Sound.load(path), f"{game}-{path.stem}"
            if whole.duration < SECONDS:
                continue
            wave, rate = first_minute(whole)
            if not (labels := places.cache / f"{name}.txt").exists():
                np.savetxt(labels, madmom_beats(wave, rate))
            beats, counts, activation = np.loadtxt(labels, unpack=True)
            kind = "soundtracks, " + ("clear" if activation.mean() >= CLEAR else "unclear")
            sound = Sound.from_bytes(name, encode_wav([wave], rate, 1))
            yield Recording(name, kind, held_out, sound, beats, counts - 1)


def first_minute(sound):
    """Its samples in one channel, and their rate."""
    wave, rate = sound.samples()
    return wave.reshape(len(wave), -1)[: SECONDS * rate].mean(axis=1), rate


def madmom_beats(wave, rate):
    """A row for each beat: its time, its count in the measure, and the network's activation."""
    import librosa
    from madmom.audio.signal import Signal
    from madmom.features.downbeats import DBNDownBeatTrackingProcessor, RNNDownBeatProcessor

    wave = librosa.resample(wave, orig_sr=rate, target_sr=44_100)
    activations = RNNDownBeatProcessor()(Signal(wave, sample_rate=44_100))
    beats = DBNDownBeatTrackingProcessor([3, 4], fps=100)(activations)
    return np.column_stack([beats, activations.sum(axis=1)[np.rint(100 * beats[:, 0]).astype(int)]])
