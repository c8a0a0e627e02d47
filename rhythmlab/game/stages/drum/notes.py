"""The kinds of note that come toward the drum."""

from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.game.graphics.look import AMBER, BEAT_LINE, draw_centred, text_size, write
from rhythmlab.game.notes.note import Note, NoteState
from rhythmlab.game.stages.avatar import Avatar
from rhythmlab.game.stages.drum import skin
from rhythmlab.game.stages.drum.skin import BIG, LANE_HEIGHT, LANE_Y, SMALL, TARGET_X


class DrumBeat(Note):
    """A don or a kat. Under rules that grade holds, one with a length is held."""

    radius = SMALL
    overshoot = 0.27

    def draw(self, canvas: Canvas, now: float, player: Avatar) -> None:
        x = self.position(now, player)[0]
        if self.end_pos is not None:
            x = max(x, TARGET_X) if self.state is NoteState.HELD else x
            self.draw_body(canvas, x, self.position(now, player, self.end_pos)[0])
        draw_centred(canvas, skin.note(self.shape(), self.radius), x, LANE_Y)

    def shape(self) -> str:
        return ("don", "kat")[self.lane]

    def colour(self) -> str:
        return skin.COLOURS[self.lane]

    def draw_body(self, canvas: Canvas, head: float, tail: float) -> None:
        left = round(max(head, -BIG))
        canvas.stroke_style, canvas.line_cap = self.colour(), "round"
        canvas.line_width = 2 * self.radius - 12
        canvas.stroke_line(left, LANE_Y, max(round(min(tail, WIDTH + BIG)), left), LANE_Y)


class BigDrumBeat(DrumBeat):
    """Strike it with both hands, or with one."""

    radius = BIG


class DrumRoll(DrumBeat):
    """Drum as fast as you like until its end."""

    def shape(self) -> str:
        return "roll"

    def colour(self) -> str:
        return AMBER

    def draw(self, canvas: Canvas, now: float, player: Avatar) -> None:
        super().draw(canvas, now, player)
        if self.hits and now <= (self.end_pos or 0) + 0.3:
            self.draw_count(canvas, TARGET_X)

    def draw_count(self, canvas: Canvas, x: float) -> None:
        words = f"{self.hits} hit{'s' * (self.hits > 1)}" if self.hits else "roll!"
        y = LANE_Y + LANE_HEIGHT // 2 + 4 + text_size(canvas, 18)
        write(canvas, words, round(x), y, 18, AMBER)


class BigDrumRoll(DrumRoll):
    radius = BIG


class DrumBalloon(DrumRoll):
    """A roll that waits on the target, and grows until its end."""

    def draw(self, canvas: Canvas, now: float, player: Avatar) -> None:
        end = self.end_pos or self.time_pos
        if now <= end:
            share = min(max((now - self.time_pos) / max(end - self.time_pos, 1e-6), 0), 1)
            x = max(self.position(now, player)[0], TARGET_X)
            draw_centred(canvas, skin.note("roll", BIG), x, LANE_Y, round(0.7 + 0.6 * share, 2))
            self.draw_count(canvas, x)


class DrumBeatLine(Note):
    """A faint line across the lane, on each beat."""

    overshoot = 0.22

    def draw(self, canvas: Canvas, now: float, player: Avatar) -> None:
        x = round(self.position(now, player)[0])
        canvas.fill_style = BEAT_LINE
        canvas.fill_rect(x, LANE_Y - LANE_HEIGHT // 2 + 4, 1, LANE_HEIGHT - 8)
