"""The home stage: obstacles scroll in from the right, and the runner avoids each on its beat."""

from functools import cached_property

from rhythmlab.engine import Box, Display
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.graphics import look
from rhythmlab.game.graphics.look import PAPER, SPRITES, draw_centred, draw_panel, key_name, write
from rhythmlab.game.notes.note import AvoidType, Note
from rhythmlab.game.notes.scroll import Scroll, Track, notes_per_second
from rhythmlab.game.stages.runner import obstacles
from rhythmlab.game.stages.runner.backdrop import GROUND, draw_city, pulse
from rhythmlab.game.stages.runner.player import TARGET_X, Player
from rhythmlab.game.stages.stage import Stage

MOST_OBSTACLES_PER_SECOND = 8


class Runner(Stage):
    """Three lanes: jump, slide and strike."""

    name = layout = "runner"
    most_lanes = 3
    usual_keys = (("Space", "ArrowUp"), ("ArrowDown",), ("ArrowRight",))
    verdict_at = (TARGET_X + 30, 170)
    names_its_zones = True

    def lay_out(self, display: Display) -> None:
        super().lay_out(display)
        self.ground = GROUND if self.zoom == 1 else round(0.68 * self.height)
        if self.zoom > 1:
            self.combo_at, self.verdict_at = (400, self.ground // 3), (400, self.ground - 300)
            self.notice_at = (400, self.ground // 2)
            self.error_bar_at, self.error_bar_half = (400, self.ground + 70), 200

    @cached_property
    def is_crowded(self) -> bool:
        """Whether there are too many notes to read as obstacles that swoop and zigzag."""
        return notes_per_second(self.chart) > MOST_OBSTACLES_PER_SECOND

    def new_track(self) -> Track:
        return Scroll(self.steady_tempo)

    def new_player(self) -> Player:
        return Player(small_sparks=self.is_crowded)

    def usual_note(self, lane: int, is_hold: bool, word: str) -> type[Note]:
        if self.is_crowded:
            return obstacles.Token
        if is_hold and self.rules.has_holds:
            return obstacles.Beam
        return (obstacles.Amplifier, obstacles.Drone, obstacles.Glitch)[lane]

    def touch_in_words(self) -> str:
        return "Touch left to jump, middle to slide, right to strike."

    def draw(self, canvas: Canvas, now: float) -> None:
        is_still = canvas.display.reduced_motion
        glow = 0.0 if is_still else pulse(self.scenery_beat(now))
        draw_city(canvas, 0 if is_still else self.track.beat_at(now), self.speed, glow, self.ground)
        # The target line widens on each beat, for those who cannot hear it.
        spread, height = round(6 + 9 * glow), 118 if self.zoom == 1 else 177
        canvas.fill_style = f"{PAPER}24"
        canvas.fill_rect(TARGET_X - spread, self.ground - height, 2 * spread, height)
        look.draw_rect(canvas, PAPER, TARGET_X - 1, self.ground - height, 2, height + 8)
        for move in AvoidType:
            if self.zoom == 1:
                self._draw_hint(canvas, move)
            else:
                self._draw_button(canvas, move)

    def _draw_hint(self, canvas: Canvas, move: AvoidType) -> None:
        x, hint = (2 * move + 1) * WIDTH // 6 - 70, move.name.lower()
        if not canvas.display.touch:
            keys = [key_name(key) for own in self.keys[move : move + 1] for key in own]
            hint = " ".join(keys[:1]) if look.is_small(canvas) else f"{hint}: {' or '.join(keys)}"
        draw_centred(canvas, SPRITES["noteBadge"].frame(move), x, 430, scale=0.75)
        write(canvas, hint, x + 18, 436, 14, look.MIST, "left", max_width=190)

    def _draw_button(self, canvas: Canvas, move: AvoidType) -> None:
        x, _, width, bottom = self.touch_zone(move)
        top = self.ground + 120
        face = Box(x + 10, top, width - 20, bottom - top - 26)
        draw_panel(canvas, face._replace(y=top + 10), obstacles.LANE_COLOURS[move], 36)
        draw_panel(canvas, face, look.DEEP, 36)
        x, y = x + width / 2, (top + bottom) / 2 - 40
        draw_centred(canvas, SPRITES["noteBadge"].frame(move), x, y, scale=2.5)
        write(canvas, move.name.lower(), x, y + 86, 34)
