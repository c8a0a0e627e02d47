"""A small rhythm game that is right. Each wrong one is this with one method changed."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rhythmlab.audio import Sound, effect
from rhythmlab.chart import Chart, load_chart
from rhythmlab.course.exhibits.backdrop import draw_backdrop
from rhythmlab.engine import Box, Button, Frame, Input, Loop, Reaction, Scene
from rhythmlab.engine.canvas import HEIGHT, WIDTH, Canvas
from rhythmlab.errors import RhythmLabError
from rhythmlab.game import Settings, Song
from rhythmlab.game.graphics import look
from rhythmlab.judging import Judge, Judgment, Replay

KEYS = ("Space", "ArrowDown", "ArrowRight")
SPIKE_EVERY = 3.1
"""Seconds between lag spikes. It is no whole number of beats, so they fall all over the bar."""
TARGET_X, SPEED = 170, 300
Game = TypeVar("Game", bound="TapGame")


def is_stalled(time: Any, spike_ms: float) -> Any:
    """Whether a time, or each of an array of times, falls in a lag spike."""
    return (time > SPIKE_EVERY) & (time % SPIKE_EVERY < spike_ms / 1000)


class TapGame(Scene):
    """Tap on the beat, on a simulated machine that runs at `fps` and stalls for `spike_ms`."""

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
        self.settings = Settings.load()
        self.note_judge = Judge(self.chart, "runner", offset_ms=self.settings.offset_ms)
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
            self.judgments += self.note_judge.press(self.stamp(press, frame), KEYS.index(press.key))
        self.judgments += self.note_judge.advance(self.now)

    @property
    def counts(self) -> dict[str, int]:
        """How often each verdict was given."""
        given = [judgment.verdict for judgment in self.judgments]
        return {verdict: given.count(verdict) for verdict in self.note_judge.rules.verdicts}

    @property
    def errors_ms(self) -> NDArray[np.float64]:
        """The error that the game saw in each press that it judged."""
        return np.array([one.error_ms for one in self.judgments if one.verdict != "miss"])

    def preload(self) -> Iterator[Sound]:
        yield self.song.music

    def update(self, frame: Frame) -> None:
        if self.status == "finished":
            if frame.pressed("Enter", "KeyR"):
                frame.events.change_scene(type(self)(self.chart, self.fps, self.spike_ms))
            return
        if math.isnan(self.music_began):
            self.music_began = self._last_turn = frame.now
            if not self.is_muted:
                frame.speaker.play(self.song.music, volume=self.settings.volume)
        self._waiting += frame.inputs
        # The simulated machine runs at the watermark, where every input is known. So an exhibit
        # shows its own fault, and not the delay of the link to the browser.
        for turn in self._turns(frame, until=frame.watermark):
            due = bisect_right(self._waiting, turn.now, key=lambda event: event.time)
            self._take_turn(replace(turn, inputs=tuple(self._waiting[:due])))
            del self._waiting[:due]
            if self.now > self.song.end:
                self.status = "finished"
                self.controls.buttons[:] = [Button("Enter", Box(250, 190, 300, 60))]
                break

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        shown = copy(self)  # Its clock runs on to the moment at which this picture is seen.
        for turn in self._turns(frame, until=frame.now + 0.002):
            shown.now = shown.song_time(turn)
        _draw_game(canvas, shown)

    def _turns(self, frame: Frame, until: float) -> Iterator[Frame]:
        """The simulated machine's frames, from its last one up to loop time `until`."""
        before = self._last_turn
        for number in count(round((before - self.music_began) * self.fps) + 1):
            time = number / self.fps
            now = self.music_began + time
            if now > until:
                return
            if not is_stalled(time, self.spike_ms):
                yield replace(frame, now=now, dt=now - before, watermark=now)
                before = now

    def _take_turn(self, frame: Frame) -> None:
        self._last_turn = frame.now
        for event in frame.inputs:
            if event.down:
                self.keys_down.add(event.key)
            else:
                self.keys_down.discard(event.key)
        self.now = self.song_time(frame)
        self.judge(frame)


def run(game: Game, presses: Replay | Iterable[Sequence[Any]]) -> Game:
    """Play `game` to its end with no browser. A press is (time, lane[, release]).

    >>> run(TapGame(Chart.from_notes([1.0, 2.0]), fps=10), [(1.02, 0)]).counts
    {'success': 1, 'failure': 0, 'miss': 1}
    """
    replay = presses if isinstance(presses, Replay) else Replay.from_presses(game.chart, presses)
    release = np.where(np.isnan(replay.release), replay.time + 0.06, replay.release)
    strokes = replay.restamped(replay.time, release).strokes()
    inputs = [Input(KEYS[stroke.lane], stroke.down, stroke.time) for stroke in strokes]
    # These presses are not the saved player's, so that player's offset must not touch them.
    game.note_judge, game.is_muted = Judge(game.chart, "runner", offset_ms=replay.offset_ms), True
    loop = Loop(game)
    loop.step(0.0, inputs)
    while game.status == "playing":
        loop.step(loop.clock() + 1)  # A step may hold many of the game's turns.
    return game


def _draw_game(canvas: Canvas, game: TapGame) -> None:
    """Draw the game as it stood at its last turn."""
    counts = "   ·   ".join(f"{count} {verdict}" for verdict, count in game.counts.items())
    spikes = f", stalling for {game.spike_ms:g} ms" if game.spike_ms else ""
    draw_backdrop(canvas, f"{type(game).__name__} at {game.fps:g} fps{spikes}", counts)
    if game.status == "finished":
        errors = game.errors_ms
        mean = f"Mean error {errors.mean():+.0f} ms" if len(errors) else "No press was judged"
        look.write(canvas, mean, WIDTH / 2, 180, 36)
        again = "Tap here to play again" if canvas.display.touch else "Enter: play again"
        look.write(canvas, again, WIDTH / 2, 225, 19, look.MIST)
    else:
        _draw_lanes(canvas, game)
    _draw_errors(canvas, game)


def _draw_lanes(canvas: Canvas, game: TapGame) -> None:
    chart, rules = game.chart, game.note_judge.rules
    rows = 205 + 56 * (np.arange(chart.lanes) - (chart.lanes - 1) / 2)
    for y, key in zip(rows, KEYS, strict=False):
        canvas.fill_style, canvas.stroke_style = look.DEEP, look.PAPER
        canvas.fill_rect(0, y - 25, WIDTH, 50)
        canvas.line_width = 6 if key in game.keys_down else 2
        canvas.stroke_circle(TARGET_X, y, 22)
        look.write(
            canvas,
            "Tap" if canvas.display.touch else look.key_name(key),
            12,
            y + 6,
            17,
            look.MIST,
            "left",
        )
    verdicts = {judgment.note: judgment.verdict for judgment in game.judgments[-200:]}
    for note in range(*chart.time.searchsorted([game.now - 0.3, game.now + 2.2])):
        x, y = TARGET_X + (chart.time[note] - game.now) * SPEED, rows[chart.lane[note]]
        if note in verdicts:
            look.write(
                canvas, verdicts[note], x, y + 5, 15, look.verdict_colour(rules, verdicts[note])
            )
        else:
            canvas.fill_style = look.SKY
            canvas.fill_circle(x, y, 16)
    if game.judgments:
        *_, verdict, error = game.judgments[-1]
        words = verdict if verdict == "miss" else f"{verdict}  {error:+.0f} ms"
        look.write(canvas, words, TARGET_X, 102, 22, look.verdict_colour(rules, verdict))


def _draw_errors(canvas: Canvas, game: TapGame) -> None:
    """A unit of the picture to a millisecond, with the rule's two windows behind."""
    middle = WIDTH / 2
    for colour, grade in zip(
        (look.DEEP, look.VIOLET), reversed(game.note_judge.rules.grades), strict=True
    ):
        canvas.fill_style = colour
        canvas.fill_rect(middle - grade.early_ms, 325, grade.early_ms + grade.late_ms, 36)
    canvas.fill_style = look.PAPER
    for error in game.errors_ms[-40:].clip(-230, 230):
        canvas.fill_rect(middle + error - 1, 329, 2, 28)
    for words, place in (("200 ms early", -200), ("on time", 0), ("200 ms late", 200)):
        look.write(canvas, words, middle + place, 381, 14, look.MIST)
