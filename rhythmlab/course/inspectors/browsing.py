"""The two scenes of the chart viewer: turning its pages, and listening to it."""

import math
from collections.abc import Callable, Iterator

from rhythmlab.audio import effect
from rhythmlab.chart import Chart
from rhythmlab.chart.music_data import clock_text
from rhythmlab.course.inspectors.roll import LEFT, OVERVIEW, WIDE, Page, Soundtrack
from rhythmlab.engine import Frame, Scene
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.engine.speaker import Audible
from rhythmlab.game import Choice, Settings, Song, SongClock
from rhythmlab.game.graphics.look import PAPER, write
from rhythmlab.game.screens.menu import Menu

ZOOMS = (1, 2, 4, 8)
"""Measures to a page."""
PARTS = 2
"""The grid cuts each beat into this many."""
CUE_AHEAD = 0.25
LEAD_IN = 0.2
"""Seconds of music before the cursor."""


class Browsing(Menu):
    """Shows the page that holds the cursor, and waits for a key or a click."""

    status = "ready"

    def __init__(self, chart: Chart, settings: Callable[[], Settings]) -> None:
        super().__init__(
            Choice("play", "Enter", lambda: Listening(self, settings())),
            Choice("back", "ArrowLeft", lambda: self.go_to(self.page.first - self.page.beats)),
            Choice("next", "ArrowRight", lambda: self.go_to(self.page.first + self.page.beats)),
            Choice("zoom in", "ArrowUp", lambda: self._zoom(-1)),
            Choice("zoom out", "ArrowDown", lambda: self._zoom(+1)),
        )
        self.chart, self.song = chart, Song(chart)
        self.soundtrack = Soundtrack(self.song)
        self.cursor = 0.0
        """The beat from which it plays."""
        self.measures = 4

    @property
    def length(self) -> float:
        """How long the song is, in seconds."""
        return max(self.soundtrack.sound.duration, self.chart.duration + 0.5)

    @property
    def page(self) -> Page:
        beats = self.measures * self.chart.music_data.beats_per_measure
        return Page(self.chart, self.cursor // beats * beats, beats, min(356, self.buttons_top - 6))

    def go_to(self, beat: float) -> None:
        """Move the cursor, within the song."""
        music = self.chart.music_data
        first = math.floor(music.beats_at(self.chart.time[:1]).min(initial=0))
        self.cursor = max(min(beat, math.floor(music.beat_at(self.length))), first)

    def update(self, frame: Frame) -> None:
        for event in frame.inputs:
            if (
                event.key == "Pointer"
                and event.position
                and LEFT <= event.position[0] <= LEFT + WIDE
            ):
                self.click(*event.position)
        super().update(frame)

    def click(self, x: float, y: float) -> None:
        """Move the cursor to a place in the whole song, or on this page."""
        if y < OVERVIEW.y + OVERVIEW.height:
            self.go_to(round(self.chart.music_data.beat_at((x - LEFT) / WIDE * self.length)))
        elif y < self.page.bottom:
            self.go_to(round(self.page.beat_at(x) * PARTS) / PARTS)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        time = clock_text(max(self.chart.music_data.time_at(self.cursor), 0))
        self.draw_page(
            canvas, self.cursor, f"Plays from beat {self.cursor:.5g} ({time}). Click to move."
        )
        super().draw(canvas, frame)

    def draw_page(self, canvas: Canvas, beat: float, hint: str) -> None:
        """The page with a line at `beat`, and a line of text if the buttons leave room."""
        self.page.draw(canvas, self.soundtrack, self.length, PARTS)
        self.page.draw_line(canvas, beat)
        if self.buttons_top > 385:
            write(canvas, hint, WIDTH / 2, 380, 14, PAPER, max_width=WIDTH - 24)

    def preload(self) -> Iterator[Audible]:
        yield from (self.soundtrack.sound, effect("click"))

    def _zoom(self, by: int) -> None:
        self.measures = ZOOMS[min(max(ZOOMS.index(self.measures) + by, 0), len(ZOOMS) - 1)]


class Listening(Menu):
    """Plays from the cursor, with a click on each note, and turns the pages as it goes."""

    def __init__(self, browsing: Browsing, settings: Settings) -> None:
        super().__init__(Choice("stop", "Enter", lambda: browsing))
        self.browsing, chart = browsing, browsing.chart
        self.now = chart.music_data.time_at(browsing.cursor) - LEAD_IN
        self.clock = SongClock(browsing.song, settings, start=self.now)
        self._to_click = sorted(set(chart.time[chart.time >= self.now].tolist()), reverse=True)

    def pause_screen(self) -> Scene:
        return self.browsing

    def preload(self) -> Iterator[Audible]:
        return self.browsing.preload()

    def update(self, frame: Frame) -> None:
        browsing, clock = self.browsing, self.clock
        if not clock.is_running:
            clock.start(frame)
        self.now = clock.picture_time(frame)
        while self._to_click and self._to_click[-1] < clock.song_time(frame.now) + CUE_AHEAD:
            at = clock.loop_time(self._to_click.pop())
            frame.speaker.play(effect("click"), at, volume=0.7 * clock.settings.volume)
        if self._beat >= (next_page := browsing.page.first + browsing.page.beats):
            browsing.go_to(next_page)
        super().update(frame)
        if frame.pressed("Enter"):
            frame.speaker.stop(at=frame.watermark)
        elif self.now > browsing.length:
            frame.events.change_scene(browsing)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        hint = f"{clock_text(max(self.now, 0))}   ·   Each note sounds as a click."
        self.browsing.draw_page(canvas, self._beat, hint)
        super().draw(canvas, frame)

    @property
    def _beat(self) -> float:
        return self.browsing.chart.music_data.beat_at(self.now)
