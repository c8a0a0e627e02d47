"""Sounds that a scene asks for. Frames run ahead of time, so each has a time of its own."""

from typing import NamedTuple, Protocol

from rhythmlab.errors import RhythmLabError


class Audible(Protocol):
    """A sound file in memory, such as `rhythmlab.audio.Sound`."""

    @property
    def name(self) -> str: ...
    @property
    def data(self) -> bytes: ...
    @property
    def duration(self) -> float: ...
    def as_wav(self) -> "Audible": ...


class Cue(NamedTuple):
    """Start `sound` at loop time `at`. With no sound, silence everything cued before."""

    sound: Audible | None
    at: float
    offset: float = 0.0
    rate: float = 1.0
    volume: float = 1.0


class Speaker:
    """Collects one frame's cues. The widget sends them on; with no browser nothing sounds."""

    def __init__(self, now: float) -> None:
        self.cues: list[Cue] = []
        self._now = now

    def play(
        self,
        sound: Audible,
        at: float | None = None,
        offset: float = 0.0,
        rate: float = 1.0,
        volume: float = 1.0,
    ) -> None:
        """Play `sound` from `offset` seconds in, at loop time `at` or as this frame is shown."""
        if not hasattr(sound, "duration"):
            raise RhythmLabError(
                f"Cannot play {sound!r:.40}. Give a Sound, such as rl.effect('tap') or "
                "rl.Sound.from_bytes(name, Path(name).read_bytes())."
            )
        self.cues.append(Cue(sound, self._now if at is None else at, offset, rate, volume))

    def stop(self) -> None:
        """Silence what has been cued so far, as this frame is shown."""
        self.cues.append(Cue(None, self._now))
