"""Sound: a small synthesiser, hit sounds, backing tracks and mixing. It knows no chart."""

from rhythmlab.audio.backing import backing_track, click_track
from rhythmlab.audio.effects import EFFECTS, effect
from rhythmlab.audio.mixing import mix
from rhythmlab.audio.sound import Sound

__all__ = ["EFFECTS", "Sound", "backing_track", "click_track", "effect", "mix"]
