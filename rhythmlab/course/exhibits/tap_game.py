"""A small rhythm game that is right. Each wrong one is this with one method changed."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rhythmlab.audio import effect
from rhythmlab.chart import Chart, load_chart
from rhythmlab.course.exhibits.tap_picture import draw_tap_game
from rhythmlab.engine import Box, Button, Frame, Input, Loop, Reaction, Scene
from rhythmlab.engine.canvas import HEIGHT, WIDTH, Canvas
from rhythmlab.engine.speaker import Audible
from rhythmlab.errors import RhythmLabError
from rhythmlab.game import Settings, Song
from rhythmlab.judging import Judge, Judgment, Replay

KEYS = ("Space", "ArrowDown", "ArrowRight")
SPIKE_EVERY = 3.1
"""Seconds between lag spikes. It is no whole number of beats, so they fall all over the bar."""
Game = TypeVar("Game", bound="TapGame")


class TapGame(Scene):
    """Tap on the beat, on a pretend machine that runs at `fps` and stalls for `spike_ms`."""

    usual_chart = Chart.from_beats(range(6, 30), bpm=110, lanes=1)
    is_muted = False

    def __init__(
        self, chart: Chart | str | None = None, fps: float = 60, spike_ms: float = 0
    ) -> None:
        if not (1 <= fps <= 1000 and 0 <= spike_ms <= 2000):
            raise RhythmLabError("Give an fps from 1 to 1000, and a spike_ms from 0 to 2000.")
        chart = self.usual_chart if chart is None else load_chart(chart)
        chart = chart.folded() if chart.lanes > len(KEYS) else chart
        self.chart = replace(chart, end=np.full(len(chart), np.nan))
        self.song, self.fps, self.spike_ms = Song(self.chart), fps, spike_ms
        self.referee = Judge(self.chart, "runner", offset_ms=Settings.load().offset_ms)
        self.judgments: list[Judgment] = []
        self.keys_down: set[str] = set()
        self.now = 0.0
        self.music_began = math.nan
        self._last_turn = 0.0
        self._waiting: list[Input] = []
        width = WIDTH / chart.lanes
        for lane, key in enumerate(KEYS[: chart.lanes]):
            self.controls.reactions[key] = Reaction(effect("count"), volume=0.5)
            self.controls.buttons.append(Button(key, Box(lane * width, 0, width, HEIGHT)))

    def song_time(self, frame: Frame) -> float:
        """Ask the audio clock."""
        return frame.now - self.music_began

    def presses(self, frame: Frame) -> list[Input]:
        """Every key that went down since the frame before."""
        return [event for event in frame.inputs if event.down and event.key in KEYS]

    def stamp(self, press: Input, frame: Frame) -> float:
        """The song time at which the key really went down."""
        return self.now - (frame.now - press.time)

    def judge(self, frame: Frame) -> None:
        """Judge each press by its stamp, then miss the notes that no press can still take."""
        for press in self.presses(frame):
            self.judgments += self.referee.press(self.stamp(press, frame), KEYS.index(press.key))
        self.judgments += self.referee.advance(self.now - (frame.now - frame.watermark))

    @property
    def counts(self) -> dict[str, int]:
        """How often each verdict was given."""
        given = [judgment.verdict for judgment in self.judgments]
        return {verdict: given.count(verdict) for verdict in self.referee.rules.verdicts}

    @property
    def errors_ms(self) -> NDArray[np.float64]:
        """The error that the game saw in each press that it judged."""
        return np.array([one.error_ms for one in self.judgments if one.verdict != "miss"])

    def preload(self) -> Iterator[Audible]:
        yield self.song.music

    def update(self, frame: Frame) -> None:
        if self.status == "finished":
            if frame.pressed("Enter", "KeyR"):
                frame.events.change_scene(type(self)(self.chart, self.fps, self.spike_ms))
            return
        if math.isnan(self.music_began):
            self.music_began = self._last_turn = frame.now
            if not self.is_muted:
                frame.speaker.play(self.song.music, volume=Settings.load().volume)
        self._waiting += frame.inputs
        if self._has_a_turn(frame.now):
            self._turn(replace(frame, dt=frame.now - self._last_turn, inputs=tuple(self._waiting)))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        draw_tap_game(canvas, self, KEYS)

    def _has_a_turn(self, now: float) -> bool:
        """Whether the pretend machine gets round to a frame at loop time `now`."""
        time, before = now - self.music_began, self._last_turn - self.music_began
        is_stalled = time > SPIKE_EVERY and time % SPIKE_EVERY < self.spike_ms / 1000
        return not is_stalled and int(time * self.fps + 0.01) > int(before * self.fps + 0.01)

    def _turn(self, frame: Frame) -> None:
        self._last_turn, self._waiting = frame.now, []
        for event in frame.inputs:
            (self.keys_down.add if event.down else self.keys_down.discard)(event.key)
        self.now = self.song_time(frame)
        self.judge(frame)
        if self.now > self.song.end:
            self.status = "finished"


def run(game: Game, presses: Replay | Iterable[Sequence[Any]]) -> Game:
    """Play `game` to its end with no browser. A press is (time, lane[, release]).

    >>> run(TapGame(Chart.from_notes([1.0, 2.0]), fps=10), [(1.02, 0)]).counts
    {'success': 1, 'failure': 0, 'miss': 1}
    """
    replay = presses if isinstance(presses, Replay) else Replay.from_presses(game.chart, presses)
    release = np.where(np.isnan(replay.release), replay.time + 0.06, replay.release)
    inputs = [
        Input(KEYS[lane], down, t) for t, lane, down in replace(replay, release=release).inputs()
    ]
    # These presses are not the saved player's, so that player's offset must not touch them.
    game.referee, game.is_muted = Judge(game.chart, "runner", offset_ms=replay.offset_ms), True
    loop, number, given = Loop(game), 0, 0
    while game.status == "playing":
        now = number / game.fps
        due = bisect_right(inputs, now, key=lambda event: event.time)
        loop.step(now, inputs[given:due])
        number, given = number + 1, due
    return game
