"""The two scenes of the chart viewer: turning its pages, and listening to it."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rhythmlab.audio import effect
from rhythmlab.chart import Chart
from rhythmlab.chart.music_data import clock_text
from rhythmlab.course.inspectors.roll import LANES, LEFT, OVERVIEW, WIDE, Page, Soundtrack
from rhythmlab.engine import Box, Button, Frame, Scene
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.engine.speaker import Audible, Cue
from rhythmlab.game import Settings
from rhythmlab.game.graphics.look import (
    GLOW,
    MIST,
    NIGHT,
    PAPER,
    VIOLET,
    draw_panel,
    key_name,
    write,
)
from rhythmlab.game.play.timeline import Timeline

ZOOMS = (1, 2, 4, 8)
"""Measures to a page."""
CUE_AHEAD = 0.25


class Tool(NamedTuple):
    """A button under the page, and its key. An action that gives a scene changes to it."""

    label: str
    key: str
    action: Callable[[], Scene | None]
    is_lit: bool = False


class _Toolbar(Scene):
    """A scene that is worked with `tools`."""

    def tools(self) -> list[Tool]:
        raise NotImplementedError

    def update(self, frame: Frame) -> None:
        for tool in self.tools():
            if frame.pressed(tool.key) and (scene := tool.action()):
                frame.events.change_scene(scene)
        self.controls.buttons[:] = [Button(tool.key, box) for tool, box in self._laid_out()]

    def draw_tools(self, canvas: Canvas, message: str) -> None:
        """The buttons, under a line of help."""
        write(canvas, message, WIDTH / 2, 380, 14, PAPER, max_width=WIDTH - 24)
        for tool, box in self._laid_out():
            draw_panel(canvas, box, GLOW if tool.is_lit else VIOLET, radius=7)
            middle, inks = box.x + box.width / 2, (NIGHT, NIGHT) if tool.is_lit else (PAPER, MIST)
            write(canvas, tool.label, middle, box.y + 20, 13, inks[0], max_width=box.width - 6)
            write(canvas, key_name(tool.key), middle, box.y + 37, 11, inks[1])

    def _laid_out(self) -> Iterator[tuple[Tool, Box]]:
        tools = self.tools()
        step = min((WIDTH - 16) / len(tools), 110)
        left = (WIDTH - step * len(tools)) / 2
        for i, tool in enumerate(tools):
            yield tool, Box(left + i * step + 2, 394, step - 4, 46)


class Browsing(_Toolbar):
    """Shows the page that holds the cursor, and waits for a key or a click."""

    status = "ready"

    def __init__(self, chart: Chart, soundtrack: Soundtrack) -> None:
        self.chart, self.soundtrack = chart, soundtrack
        self.cursor = 0.0
        """The beat from which it plays."""
        self.measures = 4
        self.parts = 2
        """The grid cuts each beat into this many."""

    @property
    def length(self) -> float:
        """How long the song is, in seconds."""
        return max(self.soundtrack.sound.duration, self.chart.duration + 0.5)

    @property
    def page(self) -> Page:
        beats = self.measures * self.chart.music_data.beats_per_measure
        return Page(self.chart, self.cursor // beats * beats, beats)

    def snap(self, beat: float) -> float:
        """The nearest line of the grid."""
        return round(beat * self.parts) / self.parts

    def go_to(self, beat: float) -> None:
        """Move the cursor, within the song."""
        music = self.chart.music_data
        first = math.floor(music.beats_at(self.chart.time[:1]).min(initial=0))
        self.cursor = max(min(beat, math.floor(music.beat_at(self.length))), first)

    def tools(self) -> list[Tool]:
        page = self.page
        return [
            Tool("▶ Play", "Enter", lambda: Listening(self), is_lit=True),
            Tool("◀ Page", "ArrowLeft", lambda: self.go_to(page.first - page.beats)),
            Tool("Page ▶", "ArrowRight", lambda: self.go_to(page.first + page.beats)),
            Tool("Zoom in", "ArrowUp", lambda: self._zoom(-1)),
            Tool("Zoom out", "ArrowDown", lambda: self._zoom(+1)),
        ]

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
        elif y < LANES.y + LANES.height:
            self.go_to(self.snap(self.page.beat_at(x)))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        self.draw_page(canvas, self.cursor)
        self.draw_tools(canvas, self.help())

    def draw_page(self, canvas: Canvas, beat: float) -> None:
        """The page, with a line at `beat`."""
        self.page.draw(canvas, self.soundtrack, self.length, self.parts)
        self.page.draw_line(canvas, beat)

    def help(self) -> str:
        """The line under the page."""
        time = max(self.chart.music_data.time_at(self.cursor), 0)
        return f"Plays from beat {self.cursor:.5g} ({clock_text(time)}). Click to move there."

    def preload(self) -> Iterator[Audible]:
        yield from (self.soundtrack.sound, effect("click"))

    def _zoom(self, by: int) -> None:
        self.measures = ZOOMS[min(max(ZOOMS.index(self.measures) + by, 0), len(ZOOMS) - 1)]


class Listening(_Toolbar):
    """Plays from the cursor, with a click on each note, and turns the pages as it goes."""

    lead_in = 0.2
    """Seconds of music before the cursor."""

    def __init__(self, home: Browsing) -> None:
        self.home, self.settings = home, Settings.load()
        self.now = home.chart.music_data.time_at(home.cursor) - self.lead_in
        self.timeline: Timeline | None = None
        self._notes = sorted(
            set(home.chart.time[home.chart.time >= self.now].tolist()), reverse=True
        )

    def tools(self) -> list[Tool]:
        return [Tool("■ Stop", "Enter", lambda: self.home, is_lit=True)]

    def pause_screen(self) -> Scene:
        return self.home

    def preload(self) -> Iterator[Audible]:
        return self.home.preload()

    def update(self, frame: Frame) -> None:
        home, volume = self.home, self.settings.volume
        if self.timeline is None:
            self.timeline, offset = Timeline(frame.now - self.now), max(self.now, 0)
            at = self.timeline.loop_time(offset)
            frame.speaker.play(home.soundtrack.sound, at, offset, volume=volume)
        self.now = self.timeline.song_time(frame.now)
        while self._notes and self._notes[-1] < self.now + CUE_AHEAD:
            at = self.timeline.loop_time(self._notes.pop())
            frame.speaker.play(effect("click"), at, volume=0.7 * volume)
        if self._beat >= (next_page := home.page.first + home.page.beats):
            home.go_to(next_page)
        super().update(frame)
        if frame.pressed("Enter"):
            frame.speaker.cues.append(Cue(None, frame.watermark))
        elif self.now > home.length:
            frame.events.change_scene(home)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        self.home.draw_page(canvas, self._beat)
        self.draw_tools(canvas, self.help())

    def help(self) -> str:
        """The line under the page."""
        return f"{clock_text(max(self.now, 0))}   ·   Each note sounds as a click."

    @property
    def _beat(self) -> float:
        """The beat that is being heard, which is behind `now` if the player's sound is late."""
        lag = (self.settings.offset_ms - self.settings.display_offset_ms) / 1000
        return self.home.chart.music_data.beat_at(self.now - lag)
