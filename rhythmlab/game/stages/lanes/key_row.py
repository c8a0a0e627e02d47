"""The row of keys that the notes fall toward."""

from collections.abc import Sequence
from functools import partial

from rhythmlab.audio import effect
from rhythmlab.engine import Clip
from rhythmlab.engine.canvas import Canvas
from rhythmlab.game.graphics.effects import Effect, SmallSpark
from rhythmlab.game.stages.lanes import skin
from rhythmlab.game.stages.lanes.field import ENTRY_Y, TARGET_Y, Column
from rhythmlab.game.stages.pads import Pads

FADE = 0.07


class KeyRow(Pads):
    """Each key lights its lane for as long as it is down."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        clips = [Clip(partial(self._draw_light, one), FADE, sustain=0) for one in columns]
        super().__init__(clips, [effect("tap")] * len(columns))
        self._middles = [column.middle for column in columns]

    def place(self, lane: int, progress: float) -> tuple[float, float]:
        return self._middles[lane], ENTRY_Y + (TARGET_Y - ENTRY_Y) * progress

    def spark(self, lane: int, time: float, tag: str = "effect") -> Effect:
        return SmallSpark(*self.place(lane, 1), time, tag)

    def _draw_light(self, column: Column, canvas: Canvas, age: float) -> None:
        if age > FADE / 2:
            canvas.global_alpha = 0.4
        light = skin.light(column.width, column.colour)
        canvas.draw_image(light, column.left, TARGET_Y - skin.BEAM_HEIGHT)
