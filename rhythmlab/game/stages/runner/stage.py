"""The home stage: obstacles scroll in from the right, and the runner avoids each on its beat."""

from functools import cached_property

from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.graphics.look import (
    MIST,
    PAPER,
    SPRITES,
    draw_centred,
    is_small,
    key_name,
    write,
)
from rhythmlab.game.notes.note import AvoidType, Note, Track
from rhythmlab.game.notes.scroll import Scroll, notes_per_second
from rhythmlab.game.stages.runner.backdrop import GROUND, draw_city, pulse
from rhythmlab.game.stages.runner.obstacles import Amplifier, Beam, Drone, Glitch, Token
from rhythmlab.game.stages.runner.player import TARGET_X, Player
from rhythmlab.game.stages.stage import Stage

MOST_OBSTACLES_PER_SECOND = 8


class Runner(Stage):
    """Three lanes: jump, slide and strike."""

    name = layout = "runner"
    most_lanes = 3
    usual_keys = (("Space", "ArrowUp"), ("ArrowDown",), ("ArrowRight",))
    verdict_at = (TARGET_X + 30, 170)

    @cached_property
    def is_crowded(self) -> bool:
        """Whether there are too many notes to read as obstacles that swoop and zigzag."""
        return notes_per_second(self.chart) > MOST_OBSTACLES_PER_SECOND

    @property
    def lane_names(self) -> tuple[str, ...]:
        return tuple(move.name.lower() for move in AvoidType)

    def new_track(self) -> Track:
        return Scroll(self.steady_tempo)

    def new_player(self) -> Player:
        return Player(small_sparks=self.is_crowded)

    def usual_note(self, lane: int, is_hold: bool, word: str) -> type[Note]:
        if self.is_crowded:
            return Token
        is_hold &= self.rules.holds != "as taps"
        return Beam if is_hold else (Amplifier, Drone, Glitch)[lane]

    def touch_in_words(self) -> str:
        return "Touch left to jump, middle to slide, right to strike."

    def draw(self, canvas: Canvas, now: float) -> None:
        is_still = canvas.display.reduced_motion
        glow = 0.0 if is_still else pulse(self.scenery_beat(now))
        draw_city(canvas, 0 if is_still else self.track.beat_at(now), self.speed, glow)
        # The target line widens on each beat, for those who cannot hear it.
        spread = round(6 + 9 * glow)
        canvas.fill_style = f"{PAPER}24"
        canvas.fill_rect(TARGET_X - spread, GROUND - 118, 2 * spread, 118)
        canvas.fill_style = PAPER
        canvas.fill_rect(TARGET_X - 1, GROUND - 118, 2, 126)
        for move, keys in zip(AvoidType, self.keys, strict=False):
            x = (2 * move + 1) * WIDTH // 6 - 70
            draw_centred(
                canvas,
                SPRITES["noteBadge"].frame(move),
                x,
                423 if canvas.display.touch else 430,
                scale=0.75,
            )
            if not canvas.display.touch:  # The touch zones have their names there.
                names = " or ".join(map(key_name, keys))
                hint = key_name(keys[0]) if is_small(canvas) else f"{move.name.lower()}: {names}"
                write(canvas, hint, x + 18, 436, 14, MIST, "left", max_width=190)
