"""An avatar whose lanes are played side by side, each with a light of its own."""

from collections.abc import Sequence

from rhythmlab.audio import Sound, effect
from rhythmlab.engine import Box, Clip, Frame, Reaction
from rhythmlab.engine.canvas import Canvas
from rhythmlab.game.stages.avatar import Avatar


class Pads(Avatar):
    """Give it a clip and a sound for each lane, and write `place`."""

    def __init__(self, clips: Sequence[Clip], sounds: Sequence[Sound]) -> None:
        self._clips, self._sounds = clips, sounds
        self._presses: dict[int, tuple[float, float | None]] = {}

    def reaction(self, lane: int) -> Reaction:
        # The clip ends on a blank picture, which the browser shows until the kernel catches up.
        clip = self._clips[lane]

        def draw(canvas: Canvas, age: float) -> None:
            if age < clip.duration:
                clip.draw(canvas, age)

        padded = Clip(draw, clip.duration + 0.05, clip.sustain)
        return Reaction(self._sounds[lane], padded, replaces=f"pad {lane}")

    def press(self, lane: int, time: float) -> None:
        self._presses[lane] = time, None

    def release(self, lane: int, time: float) -> None:
        if lane in self._presses:
            self._presses[lane] = self._presses[lane][0], time

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        for lane, clip in enumerate(self._clips):
            with canvas.tagged(f"pad {lane}"):
                if lane in self._presses:
                    age = clip.age(frame.now, *self._presses[lane])
                    if age < clip.duration:
                        clip.draw(canvas, age)


class PlainPads(Pads):
    """Pads that sound and are not drawn. Notes fall down the middle of each lane's box."""

    TARGET = 0.8
    """How far down its box a lane's target is."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        self._boxes = boxes
        unseen = Clip(lambda canvas, age: None, duration=0)
        super().__init__([unseen] * len(boxes), [effect("tap")] * len(boxes))

    def place(self, lane: int, progress: float) -> tuple[float, float]:
        x, y, width, height = self._boxes[lane]
        return x + width / 2, y + height * self.TARGET * progress
