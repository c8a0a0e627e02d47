"""The scene in which a song is played."""

from collections.abc import Iterable
from datetime import UTC, datetime

from rhythmlab.chart import Chart
from rhythmlab.engine import Frame, Scene
from rhythmlab.engine.canvas import Canvas
from rhythmlab.game.effects import Rubble, Spark
from rhythmlab.game.feedback import Feedback
from rhythmlab.game.hud import Hud
from rhythmlab.game.keyboard import Keyboard, Stroke
from rhythmlab.game.note import NoteState
from rhythmlab.game.notes import Notes
from rhythmlab.game.settings import Settings
from rhythmlab.game.song import Song
from rhythmlab.game.stages import STAGES
from rhythmlab.game.timeline import Timeline
from rhythmlab.judging import Judge, Judgment, Replay, Result, judge


class InGame(Scene):
    """Owns the music, the notes, the player and the effects. The judge owns the rules."""

    def __init__(
        self, song: Song | Chart, settings: Settings | None = None, start: float = 0.0
    ) -> None:
        """Its first frame shows song time `start`."""
        super().__init__(groups=["player", "effects"])
        self.song = song if isinstance(song, Song) else Song(song)
        self.settings = settings or Settings()
        chart = self.song.chart
        self.stage = STAGES[chart.stage](chart, self.settings)
        self.player = self.stage.new_player()
        kinds = self.stage.note_kinds()
        self.notes = Notes(chart, kinds, self.stage.track, self.settings.scroll_speed)
        self.referee = Judge(
            chart, self.song.rules, offset_ms=self.settings.offset_ms, rate=self.song.rate
        )
        self.hud = Hud(self.stage, self.referee)
        self.controls: Feedback = Feedback(
            self.stage, self.player, self.notes, self.referee, self.hud
        )
        self.now = start
        """The song time that the picture shows."""
        self.result: Result | None = None
        self.timeline = Timeline(origin=0.0)
        self.keyboard = Keyboard(self.stage.keys)
        self._began: float | None = None
        self._inputs: list[tuple[float, int, bool]] = []
        self.add(self.player, group="player")
        self.collide("player", "effects")

    def update(self, frame: Frame) -> None:
        """Inputs, now, player, effects, the notes on screen, judging."""
        if self._began is None:
            self._begin(frame)
        strokes = self._read_inputs(frame)
        self.now = self._time_to_show(frame)
        for time, lane, down in strokes:
            (self.player.press if down else self.player.release)(lane, time)
        super().update(frame)
        self.notes.update(self.now, self.player)
        self.judge(strokes, frame)
        if self.result is None and self._is_over(frame):
            self.result = judge(self._replay(frame))
            self.on_finish(self.result, frame)

    def judge(self, strokes: Iterable[Stroke], frame: Frame) -> None:
        """Judge each stroke by its own stamp, then miss the notes that the watermark has passed.

        `frame.now` plays no part: it is ahead of presses that are still on their way.
        """
        referee = self.referee
        for time, lane, down in strokes:
            stamp = self.timeline.song_time(time)
            self._inputs.append((stamp, lane, down))
            judgments = (referee.press if down else referee.release)(stamp, lane)
            self._show(judgments, frame, time)
            if down and referee.taken is not None and referee.is_held(referee.taken):
                self.notes[referee.taken].set_state(NoteState.HELD)
        self._show(referee.advance(self.timeline.song_time(frame.watermark)), frame, frame.now)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        self.stage.draw(canvas, self.now)
        self.notes.draw(canvas, self.now, self.player)
        super().draw(canvas, frame)
        self.hud.draw(canvas, frame.now, progress=self.now / self.song.end)

    def on_finish(self, result: Result, frame: Frame) -> None:
        """Called once, when the song is over. Override it to move on to another scene."""

    def _begin(self, frame: Frame) -> None:
        """Fix song time to the loop's clock, and cue the music on the same line."""
        rate, start = self.song.rate, self.now
        self._began = frame.now
        self.timeline = Timeline(round(frame.now - start / rate, 6), rate)
        self.controls.timeline = self.timeline
        offset = max(start, 0.0)
        frame.speaker.stop()
        frame.speaker.play(
            self.song.music, self.timeline.loop_time(offset), offset, rate, self.settings.volume
        )

    def _read_inputs(self, frame: Frame) -> list[Stroke]:
        """This frame's strokes, less any that were meant for the try before."""
        inputs = [event for event in frame.inputs if event.time >= (self._began or 0.0)]
        return list(self.keyboard.strokes(inputs))

    def _time_to_show(self, frame: Frame) -> float:
        """Hold the picture back by as much as the player's sound is later than their screen."""
        lag = (self.settings.offset_ms - self.settings.display_offset_ms) / 1000
        return self.timeline.song_time(frame.now - lag)

    def _show(self, judgments: Iterable[Judgment], frame: Frame, time: float) -> None:
        """Let judgments be seen, from loop time `time`, or from now if no stroke earned them."""
        for judgment in judgments:
            since = frame.now if judgment.verdict == "miss" else time
            self.hud.add(judgment, since)
            if judgment.part in ("mine", "empty"):
                continue
            row, good = judgment.note, self.referee.rules.keeps_combo(judgment.verdict)
            self.notes[row].set_state(NoteState.AVOIDED if good else NoteState.FAILED)
            x, y = self.player.place(judgment.lane, 1)
            effect = Spark(x, y, since, f"spark {row}") if good else Rubble(x, y, frame.now)
            frame.events.create(effect, group="effects")

    def _is_over(self, frame: Frame) -> bool:
        grace = (self.settings.offset_ms + self.referee.rules.reach_ms) / 1000
        return self.timeline.song_time(frame.watermark - grace) >= self.song.end

    def _replay(self, frame: Frame) -> Replay:
        return Replay.from_inputs(
            self.song.chart,
            self._inputs,
            rules=self.referee.rules,
            player=self.settings.player,
            offset_ms=self.settings.offset_ms,
            rate=self.song.rate,
            link=dict(frame.link),
            played_at=datetime.now(UTC).isoformat(timespec="seconds"),
        )
