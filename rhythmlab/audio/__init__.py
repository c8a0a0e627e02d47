"""Sound: files, a small synthesiser, hit sounds and backing tracks. It knows no chart."""

from importlib import import_module
from typing import Any

from rhythmlab.audio.backing import backing_track, click_track, tone_track
from rhythmlab.audio.effects import EFFECTS, effect
from rhythmlab.audio.mixing import mix
from rhythmlab.audio.outline import waveform
from rhythmlab.audio.sound import Sound

__all__ = [
    "EFFECTS",
    "Sound",
    "backing_track",
    "click_track",
    "effect",
    "mix",
    "tone_track",
    "waveform",
]


def __getattr__(name: str) -> Any:
    """The manual of the first release imports two functions of `rhythmlab.music` from here."""
    if name in ("estimate_tempo", "find_onsets"):
        return getattr(import_module("rhythmlab.music"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
