"""The scenes of a tapping task: Intro -> Trial -> a Card with what it found."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from rhythmlab.audio import Sound
from rhythmlab.engine import Frame, Scene
from rhythmlab.engine.canvas import HEIGHT, WIDTH, Canvas
from rhythmlab.engine.scene import Status
from rhythmlab.game.graphics.look import DEEP, MIST, NIGHT, VIOLET, write
from rhythmlab.game.screens.menu import ENTER, Choice, Menu
from rhythmlab.game.settings import Settings
from rhythmlab.game.tapping.tasks import Task

Report = Callable[[Task, list[float]], Scene]
"""Takes a finished trial's taps, and gives the scene that says what came of them."""

STOP_FROM, STOP_UNTIL = 0.2, 1.4
"""When "Stop" shows, in seconds after the end: once the last tap is safely in, and for long enough
that one tap too many does not press a button of the next scene."""


def trial_choice(label: str, task: Task, report: Report) -> Choice:
    """Enter starts a new trial."""
    return Choice(f"Enter: {label}", ENTER, partial(Trial, task, report))


class Card(Menu):
    """A heading, a few lines, and the ways on."""

    status: Status = "finished"

    def __init__(self, heading: str, lines: Sequence[str], *choices: Choice) -> None:
        super().__init__(*choices, top=340)
        self.heading, self.lines = heading, lines

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        _draw_night(canvas)
        write(canvas, self.heading, WIDTH / 2, 140, 40, max_width=WIDTH - 60)
        for row, line in enumerate(self.lines):
            write(canvas, line, WIDTH / 2, 195 + 30 * row, 18, MIST, max_width=WIDTH - 60)
        super().draw(canvas, frame)


class Intro(Card):
    """Says what to do, and waits for Enter."""

    status = "ready"

    def __init__(
        self, task: Task, report: Report, *others: Choice, heading: str = "", why: str = ""
    ) -> None:
        lines = (why, *task.instructions) if why else task.instructions
        super().__init__(heading or task.title, lines, trial_choice("start", task, report), *others)
        self.task = task

    def preload(self) -> Iterator[Sound]:
        if self.task.sound:
            yield self.task.sound


class Trial(Scene):
    """Collects raw stamps. A tap makes no sound and gets no verdict: either would steer it."""

    def __init__(self, task: Task, report: Report) -> None:
        self.task, self._report = task, report
        self.taps: list[float] = []
        self._origin = self._heard_until = 0.0
        self._has_begun = False

    def update(self, frame: Frame) -> None:
        if not self._has_begun:
            self._origin, self._has_begun = frame.now, True
            frame.speaker.stop()
            if self.task.sound:
                frame.speaker.play(self.task.sound, volume=Settings.load().volume)
        stamps = (round(event.time - self._origin, 6) for event in frame.inputs if event.down)
        self.taps += [time for time in stamps if 0 <= time < self.task.end]
        self._heard_until = frame.watermark - self._origin
        if self._heard_until >= self.task.end + STOP_UNTIL:
            frame.events.change_scene(self._report(self.task, sorted(self.taps)))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        time = frame.now - self._origin
        _draw_night(canvas)
        if time < self.task.end + STOP_FROM:
            self.task.draw(canvas, time)
        else:
            write(canvas, "Stop", WIDTH / 2, 235, 64)
        write(canvas, f"Taps: {len(self.taps)}", WIDTH / 2, 420, 14, MIST)
        canvas.fill_style = DEEP
        canvas.fill_rect(0, HEIGHT - 6, WIDTH, 6)
        canvas.fill_style = VIOLET
        canvas.fill_rect(0, HEIGHT - 6, WIDTH * time / self.task.end, 6)

    def pause_screen(self) -> Scene | None:
        if self._heard_until >= self.task.end:
            return self._report(self.task, sorted(self.taps))
        if self.task.survives_a_pause:
            return None
        why = "A pause or a stalled connection broke the pace, so that trial is not kept."
        return Intro(self.task, self._report, heading="Interrupted: start again", why=why)


def _draw_night(canvas: Canvas) -> None:
    canvas.fill_style = NIGHT
    canvas.fill_rect(0, 0, WIDTH, HEIGHT)
