"""What a person taps to. A task is its onsets, its sound and its picture."""

import math
from abc import ABC, abstractmethod
from copy import copy
from functools import cached_property
from numbers import Integral, Real
from typing import Self

from rhythmlab.audio import Sound, click_track
from rhythmlab.engine import Box
from rhythmlab.engine.canvas import WIDTH, Canvas
from rhythmlab.errors import RhythmLabError
from rhythmlab.game.graphics.look import GLOW, MIST, PAPER, draw_panel, write

LEAD_IN = 1.5
"""Seconds before the first onset."""
CALIBRATION_PERIOD = 0.65
"""Longer than the whole range of offsets, so 300 ms late cannot pass for early on the next beat."""
CALIBRATION_BEATS = 28
MAX_TRIAL_MINUTES = 30


class Task(ABC):
    """Onsets at a steady pace. Times are seconds from the start of a trial."""

    title: str
    instructions: tuple[str, ...]
    survives_a_pause = True
    volume = 0.8
    device = "keyboard"
    """What most of the latest trial's taps were made on."""
    was_interrupted = False

    def __init__(self, beats: int = CALIBRATION_BEATS, period: float = CALIBRATION_PERIOD) -> None:
        self.onsets = [round(LEAD_IN + beat * period, 6) for beat in range(beats)]
        self.end = self.onsets[-1] + period
        """Taps count until then."""

    @cached_property
    def sound(self) -> Sound | None:
        """One track for the whole trial, so that no click waits for the link."""
        return click_track(self.onsets, self.onsets[-1] + 1)

    def interrupted_at(self, time: float) -> Self:
        """The part of this task that had been done by `time`."""
        part = copy(self)
        part.onsets = [onset for onset in self.onsets if onset <= time]
        part.end, part.was_interrupted = time, True
        return part

    @abstractmethod
    def draw(self, canvas: Canvas, time: float) -> None: ...


class ByEar(Task):
    """Clicks, with nothing to see."""

    title = "Calibrate by ear"
    instructions = (
        "Tap the picture, or any key, in time with the clicks. It takes 20 seconds.",
        "Use the speakers or headphones that you play with.",
    )

    def draw(self, canvas: Canvas, time: float) -> None:
        write(canvas, "Tap with the clicks", WIDTH / 2, 220, 36)


class ByEye(Task):
    """Bars that fall onto a line, with nothing to hear."""

    title = "Calibrate by eye"
    instructions = (
        "Tap the picture, or any key, as each bar meets the line. It takes 20 seconds.",
        "There is no sound.",
    )
    sound = None
    LINE, SPEED = 330, 380
    """The line's y, and how far a bar falls in a second."""

    def draw(self, canvas: Canvas, time: float) -> None:
        write(canvas, "Tap as each bar", 160, 200, 20, MIST, max_width=290)
        write(canvas, "meets the line", 160, 238, 20, MIST, max_width=290)
        for onset in self.onsets:
            y = self.LINE + (time - onset) * self.SPEED
            if -10 < y < self.LINE + 50:
                draw_panel(canvas, Box(WIDTH / 2 - 70, y - 8, 140, 16), GLOW, radius=8)
        canvas.fill_style = PAPER
        canvas.fill_rect(WIDTH / 2 - 130, self.LINE - 1, 260, 2)


class Continuation(Task):
    """`paced` clicks, and then `silent` beats that the person keeps alone."""

    title = "Metronome"
    survives_a_pause = False  # The person keeps the pace, and a pause does not stop them.

    def __init__(self, bpm: float, paced: int, silent: int) -> None:
        if not (isinstance(bpm, Real) and 20 <= bpm <= 400):
            raise RhythmLabError(f"bpm is {bpm!r:.40}. Write a number from 20 to 400.")
        for name, beats, fewest in (("paced", paced, 2), ("silent", silent, 0)):
            if not (isinstance(beats, Integral) and beats >= fewest):
                raise RhythmLabError(f"{name} is {beats!r:.40}. Write {fewest} or more beats.")
        if paced + silent > bpm * MAX_TRIAL_MINUTES:
            raise RhythmLabError(
                f"A trial may last {MAX_TRIAL_MINUTES} minutes. Ask for fewer beats."
            )
        period = 60 / float(bpm)
        super().__init__(paced, period)
        self.end += silent * period - period / 2
        self.instructions = (
            "Tap the picture, or any key, in time with the clicks.",
            *(["When they stop, keep the same pace until you read Stop."] if silent else []),
            f"It takes {math.ceil(self.end)} seconds.",
        )

    def draw(self, canvas: Canvas, time: float) -> None:
        write(canvas, "Keep the pace", WIDTH / 2, 220, 36)
