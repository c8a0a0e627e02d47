"""The notes as one object of the scene, with what lies among them: beat lines, mines and sparks."""

import math

import numpy as np
from numpy.typing import ArrayLike

from rhythmlab.chart import Chart
from rhythmlab.engine import Frame, GameObject
from rhythmlab.engine.canvas import Canvas
from rhythmlab.game.graphics.look import SPRITES, draw_centred
from rhythmlab.game.notes.factory import NoteFactory
from rhythmlab.game.notes.note import Note, NoteState
from rhythmlab.game.notes.notes import Notes
from rhythmlab.game.play.clock import SongClock
from rhythmlab.game.stages.avatar import Avatar
from rhythmlab.game.stages.stage import Stage


class Mine(Note):
    """A spiked ring. Keep its key up as it passes."""

    def draw(self, canvas: Canvas, now: float, player: Avatar) -> None:
        draw_centred(canvas, SPRITES["mine"].frame(0), *self.position(now, player), player.zoom)


class NoteLayer(GameObject):
    """Draws the sparks of holds, the beat lines, the mines, the notes, then a replay's cursor."""

    def __init__(self, clock: SongClock, stage: Stage, player: Avatar, notes: Notes) -> None:
        self._clock, self._stage, self._player, self._notes = clock, stage, player, notes
        start, end = clock.song.section or (-math.inf, math.inf)
        # Under rules that have no mines they are harmless, so they are not shown.
        mines = [one for one in stage.chart.mines if stage.rules.mine_ms and start <= one[0] < end]
        mines.sort()
        self._mine_rows = {one: row for row, one in enumerate(mines)}
        self._mines = self._lay_out(Mine, *np.reshape(mines, (-1, 2)).T) if mines else None
        line = stage.beat_line
        beats = stage.chart.music_data.beat_times(stage.chart.duration)
        self._lines = self._lay_out(line, beats, 0) if line else None

    def explode(self, time: float, lane: int) -> None:
        """Remove a mine that was hit."""
        if self._mines:
            self._mines[self._mine_rows[time, lane]].set_state(NoteState.AVOIDED)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        player = self._player
        now = self._clock.picture_time(frame)  # So that an earlier frame can be drawn again.
        for note in self._notes.on_screen:
            if note.state is NoteState.HELD:
                player.draw_hold(canvas, *note.position(note.time_pos, player), now)
        with canvas.tagged("under notes"):
            pass  # The browser puts its own sparks here.
        for markings in (self._lines, self._mines):
            for note in markings.inside_screen(now) if markings else ():
                if note.is_active():
                    note.draw(canvas, now, player)
        self._notes.draw(canvas, now, player)
        player.draw_over_notes(canvas, frame)

    def _lay_out(self, kind: type[Note], time: ArrayLike, lane: ArrayLike) -> Notes:
        """Each is a Note of a separate chart, so it moves as the notes do, and as cheaply."""
        stage = self._stage
        chart = Chart.from_notes(time, np.asarray(lane, dtype=int), lanes=stage.chart.lanes)
        factory = NoteFactory(chart, [kind] * len(chart), stage.track, stage.speeds(chart.time))
        return Notes(factory, range(len(chart)))
