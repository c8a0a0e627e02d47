"""A stretch of play: what has been drawn and cued ahead, and what the browser has confirmed."""

from collections import deque
from typing import NamedTuple

from rhythmlab.engine import Input, Scene
from rhythmlab.engine.picture import Picture
from rhythmlab.engine.speaker import Cue


class Shot(NamedTuple):
    """One frame's picture, on its way to be shown."""

    time: float
    seen: int
    """The number of the last input that the frame knew of."""
    controls: int
    picture: Picture


class Run:
    """Enough to carry on from the watermark after a pause, a lost message or a page reload.

    Frames are never run twice, so the pictures that have not been shown yet are kept.
    """

    def __init__(self, scene: Scene, now: float) -> None:
        self.scene = scene
        self.watermark = now
        self.shots: deque[Shot] = deque()
        self.cues: list[Cue] = []
        self.inputs: list[Input] = []
        """Those that no frame has been given yet."""
        self.keys_down: set[str] = set()

    def receive(self, inputs: list[Input], watermark: float) -> None:
        """Take the browser's inputs, and forget what it has shown and played."""
        self.inputs += inputs
        for event in inputs:
            (self.keys_down.add if event.down else self.keys_down.discard)(event.key)
        self.watermark = max(self.watermark, watermark)
        while len(self.shots) > 1 and self.shots[1].time <= self.watermark:
            self.shots.popleft()
        kept: list[Cue] = []
        for cue in self.cues:
            if cue.sound is None and cue.at <= self.watermark:
                kept = [one for one in kept if cue.stops and one.sound is not cue.stops]
            elif self._is_to_come(cue):
                kept.append(cue)
        self.cues = kept

    def _is_to_come(self, cue: Cue) -> bool:
        length = (cue.sound.duration - cue.offset) / cue.rate if cue.sound else 0.0
        return cue.loop or cue.at + length > self.watermark
