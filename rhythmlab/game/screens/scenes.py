"""The scenes of one song, and the ways between them. Every change goes through the event queue.

Title -> CountIn -> Playing -> Results, with Paused over either of the middle two.
A section on a loop goes from Playing straight back to CountIn.
"""

import math
from collections.abc import Iterator
from functools import partial
from numbers import Real

from rhythmlab.audio import effect
from rhythmlab.chart.music_data import clock_text
from rhythmlab.engine import Box, Button, Frame, Scene, Texture
from rhythmlab.engine.canvas import HEIGHT, WIDTH, Canvas
from rhythmlab.engine.speaker import Audible
from rhythmlab.errors import RhythmLabError
from rhythmlab.game.graphics.hud import error_bar
from rhythmlab.game.graphics.look import GOLD, MIST, PAPER, SPRITES, draw_centred, draw_panel, write
from rhythmlab.game.graphics.painting import cross, mine
from rhythmlab.game.in_game import InGame
from rhythmlab.game.play.rests import Rests
from rhythmlab.game.screens.menu import ENTER, Choice, Menu
from rhythmlab.game.screens.scoreboard import draw_lap, draw_scoreboard
from rhythmlab.game.settings import Settings
from rhythmlab.game.song import Song, stage_for
from rhythmlab.game.stages.runner.backdrop import draw_city
from rhythmlab.judging import Result

QUICK_RETRY = "Backquote"
"""It works in mid-song too, so it is far from the keys that a stray finger could hit."""
VEIL = "rgba(20, 18, 43, 0.78)"


def _retry(song: Song) -> Choice:
    return Choice("R: retry", ("KeyR", QUICK_RETRY), partial(CountIn, song))


def _back(song: Song) -> Choice:
    return Choice("T: title", ("KeyT",), partial(Title, song))


class Title(Menu):
    """Names the song, and waits for Enter."""

    status = "ready"

    def __init__(self, song: Song) -> None:
        super().__init__(Choice("Enter: play", ENTER, partial(CountIn, song)))
        self.song = song

    def preload(self) -> Iterator[Texture | Audible]:
        yield from (SPRITES[name].texture for name in SPRITES.names)
        stage = stage_for(self.song)
        yield from (
            *stage.textures(),
            error_bar(stage.rules, stage.error_bar_half),
            cross(),
            mine(),
        )
        yield self.song.music

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        chart = self.song.chart
        draw_city(canvas, beat=0)
        draw_centred(canvas, SPRITES["logo"].frame(0), WIDTH / 2, 80)
        draw_panel(canvas, Box(170, 150, 460, 92), VEIL, radius=14)
        write(canvas, chart.title[:80], WIDTH / 2, 192, 30, max_width=430)
        bpm = chart.music_data.main_bpm(chart.duration) * self.song.rate
        facts = [
            chart.name[:40],
            f"{len(chart):,} notes",
            f"{bpm:.0f} BPM",
            clock_text(chart.duration / self.song.rate),
        ]
        write(canvas, "  ·  ".join(filter(None, facts)), WIDTH / 2, 222, 15, MIST, max_width=430)
        self._draw_notices(canvas)
        canvas.draw_image(SPRITES["playerIdle"].frame(0), 90, 252, 112, 112)
        super().draw(canvas, frame)

    def _draw_notices(self, canvas: Canvas) -> None:
        """What is special about this play, and the keys, so that the hands can find them first."""
        lines = [(self.song.caption, GOLD)] if self.song.caption else []
        if self.song.is_own_play:
            keys = stage_for(self.song, Settings.load()).keys_in_words()
            lines.append((keys, PAPER))
        draw_panel(canvas, Box(220, 252, 360, 12 + 24 * len(lines)), VEIL, radius=14)
        for i, (words, colour) in enumerate(lines):
            write(canvas, words, WIDTH / 2, 275 + 24 * i, 15, colour, max_width=336)


class Playing(InGame):
    """`InGame`, joined to the scenes around it."""

    def __init__(self, song: Song, settings: Settings | None = None, start: float = 0.0) -> None:
        super().__init__(song, settings, start)
        self.rests = Rests(song, self.stage.notice_at)
        self._skip = Button(ENTER[0], self.rests.sign)

    def update(self, frame: Frame) -> None:
        super().update(frame)
        self._offer_to_skip(frame)
        if frame.pressed(QUICK_RETRY) and QUICK_RETRY not in self.keyboard and not self.result:
            self.finish_early()
            frame.events.change_scene(CountIn(self.song))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        super().draw(canvas, frame)
        self.rests.draw(canvas, self.now, can_skip=self._skip in self.controls.buttons)

    def on_finish(self, result: Result, frame: Frame) -> None:
        if self.song.loop:
            frame.events.change_scene(CountIn(self.song, last_lap=result))
        else:
            frame.events.change_scene(Results(self.song, result, self.hud.score))

    def preload(self) -> Iterator[Texture | Audible]:
        return Title(self.song).preload()

    def pause_screen(self) -> Scene:
        """Whoever clicks away after the last note has finished, and must not lose the play."""
        if not self.song.loop and (result := self.finish_early()):
            return Results(self.song, result, self.hud.score)
        return Paused(self, self.song)

    def _offer_to_skip(self, frame: Frame) -> None:
        """Enter skips a long intro, for as long as that would gain time."""
        buttons, rest = self.controls.buttons, self.rests.at(self.now)
        if self._skip in buttons:
            buttons.remove(self._skip)
        if rest and rest.is_intro and not any(key in self.keyboard for key in ENTER):
            go = rest.end + self.song.rate
            if self.now < go - 3 * self.song.rate:
                buttons.insert(0, self._skip)
                if frame.pressed(*ENTER):
                    frame.events.change_scene(CountIn(self.song, go=go))


class CountIn(Scene):
    """Counts 3, 2, 1 over the song's own scene, which already runs, and then hands over to it."""

    def __init__(self, song: Song, last_lap: Result | None = None, go: float | None = None) -> None:
        """On a loop, it shows how the `last_lap` went. A later `go` skips the song's start."""
        self.song, self.last_lap = song, last_lap
        self.counts = song.count_in if go is None else song.count_in_to(go)
        self.game = Playing(song, Settings.load(), start=self.counts[0] - 0.3 * song.rate)
        self.controls = self.game.controls
        self._has_cued = False

    def preload(self) -> Iterator[Texture | Audible]:
        return self.game.preload()

    def pause_screen(self) -> Scene:
        return Paused(self, self.game.song)

    def update(self, frame: Frame) -> None:
        game = self.game
        if game.now >= self.counts[-1]:
            frame.events.change_scene(game)
        game.update(frame)
        if not self._has_cued:
            self._has_cued = True
            for name, time in zip(("count",) * 3 + ("go",), self.counts, strict=True):
                at = game.timeline.loop_time(time)
                frame.speaker.play(effect(name), at, volume=game.settings.volume)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        InGame.draw(self.game, canvas, frame)  # The sign of a long intro waits for its turn.
        number = sum(time > self.game.now for time in self.counts)
        if 1 <= number <= 3:
            x, y = self.game.stage.notice_at
            write(canvas, str(number), x, y + 30, 84)
        if self.last_lap:
            draw_lap(canvas, self.last_lap)


class Paused(Menu):
    """Covers a scene that lives on beneath it."""

    status = "paused"

    def __init__(self, beneath: Scene, song: Song) -> None:
        resume = Choice("Enter: resume", (*ENTER, "Escape"), lambda: beneath)
        super().__init__(resume, _retry(song), _back(song), top=280)
        self.song, self.beneath = song, beneath

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        canvas.fill_style = VEIL
        canvas.fill_rect(0, 0, WIDTH, HEIGHT)
        write(canvas, "Paused", WIDTH / 2, 200, 48)
        super().draw(canvas, frame)


class Results(Menu):
    """Shows how the play went."""

    status = "finished"

    def __init__(self, song: Song, result: Result, score: int) -> None:
        again = _retry(song)
        super().__init__(again._replace(keys=(*again.keys, *ENTER)), _back(song), top=402)
        self.song, self.result, self.score = song, result, score
        self.is_own_play = song.is_own_play
        """False for autoplay and for a replay that was watched, which are not to be saved."""
        self._has_cued = False

    def update(self, frame: Frame) -> None:
        if not self._has_cued:
            self._has_cued = True
            frame.speaker.play(effect("fanfare"), volume=Settings.load().volume)
        super().update(frame)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        draw_city(canvas, beat=0)
        canvas.fill_style = VEIL
        canvas.fill_rect(0, 0, WIDTH, HEIGHT)
        draw_scoreboard(canvas, self.result, self.score, self.song.caption)
        super().draw(canvas, frame)


def seek(song: Song, time: float) -> Scene:
    """A scene that watches a replay from song time `time`, with the score as it stood then."""
    if song.is_own_play:
        raise RhythmLabError("Only a replay or autoplay can seek. To practise, give a section.")
    if not isinstance(time, Real) or math.isnan(time):
        raise RhythmLabError(f"Seek to a number of seconds, not {time!r:.40}.")
    return Playing(song, Settings.load(), start=min(max(float(time), song.count_in[0]), song.end))
