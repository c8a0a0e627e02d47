"""Sounds that a scene asks for. Frames run ahead of time, so each has a time of its own."""

import math
from typing import NamedTuple

from rhythmlab.audio import Sound
from rhythmlab.errors import RhythmLabError

LONGEST_EFFECT = 5
"""Seconds. A longer sound is music, which must keep in step with the clock."""
LOUDEST = 10
"""A higher volume is surely a percentage, and could hurt in headphones."""


class Cue(NamedTuple):
    """Start `sound` at loop time `at`. With no sound, stop what was cued before."""

    sound: Sound | None
    at: float
    offset: float = 0.0
    rate: float = 1.0
    volume: float = 1.0
    loop: bool = False
    stops: Sound | None = None
    """The one sound that a cue with no sound stops. None is all of them."""
    is_backdated: bool = False
    """Whether it is a short sound for a time before its frame. The page says if it is late."""
    is_whole: bool = False
    """Whether it is an effect with no time of its own. If it is late, it still plays whole."""


class Speaker:
    """Collects one frame's cues. The widget sends them on; with no browser nothing sounds."""

    def __init__(self, now: float) -> None:
        self.cues: list[Cue] = []
        self._now = now

    def play(
        self,
        sound: Sound,
        at: float | None = None,
        offset: float = 0.0,
        rate: float = 1.0,
        volume: float = 1.0,
        loop: bool = False,
    ) -> None:
        """Play `sound` from `offset` seconds in, at loop time `at` or as this frame is shown.

        With `loop`, it repeats until it is stopped.
        """
        _require_sound(sound)
        is_whole = at is None and sound.duration <= LONGEST_EFFECT
        at = self._now if at is None else at
        if not (rate > 0 and math.isfinite(at + offset + rate + volume)):
            raise RhythmLabError("Cannot play a sound so. Give finite numbers, and a rate over 0.")
        if volume > LOUDEST:
            raise RhythmLabError(
                f"A volume of {volume:g} is far too loud. 1 is as it was recorded."
            )
        cue = Cue(sound, float(at), float(offset), float(rate), float(volume), loop)
        is_short = sound.duration <= 1 and not loop  # A long sound joins in step with the clock.
        self.cues.append(
            cue._replace(is_backdated=bool(is_short and at < self._now), is_whole=is_whole)
        )

    def stop(self, sound: Sound | None = None, at: float | None = None) -> None:
        """Stop `sound`, or all that has been cued, at loop time `at` or as this frame is shown."""
        if sound is not None:
            _require_sound(sound)
        self.cues.append(Cue(None, float(self._now if at is None else at), stops=sound))


def _require_sound(sound: object) -> None:
    if not isinstance(sound, Sound):
        raise RhythmLabError(
            f"{sound!r:.40} is not a sound. Give a Sound, such as rl.effect('tap') or "
            "rl.Sound.load('mine.ogg')."
        )
