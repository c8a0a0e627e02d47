"""The scene in which a song is played. A game mode is a subclass of it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rhythmlab.audio import Sound
from rhythmlab.chart import Chart
from rhythmlab.engine import Frame, Scene, Texture
from rhythmlab.engine.canvas import Canvas
from rhythmlab.game.graphics.hud import Hud
from rhythmlab.game.notes.notes import Notes
from rhythmlab.game.play.clock import SongClock
from rhythmlab.game.play.heard import Watching
from rhythmlab.game.play.inputs import ChooseNote, LiveInput, ReplayInput
from rhythmlab.game.play.names import KeepsItsNames
from rhythmlab.game.play.reactions import InstantReactions
from rhythmlab.game.play.unseen import simulated
from rhythmlab.game.play.verdict_display import VerdictDisplay
from rhythmlab.game.settings import Settings
from rhythmlab.game.song import Song, song_for, stage_for
from rhythmlab.game.subclasses import FoundByName
from rhythmlab.judging import Judge, Judgment, Result, Stroke

if TYPE_CHECKING:
    from rhythmlab.game.screens.screens import Screens


class InGame(KeepsItsNames, FoundByName):
    """One play of one song. It owns the clock, the notes and the player."""

    instructions = ""
    """How to play this mode. The title screen shows it."""
    choose_note: ChooseNote | None = None
    """A mode that aims has a method `choose_note(self, position, now)`: the Note hit, or None."""
    score: float | None = None
    """A mode that sets this to a number keeps the score itself. Otherwise the rules do."""
    fits_any_screen = False
    """A mode that sets this lets a built-in stage move its places, to suit a phone."""
    _screens: Screens | None = None
    """The pause and results screens. `rl.play` provides them."""

    def __init__(
        self, song: Song | Chart, settings: Settings | None = None, start: float = 0.0
    ) -> None:
        """The first frame shows song time `start`. Without `settings`, it uses the defaults."""
        super().__init__(groups=["signs", "player", "effects", "hud", "notes", "default"])
        song = song_for(type(self), song)

        # What is played, and when.
        self.song, self.settings = song, settings or Settings()
        self.clock = SongClock(song, self.settings, start)
        self.now = start
        """The song time that the picture shows."""

        # What is seen, and who decides.
        self.stage = stage_for(song, self.settings)
        self.player = self.stage.new_player()
        self.notes = Notes(self.stage.note_factory(), song.rows)
        self.note_judge = Judge(
            song.chart,
            song.rules,
            offset_ms=self.clock.offset_ms,
            rate=song.rate,
            section=song.section,
        )
        self.hud = Hud(self.clock, self.stage, self.note_judge)
        self.player.join(self.note_judge, self.clock)

        # Strokes come in, from the keys or from a replay, and verdicts go out.
        parts = (self.stage, self.clock, self.player, self.notes, self.note_judge, self.hud)
        self._verdicts = VerdictDisplay(*parts)
        self._input: LiveInput | ReplayInput
        if song.is_own_play:
            self._input = LiveInput(type(self), self.clock, self.stage, self.note_judge)
            self.controls = InstantReactions(type(self), *parts)
        else:
            self._input = ReplayInput(self.clock, self.player, self.note_judge)
            self.controls = Watching(self.clock)

        self.add(self.player, group="player")
        self.add(self._verdicts.layer, group="notes")
        self.add(self.hud, group="hud")
        self.collide("player", "effects")

    def update(self, frame: Frame) -> None:
        """One frame: read the input and the clock, move everything, then judge."""
        if not self.clock.is_running:
            self.clock.start(frame)
            self.on_start(frame)
        strokes = self._input.strokes(frame, self.choose_note)
        self.now = self.clock.picture_time(frame)
        self.player.move(strokes, self.clock)
        super().update(frame)  # The player, the effects and the HUD.
        self.notes.update(self.now, self.player)
        self.judge(strokes, frame)

    def judge(self, strokes: list[Stroke], frame: Frame) -> None:
        """Judge each stroke by its own stamp, then miss the notes that the watermark has passed.

        It does not use `frame.now`, because a press from before that time may not have arrived yet.
        """
        for stroke in strokes:
            self._announce(self.note_judge.take(stroke), frame, stroke)
        self._announce(self.note_judge.advance(self.clock.watermark(frame)), frame)

    def final_update(self, frame: Frame) -> None:
        super().final_update(frame)
        self.hud.own_score = None if self.score is None else round(self.score)
        # A mode may have called `finish`, as any scene can. The play must still be saved.
        if self.clock.is_past_the_song(frame) or self.status == "finished":
            self.end(frame)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        """From back to front: the stage, then the player, the effects, the HUD and the notes."""
        canvas.save()
        self.stage.draw(canvas, self.clock.picture_time(frame))
        super().draw(canvas, frame)
        canvas.restore()  # What a mode draws next has none of the game's styles.

    def end(self, frame: Frame, failed: bool = True) -> None:
        """End the play, and save it. If notes are left, they do not count, and it has `failed`."""
        if isinstance(self.result, Result):
            return
        self.status = "finished"
        self.result = self._input.result(self, may_fail=failed)
        is_empty_lap = self.song.loop and not self.note_judge.strokes
        if not is_empty_lap:
            self.report(self.result)
        if self._screens:
            frame.events.change_scene(self._screens.after(self.result))
        self.on_finish(self.result, frame)

    def _announce(
        self, judgments: list[Judgment], frame: Frame, stroke: Stroke | None = None
    ) -> None:
        """Show each verdict, and give it to the mode."""
        self._verdicts.show(judgments, frame, stroke)
        for judgment in judgments:
            if self.status != "finished":
                self.on_judgment(judgment, frame)
        if self.hud.life == 0:
            self.end(frame)

    # For a mode to override.

    def on_start(self, frame: Frame) -> None:
        """Called once, as the clock starts."""

    def on_judgment(self, judgment: Judgment, frame: Frame) -> None:
        """Called for each verdict."""

    def on_finish(self, result: Result, frame: Frame) -> None:
        """Called once, as the play ends."""

    # What the widget and the bots ask for. A first reading can stop here.

    simulated = classmethod(simulated)
    """What `rl.simulate(chart, bot, mode=...)` calls with the bot's presses."""

    def report(self, result: object) -> None:
        """Only the player's own play saves anything. A watched one does not."""
        if self.song.is_own_play:
            super().report(result)

    def result_so_far(self) -> Result | None:
        if self.song.is_own_play and self.result is None and self.note_judge.strokes:
            return self._input.result(self, may_fail=False)
        return None

    def pause_screen(self) -> Scene | None:
        return self._screens.pause(self) if self._screens else None

    def preload(self) -> Iterator[Texture | Sound]:
        yield from self.stage.textures()
        yield self.hud.error_bar.windows
        yield self.song.playback.sound
