"""Sound: a small synthesiser, hit sounds, backing tracks, onsets and tempo. It knows no chart."""

from rhythmlab.audio.backing import backing_track, click_track, tone_track
from rhythmlab.audio.beat import estimate_tempo
from rhythmlab.audio.effects import EFFECTS, effect
from rhythmlab.audio.mixing import mix
from rhythmlab.audio.onsets import Onsets, find_onsets
from rhythmlab.audio.outline import waveform
from rhythmlab.audio.sound import Sound

__all__ = [
    "EFFECTS",
    "Onsets",
    "Sound",
    "backing_track",
    "click_track",
    "effect",
    "estimate_tempo",
    "find_onsets",
    "mix",
    "tone_track",
    "waveform",
]
