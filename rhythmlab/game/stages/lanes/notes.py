"""The kinds of note that fall down a lane."""

from typing import cast

from rhythmlab.engine.canvas import HEIGHT, Canvas
from rhythmlab.game.graphics.look import BEAT_LINE, MINT
from rhythmlab.game.notes.note import Note, NoteState
from rhythmlab.game.stages.avatar import Avatar
from rhythmlab.game.stages.lanes import skin
from rhythmlab.game.stages.lanes.field import KEYS_HEIGHT, KEYS_TOP, TARGET_Y, Column
from rhythmlab.game.stages.lanes.key_row import KeyRow


class FallingNote(Note):
    """Tap it as it crosses the line."""

    overshoot = 0.22

    def draw(self, canvas: Canvas, now: float, player: Avatar) -> None:
        column = cast(KeyRow, player).columns[self.lane]
        self.draw_head(canvas, column, round(self.position(now, player)[1]))

    def draw_head(self, canvas: Canvas, column: Column, y: int) -> None:
        head = skin.note(column.width, column.shape, column.colour)
        canvas.draw_image(head, column.left, y - skin.NOTE_HEIGHT // 2)


class LongNote(FallingNote):
    """Keep the key down until its end. While it is held, its head waits on the line."""

    def draw(self, canvas: Canvas, now: float, player: Avatar) -> None:
        column = cast(KeyRow, player).columns[self.lane]
        head = min(round(self.position(now, player)[1]), HEIGHT + skin.NOTE_HEIGHT)
        tail = max(round(self.position(now, player, self.end_pos)[1]), 0)
        if self.state is NoteState.HELD and now >= self.time_pos:
            head, tail = TARGET_Y, min(tail, TARGET_Y)
        elif self.state is NoteState.WAITING and head > KEYS_TOP + KEYS_HEIGHT:
            canvas.global_alpha = 0.5  # Missed or dropped, though these rules let it be picked up.
        if tail < head:
            self.draw_body(canvas, column, tail, head)
        self.draw_head(canvas, column, head)

    def draw_body(self, canvas: Canvas, column: Column, top: int, bottom: int) -> None:
        canvas.fill_style = column.colour + ("d0" if self.state is NoteState.HELD else "70")
        canvas.fill_rect(column.middle - column.body // 2, top, column.body, bottom - top)


class RollNote(LongNote):
    """A ladder. Keep tapping until its end."""

    def draw_head(self, canvas: Canvas, column: Column, y: int) -> None:
        super().draw_head(canvas, column._replace(shape="roll", colour=MINT), y)

    def draw_body(self, canvas: Canvas, column: Column, top: int, bottom: int) -> None:
        canvas.stroke_style = MINT + ("d0" if self.state is NoteState.HELD else "70")
        canvas.line_width = column.body
        canvas.set_line_dash([7, 7])
        canvas.stroke_line(column.middle, bottom, column.middle, top)


class BeatLine(Note):
    """A faint line across all the lanes, on each beat."""

    overshoot = 0.0

    def draw(self, canvas: Canvas, now: float, player: Avatar) -> None:
        columns = cast(KeyRow, player).columns
        y = round(self.position(now, player)[1])
        canvas.fill_style = BEAT_LINE
        canvas.fill_rect(columns[0].left, y, len(columns) * columns[0].width, 1)
