"""The row of keys, and the kinds of note that fall toward it."""

from functools import partial
from typing import Any, cast

from rhythmlab.audio import effect
from rhythmlab.engine import Clip
from rhythmlab.engine.canvas import Canvas
from rhythmlab.game.graphics.effects import Burst
from rhythmlab.game.graphics.look import BEAT_LINE, MINT, PAPER, draw_rect
from rhythmlab.game.notes.note import Note, NoteState
from rhythmlab.game.stages.avatar import Avatar
from rhythmlab.game.stages.lanes import skin
from rhythmlab.game.stages.lanes.field import Column, Field
from rhythmlab.game.stages.pads import Pads

FADE = 0.07


class KeyRow(Pads):
    """Each key lights its lane for as long as it is down."""

    spark_kind, cross_shift = Burst, (0, 44)

    def __init__(self, field: Field) -> None:
        self.field = field
        lanes = range(len(field.columns))
        clips = [Clip(partial(self._draw_light, lane), FADE, sustain=0) for lane in lanes]
        super().__init__(clips, [effect("tap")] * len(clips))

    def lay_out(self, stage: Any) -> None:
        self.field, self.zoom = stage.field, stage.zoom
        self.spark_zoom = min(self.field.columns[0].width / 70, 2.5) / self.zoom

    def place(self, lane: int, progress: float) -> tuple[float, float]:
        field = self.field
        entry = -skin.NOTE_HEIGHT * field.zoom // 2
        return field.columns[lane].middle, entry + (field.target - entry) * progress

    def _draw_light(self, lane: int, canvas: Canvas, age: float) -> None:
        column = self.field.columns[lane]
        if age > FADE / 2:
            canvas.global_alpha = 0.4
        top = self.field.target - skin.BEAM_HEIGHT * self.field.zoom
        canvas.draw_image(skin.light(self.field, column), column.left, top)


class FallingNote(Note):
    """Tap it as it crosses the line."""

    overshoot = 0.22

    def draw(self, canvas: Canvas, now: float, player: Avatar) -> None:
        field = cast(KeyRow, player).field
        column = self.column(field)
        top = self.head(now, player) - skin.NOTE_HEIGHT * field.zoom // 2
        canvas.draw_image(skin.note(column, field.zoom), column.left, top)

    def head(self, now: float, player: Avatar) -> int:
        """The y of its middle. While a hold is held, its head waits on the line."""
        is_on_the_line = self.state is NoteState.HELD and now >= self.time_pos
        return round(self.position(self.time_pos if is_on_the_line else now, player)[1])

    def column(self, field: Field) -> Column:
        """Its place, shape and colour."""
        return field.columns[self.lane]


class LongNote(FallingNote):
    """Keep the key down until its end."""

    def draw_under_notes(self, canvas: Canvas, now: float, player: Avatar) -> None:
        field = cast(KeyRow, player).field
        head = min(self.head(now, player), field.bottom)
        tail = max(round(self.position(now, player, self.end_pos)[1]), -3)
        if self.state is NoteState.WAITING and head > field.bottom - 8:
            canvas.global_alpha = 0.5  # Missed or dropped, though these rules let it be picked up.
        if tail < head:
            self.draw_body(canvas, self.column(field), tail, head)

    def draw_body(self, canvas: Canvas, column: Column, top: int, bottom: int) -> None:
        body = skin.body(column, self.state is NoteState.HELD)
        canvas.draw_image(body, column.middle - column.body // 2, top, column.body, bottom - top)
        draw_rect(canvas, PAPER, column.middle - column.body // 2, top, column.body, 3)


class RollNote(LongNote):
    """A ladder. Keep tapping until its end."""

    def column(self, field: Field) -> Column:
        return field.columns[self.lane]._replace(shape="roll", colour=MINT)

    def draw_body(self, canvas: Canvas, column: Column, top: int, bottom: int) -> None:
        canvas.stroke_style = MINT + ("d0" if self.state is NoteState.HELD else "70")
        canvas.line_width = column.body
        canvas.set_line_dash([7, 7])
        canvas.stroke_line(column.middle, bottom, column.middle, top)


class BeatLine(Note):
    """A faint line across all the lanes, on each beat."""

    overshoot = 0.0

    def draw(self, canvas: Canvas, now: float, player: Avatar) -> None:
        field = cast(KeyRow, player).field
        canvas.fill_style = BEAT_LINE
        canvas.fill_rect(field.left, round(self.position(now, player)[1]), field.width, field.zoom)
