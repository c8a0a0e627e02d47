"""A stretch of play: what has been drawn and cued ahead, and what the browser has confirmed."""

from collections import deque
from collections.abc import Iterator

from rhythmlab.audio import Sound
from rhythmlab.engine import Input, PointerMove, Scene
from rhythmlab.engine.picture import Sheet
from rhythmlab.engine.speaker import Cue
from rhythmlab.link.protocol import RenderedFrame


class Run:
    """Enough to go on from the watermark after a pause, a lost message or a page reload.

    Frames are never run twice, so the pictures that have not been shown yet are kept.
    """

    def __init__(self, scene: Scene, now: float, keys_down: set[str]) -> None:
        self.scene, self.watermark, self.keys_down = scene, now, keys_down
        self.frames: deque[RenderedFrame] = deque()
        self.height = 0
        """That of the display for which they were drawn."""
        self.cues: list[Cue] = []
        self.inputs: list[Input | PointerMove] = []
        """Those that no frame has been given yet."""

    def receive(self, inputs: list[Input | PointerMove], watermark: float) -> None:
        """Take the browser's inputs, and forget what it has shown and played."""
        self.inputs += inputs
        for event in inputs:
            if isinstance(event, Input):
                (self.keys_down.add if event.down else self.keys_down.discard)(event.key)
        self.watermark = max(self.watermark, watermark)
        while len(self.frames) > 1 and self.frames[1]["time"] <= self.watermark:
            self.frames.popleft()
        self._forget_finished_cues()

    def is_behind(self, scene: Scene) -> bool:
        """Whether `scene` is this run's, and has yet to hear of some key."""
        return scene is self.scene and any(isinstance(one, Input) for one in self.inputs)

    def files_used(self) -> Iterator[Sheet | Sound]:
        """What the browser still needs for the frames and cues that it has been sent."""
        for frame in self.frames:
            yield from frame["picture"].sheets.values()
        yield from (cue.sound for cue in self.cues if cue.sound)

    def _forget_finished_cues(self) -> None:
        kept: list[Cue] = []
        for cue in self.cues:
            if cue.sound is None and cue.at <= self.watermark:
                kept = [earlier for earlier in kept if not _stops(cue, earlier)]
            elif cue.loop or _end(cue) > self.watermark:
                kept.append(cue)
        self.cues = kept


def _stops(stop: Cue, earlier: Cue) -> bool:
    if earlier.sound is None:
        return False
    return stop.stops is None or stop.stops.data == earlier.sound.data


def _end(cue: Cue) -> float:
    return cue.at + ((cue.sound.duration - cue.offset) / cue.rate if cue.sound else 0.0)
