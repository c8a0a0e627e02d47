"""The scene in which a song is played."""

from collections.abc import Iterable
from datetime import UTC, datetime

from rhythmlab.chart import Chart
from rhythmlab.engine import Frame, Scene
from rhythmlab.engine.canvas import Canvas
from rhythmlab.game.graphics.hud import Hud
from rhythmlab.game.notes.markings import Markings
from rhythmlab.game.notes.notes import Notes
from rhythmlab.game.play.feedback import Feedback
from rhythmlab.game.play.keyboard import Keyboard, Stroke
from rhythmlab.game.play.playback import Playback
from rhythmlab.game.play.scorer import Scorer
from rhythmlab.game.play.timeline import Timeline
from rhythmlab.game.settings import Settings
from rhythmlab.game.song import Song, stage_for
from rhythmlab.judging import Judge, Replay, Result, judge

TAP_SECONDS = 0.06
"""How long a replay's key is shown down, where its release was not recorded."""


class InGame(Scene):
    """Owns the music, the notes, the player and the effects. The judge owns the rules."""

    def __init__(
        self, song: Song | Chart, settings: Settings | None = None, start: float = 0.0
    ) -> None:
        """Its first frame shows song time `start`. A replay is judged up to there at once.

        Without `settings` it uses the defaults and reads no file, so a test is the same anywhere.
        """
        super().__init__(groups=["player", "effects"])
        song = self.song = song if isinstance(song, Song) else Song(song)
        self.settings = settings or Settings()
        stage = self.stage = stage_for(song, self.settings)
        self.player = stage.new_player()
        speeds = stage.speeds(song.chart.time)
        self.notes = Notes(song.chart, stage.note_kinds(), stage.track, speeds, song.rows)
        self.markings = Markings(stage, song.section)
        self.playback = Playback(song.replay, start) if song.replay else None
        offset_ms = (song.replay or self.settings).offset_ms
        self.referee = Judge(
            song.chart, stage.rules, offset_ms=offset_ms, rate=song.rate, section=song.section
        )
        self.hud = Hud(song, stage, self.referee)
        self.scorer = Scorer(self.referee, self.notes, self.markings, self.player, self.hud)
        self.feedback = Feedback(stage, self.player, self.notes, self.referee, self.hud)
        self.now = start
        """The song time that the picture shows."""
        self.result: Result | None = None
        self.timeline = Timeline(origin=0.0)
        self.keyboard = Keyboard(stage.keys if song.is_own_play else ())
        self._began: float | None = None
        self._last_frame: Frame | None = None
        self._inputs: list[tuple[float, int, bool]] = []
        self.add(self.player, group="player")
        self.collide("player", "effects")
        if self.playback:
            self._catch_up(self.playback)
        else:
            self.controls = self.feedback

    @property
    def has_begun(self) -> bool:
        """Whether a loop has run it. One InGame is one play."""
        return self._began is not None

    def update(self, frame: Frame) -> None:
        """Inputs, now, player, effects, the notes on screen, judging."""
        if not self.has_begun:
            self._begin(frame)
        strokes = self._read_inputs(frame)
        self.now = self._picture_timeline().song_time(frame.now)
        for stroke in strokes:
            self._move_player(stroke)
        super().update(frame)
        self.notes.update(self.now, self.player)
        self.markings.update(self.now, self.player)
        self.judge(strokes, frame)
        self._last_frame = frame
        if self.result is None and self._is_past(self.song.end, frame):
            self.on_finish(self._finish(frame), frame)

    def judge(self, strokes: Iterable[Stroke], frame: Frame) -> None:
        """Judge each stroke by its own stamp, then miss the notes that the watermark has passed.

        `frame.now` plays no part: it is ahead of presses that are still on their way.
        """
        for stroke in strokes:
            self._judge_stroke(stroke, frame)
        self.scorer.show(self.referee.advance(self._watermark(frame)), frame)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        self.stage.draw(canvas, self.now)
        self.markings.draw(canvas, self.now, self.player)
        self.notes.draw(canvas, self.now, self.player)
        super().draw(canvas, frame)
        self.hud.draw(canvas, frame.now, self.now)

    def on_finish(self, result: Result, frame: Frame) -> None:
        """Called once, when the song is over. Override it to move on to another scene."""
        self.status = "finished"

    def finish_early(self) -> Result | None:
        """The result, if every note has been judged and only the song's last bar is left."""
        frame = self._last_frame
        return self._finish(frame) if frame and self._is_past(self.song.last_note, frame) else None

    def _finish(self, frame: Frame) -> Result:
        self.result = self.result or judge(self.song.replay or self._replay(frame))
        return self.result

    def _begin(self, frame: Frame) -> None:
        """Fix song time to the loop's clock, and cue the music on the same line."""
        rate, start = self.song.rate, self.now
        self._began = frame.now
        self.timeline = self.feedback.timeline = Timeline(round(frame.now - start / rate, 6), rate)
        offset = max(start, 0.0)
        frame.speaker.stop()
        frame.speaker.play(
            self.song.music, self.timeline.loop_time(offset), offset, rate, self.settings.volume
        )

    def _read_inputs(self, frame: Frame) -> list[Stroke]:
        """This frame's strokes: a replay's, or the keys' less any meant for the try before."""
        if self.playback:
            sounds, volume = self.feedback.sounds, self.settings.volume
            self.playback.cue(frame.speaker, frame.now, self.timeline, sounds, volume)
            shown = self._picture_timeline()
            return self.playback.strokes(shown.song_time(frame.now), shown)
        inputs = [event for event in frame.inputs if event.time >= (self._began or 0.0)]
        return list(self.keyboard.strokes(inputs, self.timeline))

    def _picture_timeline(self) -> Timeline:
        """Hold the picture back by as much as the player's sound is later than their screen."""
        lag = (self.settings.offset_ms - self.settings.display_offset_ms) / 1000
        return Timeline(self.timeline.origin + lag, self.timeline.rate)

    def _move_player(self, stroke: Stroke) -> None:
        (self.player.press if stroke.down else self.player.release)(stroke.lane, stroke.time)

    def _judge_stroke(self, stroke: Stroke, frame: Frame | None) -> None:
        referee, (time, lane, down, stamp) = self.referee, stroke
        if lane >= self.song.chart.lanes:  # The runner can strike in a chart that only jumps.
            return
        self._inputs.append((stamp, lane, down))
        self.scorer.show((referee.press if down else referee.release)(stamp, lane), frame, stroke)
        if self.playback and self.playback.has_no_release(stroke) and not referee.holds[lane]:
            referee.release(stamp, lane)  # Or it would set off every later mine.
            self.player.release(lane, time + TAP_SECONDS)

    def _catch_up(self, playback: Playback) -> None:
        """Judge what a replay did before the first frame, as if that had been long ago."""
        for stroke in playback.strokes(self.now, Timeline(-self.now - 60)):
            self._move_player(stroke)
            self._judge_stroke(stroke, None)
        self.scorer.show(self.referee.advance(playback.stamp(self.now)), None)

    def _watermark(self, frame: Frame) -> float:
        """The stamp up to which every stroke is known."""
        if self.playback:
            return self.playback.stamp(self.now)
        return self.timeline.song_time(frame.watermark)

    def _is_past(self, song_time: float, frame: Frame) -> bool:
        grace = (self.referee.offset_ms + self.referee.rules.reach_ms) / 1000 * self.song.rate
        return self._watermark(frame) - grace >= song_time

    def _replay(self, frame: Frame) -> Replay:
        return Replay.from_inputs(
            self.song.chart,
            self._inputs,
            rules=self.referee.rules,
            player=self.settings.player,
            offset_ms=self.settings.offset_ms,
            rate=self.song.rate,
            section=self.song.section,
            link=dict(frame.link),
            played_at=datetime.now(UTC).isoformat(timespec="seconds"),
        )
