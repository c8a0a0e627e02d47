"""The editor's scenes: placing notes, tapping them in, and trying the result in the real game."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from rhythmlab.audio import backing_track, effect
from rhythmlab.chart import Chart, MusicData
from rhythmlab.course.editor.document import SAME_TIME, Document, notes_between, with_note, without
from rhythmlab.course.inspectors.browsing import Browsing, Listening, Tool
from rhythmlab.course.inspectors.roll import LANES, Soundtrack, lane_names
from rhythmlab.engine import Button, Frame, Reaction, Scene
from rhythmlab.engine.canvas import Canvas
from rhythmlab.engine.speaker import Audible
from rhythmlab.errors import RhythmLabError
from rhythmlab.game import InGame, Settings, Song, stage_for
from rhythmlab.game.graphics.look import PAPER, key_name
from rhythmlab.game.play.keyboard import Keyboard
from rhythmlab.judging import Result

GRIDS = (1, 2, 3, 4)
REACH = 10
"""How far from a note, in units of the picture, a click still means that note."""
SHORTEST_HOLD = 0.4
"""A key that is down for fewer seconds than this was a tap."""
_STRETCH = 64  # Beats of metronome are made this many at a time.


class Editing(Browsing):
    """A click in a lane places a note on the grid, or removes the note that is there."""

    def __init__(self, document: Document, soundtrack: Soundtrack | None) -> None:
        """With no soundtrack it plays a drum beat at the chart's tempo."""
        self.document, self._own = document, soundtrack
        self.makes_holds = False
        self.hold_from: tuple[int, float] | None = None
        """The lane and the beat of a hold that waits for its second click."""
        self.news = ""
        """What just happened. It stands in place of the help until the next key or click."""
        super().__init__(document.chart, soundtrack or _drum_beat(document.chart))

    def refresh(self) -> None:
        """Catch up with the document."""
        self.chart = self.document.chart
        self.soundtrack = self._own or _drum_beat(self.chart)
        self.go_to(self.cursor)

    def tools(self) -> list[Tool]:
        play, *moving = super().tools()
        grid = "Grid: beat" if self.parts == 1 else f"Grid: 1/{self.parts}"
        return [
            play,
            Tool("● Tap in", "KeyT", lambda: Tapping(self)),
            Tool("Try it", "KeyP", self._try),
            *moving,
            Tool(grid, "KeyG", self._next_grid),
            Tool(
                f"Hold: {'on' if self.makes_holds else 'off'}",
                "KeyH",
                self._toggle_holds,
                self.makes_holds,
            ),
            Tool("Undo", "KeyU", lambda: self._report(self.document.undo(), "undo")),
            Tool("Redo", "KeyR", lambda: self._report(self.document.redo(), "redo")),
        ]

    def update(self, frame: Frame) -> None:
        if frame.inputs:
            self.news = ""
        super().update(frame)

    def click(self, x: float, y: float) -> None:
        page, chart = self.page, self.chart
        if not LANES.y <= y < LANES.y + LANES.height:
            super().click(x, y)
            return
        lane, exact = page.lane_at(y), page.beat_at(x)
        beat, reach = self.snap(exact), min(REACH / page.beat_width, 0.5 / self.parts)
        near = notes_between(chart, lane, min(exact - reach, beat), max(exact + reach, beat))
        if self.hold_from:
            (lane, start), self.hold_from = self.hold_from, None
            if beat != start:
                self.document.change(with_note(chart, lane, min(start, beat), max(start, beat)))
        elif len(near):
            away = np.abs(chart.time[near] - chart.music_data.time_at(exact))
            self.document.change(without(chart, near[[away.argmin()]]))
        elif chart.music_data.time_at(beat) < 0:
            self.news = "That is before the song begins."
        elif self.makes_holds:
            self.hold_from = lane, beat
        else:
            self.document.change(with_note(chart, lane, beat))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        super().draw(canvas, frame)
        page = self.page
        if self.hold_from and 0 <= self.hold_from[1] - page.first <= page.beats:
            canvas.stroke_style, canvas.line_width = PAPER, 3
            canvas.stroke_circle(page.x(self.hold_from[1]), page.y(self.hold_from[0]), 11)

    def help(self) -> str:
        if self.hold_from:
            return "Now click where the hold ends."
        what = "start a hold" if self.makes_holds else "place a note"
        usual = f"Click a lane to {what}, a note to remove it, or the sound to play from there."
        return self.news or usual

    def _try(self) -> Scene | None:
        start = self.chart.music_data.time_at(self.cursor) - SAME_TIME
        try:
            return Trying(self, Song(self.chart, section=(start, math.inf)))
        except RhythmLabError as error:
            self.news = str(error)
            return None

    def _next_grid(self) -> None:
        self.parts = GRIDS[(GRIDS.index(self.parts) + 1) % len(GRIDS)]

    def _toggle_holds(self) -> None:
        self.makes_holds, self.hold_from = not self.makes_holds, None

    def _report(self, was_done: bool, what: str) -> None:
        self.hold_from, self.news = None, "" if was_done else f"There is nothing to {what}."


class Tapping(Listening):
    """Each press becomes a note: its stamp, less the player's offset, snapped to the grid."""

    lead_in = 2.0
    home: Editing

    def __init__(self, home: Editing) -> None:
        super().__init__(home)
        self.keys = stage_for(Song(home.chart), self.settings).keys[: home.chart.lanes]
        self._keyboard, self._from = Keyboard(self.keys), home.cursor
        self._down_at: dict[int, float] = {}
        self._has_tapped = False
        for keys in self.keys:
            self.controls.reactions |= dict.fromkeys(keys, Reaction(effect("tap")))

    def update(self, frame: Frame) -> None:
        super().update(frame)
        assert self.timeline is not None
        height = LANES.height / self.home.chart.lanes
        for lane, keys in enumerate(self.keys):  # On a touch screen, a lane is its own key.
            box = LANES._replace(y=LANES.y + lane * height, height=height)
            self.controls.buttons.append(Button(keys[0], box))
        for _, lane, down, stamp in self._keyboard.strokes(frame.inputs, self.timeline):
            heard = stamp - self.settings.offset_ms / 1000
            if down:
                self._down_at[lane] = heard
                self._place(lane, heard, heard)
            elif heard - self._down_at.get(lane, heard) >= SHORTEST_HOLD:
                self._place(lane, self._down_at[lane], heard)

    def help(self) -> str:
        names = zip(lane_names(self.home.chart), self.keys, strict=False)
        keys = "  ·  ".join(f"{name}: {key_name(keys[0])}" for name, keys in names)
        return f"Tap along, and keep a key down for a hold.   {keys}"

    def _place(self, lane: int, start: float, end: float) -> None:
        home = self.home
        first, last = (home.snap(home.chart.music_data.beat_at(time)) for time in (start, end))
        if first >= self._from:  # Taps in the lead-in only find the beat.
            chart = with_note(home.chart, lane, first, last if last > first else None)
            home.document.change(chart, same_step=self._has_tapped)
            self._has_tapped = True


class Trying(InGame):
    """The real game, from the cursor on. Escape, or the last note, goes back to the editor."""

    def __init__(self, home: Editing, song: Song) -> None:
        if song.chart.music or song.chart.sounds or song.chart.tones:
            vars(song)["music"] = home.soundtrack.sound  # It is decoded and mixed already.
        super().__init__(song, Settings.load(), start=song.start - Tapping.lead_in)
        self.home = home

    def preload(self) -> Iterator[Audible]:
        yield self.song.music

    def pause_screen(self) -> Scene:
        return self.home

    def on_finish(self, result: Result, frame: Frame) -> None:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in result.counts.items())
        self.home.news = f"You scored {result.accuracy:.0%}: {counts}."
        frame.events.change_scene(self.home)


def _drum_beat(chart: Chart) -> Soundtrack:
    """A beat that runs on past the last note, so that there is always room for more."""
    last = max(chart.music_data.beat_at(chart.duration), 0)
    return _drums(chart.music_data, _STRETCH * math.ceil(last / _STRETCH + 0.5))


@lru_cache(maxsize=2)
def _drums(tempo: MusicData, beats: int) -> Soundtrack:
    times = tempo.times_at(np.arange(beats + 1))
    return Soundtrack(backing_track(times, tempo.beats_per_measure, [], []))
