"""The home stage: obstacles scroll in from the right, and the runner avoids each on its beat."""

from functools import cached_property

from rhythmlab.engine import Box
from rhythmlab.engine.canvas import HEIGHT, WIDTH, Canvas
from rhythmlab.game.graphics.look import MIST, PAPER, SPRITES, draw_centred, key_name, write
from rhythmlab.game.notes.note import AvoidType, Note, Track
from rhythmlab.game.notes.scroll import Scroll, notes_a_second
from rhythmlab.game.stages.runner.backdrop import GROUND, draw_city, pulse
from rhythmlab.game.stages.runner.obstacles import Drone, Glitch, Hold, Speaker, Token
from rhythmlab.game.stages.runner.player import TARGET_X, Player
from rhythmlab.game.stages.stage import Stage

MOST_OBSTACLES_A_SECOND = 8


class Runner(Stage):
    """Three lanes: jump, slide and strike."""

    name = layout = "runner"
    most_lanes = 3
    usual_keys = (("Space", "ArrowUp"), ("ArrowDown",), ("ArrowRight",))
    verdict_at = (TARGET_X + 30, 170)

    @cached_property
    def is_crowded(self) -> bool:
        """Whether there are too many notes to read as obstacles that swoop and zigzag."""
        return notes_a_second(self.chart) > MOST_OBSTACLES_A_SECOND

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
        return Hold if is_hold else (Speaker, Drone, Glitch)[lane]

    def touch_zone(self, lane: int) -> Box:
        return Box(lane * WIDTH / 3, 0, WIDTH / 3, HEIGHT)

    def draw(self, canvas: Canvas, now: float) -> None:
        glow = pulse(self.beat_to_dance_to(now))
        draw_city(canvas, self.track.beat_at(now), self.speed, glow)
        # The target line swells on each beat, for those who cannot hear it.
        swell = round(6 + 9 * glow)
        canvas.fill_style = f"{PAPER}24"
        canvas.fill_rect(TARGET_X - swell, GROUND - 118, 2 * swell, 118)
        canvas.fill_style = PAPER
        canvas.fill_rect(TARGET_X - 1, GROUND - 118, 2, 126)
        for move, keys in zip(AvoidType, self.keys, strict=False):
            x = (2 * move + 1) * WIDTH // 6 - 50
            draw_centred(canvas, SPRITES["noteBadge"].frame(move), x, 432, scale=0.75)
            hint = f"{move.name.lower()}: {' or '.join(map(key_name, keys))}"
            write(canvas, hint, x + 18, 437, 14, MIST, "left", max_width=180)
