"""The scenes of a tapping task: Intro -> Trial -> a Card with what it found."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from rhythmlab.audio import Sound
from rhythmlab.engine import Frame, Scene
from rhythmlab.engine.canvas import HEIGHT, WIDTH, Canvas
from rhythmlab.engine.scene import Status
from rhythmlab.game.graphics.look import DEEP, MIST, NIGHT, VIOLET, text_size, wrapped, write
from rhythmlab.game.screens.menu import MARGIN, Choice, Menu
from rhythmlab.game.tapping.tasks import Task

Report = Callable[[Task, list[float]], Scene]
"""Takes a finished trial's taps, and gives the scene that says what came of them."""

STOP_FROM, STOP_UNTIL = 0.2, 1.4
"""When "Stop" shows, in seconds after the end: once the last tap has arrived, and for long enough
that one tap too many does not press a button of the next scene."""


def trial_choice(label: str, task: Task, report: Report, *exits: Choice) -> Choice:
    """Enter starts a new trial. Its pause screen offers the `exits`."""
    return Choice(label, "Enter", partial(Trial, task, report, *exits))


class Card(Menu):
    """A heading, a few paragraphs, and a row of choices."""

    status: Status = "finished"

    def __init__(self, heading: str, lines: Sequence[str], *choices: Choice) -> None:
        super().__init__(*choices, top=360)
        self.heading, self.lines = heading, lines

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        _draw_night(canvas)
        width, step = WIDTH - 40, max(30, round(1.2 * text_size(canvas, 18)))
        lines = [part for line in self.lines for part in wrapped(canvas, line, 18, width)]
        lines = lines[: int((self.buttons_top - MARGIN - 62) / step)]
        top = min(140, self.buttons_top - 2 * MARGIN - step * len(lines))
        write(canvas, self.heading, WIDTH / 2, top, 40, max_width=width)
        for row, line in enumerate(lines, start=1):
            write(canvas, line, WIDTH / 2, top + 10 + step * row, 18, MIST, max_width=width)
        super().draw(canvas, frame)


class Intro(Card):
    """Says what to do, and waits for Enter."""

    status = "ready"

    def __init__(self, task: Task, report: Report, *exits: Choice) -> None:
        start = trial_choice("start", task, report, *exits)
        super().__init__(task.title, task.instructions, start, *exits)
        self.task = task

    def preload(self) -> Iterator[Sound]:
        if self.task.sound:
            yield self.task.sound


class Trial(Scene):
    """Collects raw stamps. A tap makes no sound and gets no verdict, as either would guide it."""

    def __init__(self, task: Task, report: Report, *exits: Choice) -> None:
        self.task, self._report, self._exits = task, report, exits
        self.taps: list[float] = []
        self._devices: Counter[str] = Counter()
        self._origin: float | None = None
        self._heard_until = 0.0

    def update(self, frame: Frame) -> None:
        if self._origin is None:
            self._origin = frame.now
            frame.speaker.stop()
            if self.task.sound:
                frame.speaker.play(self.task.sound, volume=self.task.volume)
        for event in frame.inputs:
            time = round(event.time - self._origin, 6)
            if event.down and 0 <= time < self.task.end:
                self.taps.append(time)
                self._devices[event.device] += 1
        self._heard_until = frame.watermark - self._origin
        if self._heard_until >= self.task.end + STOP_UNTIL:
            frame.events.change_scene(self._reported(self.task))

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        time = frame.now - (self._origin or 0.0)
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

    def pause_screen(self) -> Scene:
        if self._heard_until >= self.task.end:
            return self._reported(self.task)
        if not self.task.survives_a_pause:
            return self._reported(self.task.interrupted_at(self._heard_until))
        resume = Choice("resume", "Enter", lambda: self, other_keys=("Escape",))
        paused = Card("Paused", [], resume, *self._exits)
        paused.status = "paused"
        return paused

    def _reported(self, task: Task) -> Scene:
        task.device = next((name for name, _ in self._devices.most_common(1)), "keyboard")
        return self._report(task, sorted(self.taps))


def _draw_night(canvas: Canvas) -> None:
    canvas.fill_style = NIGHT
    canvas.fill_rect(0, 0, WIDTH, HEIGHT)
