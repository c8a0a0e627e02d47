"""The home stage: obstacles scroll in from the right, and the runner avoids each on its beat."""

from rhythmlab.engine import Box
from rhythmlab.engine.canvas import HEIGHT, WIDTH, Canvas
from rhythmlab.game.backdrop import GROUND, draw_city, pulse
from rhythmlab.game.look import MIST, PAPER, SPRITES, draw_centred, key_name, write
from rhythmlab.game.note import AvoidType, Note, Track
from rhythmlab.game.obstacles import Drone, Glitch, Hold, Speaker
from rhythmlab.game.player import TARGET_X, Player
from rhythmlab.game.scroll import steadied
from rhythmlab.game.stage import Stage


class Runner(Stage):
    """Three lanes: jump, slide and strike."""

    name = layout = "runner"
    most_lanes = 3
    usual_keys = (("Space", "ArrowUp"), ("ArrowDown",), ("ArrowRight",))
    verdict_at = (TARGET_X + 30, 170)
    error_bar_at = (WIDTH // 2, 390)
    combo_at = (WIDTH // 2, 92)

    @property
    def lane_names(self) -> tuple[str, ...]:
        return tuple(move.name.lower() for move in AvoidType)

    def new_track(self) -> Track:
        return steadied(self.chart)

    def new_player(self) -> Player:
        return Player()

    def usual_note(self, lane: int, is_hold: bool, word: str) -> type[Note]:
        return Hold if is_hold and self.rules.holds != "as taps" else (Speaker, Drone, Glitch)[lane]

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
            write(canvas, hint, x + 18, 437, 14, MIST, "left")
