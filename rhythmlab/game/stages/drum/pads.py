"""What the drum's notes travel toward, and what lights up when it is struck."""

from functools import partial

from rhythmlab.audio import effect
from rhythmlab.engine import Clip
from rhythmlab.engine.canvas import HEIGHT, WIDTH, Canvas
from rhythmlab.game.graphics.effects import Effect, SmallSpark
from rhythmlab.game.stages.drum import skin
from rhythmlab.game.stages.drum.skin import DON, ENTRY_X, KAT, LANE_Y, TARGET_X
from rhythmlab.game.stages.pads import Pads

RING_OUT = 0.12


class DrumPads(Pads):
    """Both sounds share one lane on the screen."""

    def __init__(self) -> None:
        clips = [Clip(partial(self._draw_light, sound), RING_OUT) for sound in (DON, KAT)]
        super().__init__(clips, [effect("don"), effect("kat")])

    def place(self, lane: int, progress: float) -> tuple[float, float]:
        return ENTRY_X + (TARGET_X - ENTRY_X) * progress, LANE_Y

    def spark(self, lane: int, time: float, tag: str = "effect") -> Effect:
        return SmallSpark(TARGET_X, LANE_Y, time, tag)

    def _draw_light(self, sound: int, canvas: Canvas, age: float) -> None:
        if age > RING_OUT / 2:
            canvas.global_alpha = 0.5
        canvas.draw_image(skin.light(sound), WIDTH // 2 - skin.RIM, HEIGHT - skin.DRUM_HEIGHT)
        # The player looks at the target, so it lights up too.
        canvas.fill_style = f"{skin.COLOURS[sound]}60"
        canvas.fill_circle(TARGET_X, LANE_Y, skin.SMALL - 2)
