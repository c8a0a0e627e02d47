"""Buttons, and reactions: answers to a key that are drawn before it is pressed.

Frames are drawn ahead of time, so those already in the browser know nothing of a new press. A
reaction covers the gap: the browser plays it at once, until frames that have seen the press arrive.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from rhythmlab.engine.collisions import Box
from rhythmlab.engine.inputs import Events
from rhythmlab.prediction import Outcome, Prediction

if TYPE_CHECKING:
    from rhythmlab.audio import Sound
    from rhythmlab.engine.canvas import Canvas


@dataclass(frozen=True, eq=False)
class Clip:
    """A short animation: `draw(canvas, age)`, for ages from 0 to `duration` seconds."""

    draw: Callable[[Canvas, float], None]
    duration: float
    sustain: float | None = None
    """The age at which it waits for as long as the key stays down."""

    def age(self, now: float, down: float, up: float | None) -> float:
        """How far it has played at `now`, for a key that went down and perhaps came up.

        >>> Clip(print, duration=1.0, sustain=0.25).age(now=2.5, down=0.0, up=2.0)
        0.75
        """
        held = min(now, now if up is None else up) - down
        waited = 0.0 if self.sustain is None else max(held - self.sustain, 0.0)
        return max(now - down - waited, 0.0)


@dataclass(frozen=True)
class Add:
    """Add to a number that is drawn inside `canvas.counter`."""

    counter: str
    amount: int | tuple[int, ...]
    index: str | None = None
    """The counter whose value chooses among several amounts. Past their end, the last counts."""


@dataclass(frozen=True)
class Reset:
    """Set a number that is drawn inside `canvas.counter` to 0."""

    counter: str


@dataclass(frozen=True, eq=False)
class Reaction:
    """A sound and a clip. The clip is drawn on top, or in place of a `canvas.tagged` drawing."""

    sound: Sound | None = None
    clip: Clip | None = None
    replaces: str | None = None
    volume: float = 1.0
    changes: tuple[Add | Reset, ...] = ()
    """They are made in order, and last until frames that know of their cause arrive."""
    slide: float = 0.0
    """The clip moves right by this many units for each second by which a press is late."""
    shifts: bool = False
    """Whether the clip is moved by `Feedback.shift`, so that one clip serves every place."""
    delay: float | None = None
    """The sound is heard this many seconds after the key's stamp, if the speakers allow."""


class Feedback(NamedTuple):
    """What to show if a predicted outcome happens."""

    reactions: tuple[Reaction, ...]
    hides: tuple[str, ...] = ()
    """Tags, such as that of the note which was hit."""
    perfect_time: float = 0.0
    """The loop time of a press with no error, from which `Reaction.slide` counts."""
    shift: tuple[float, float] = (0, 0)


class Button(NamedTuple):
    """A part of the picture where a click or touch counts as `key`."""

    key: str
    box: Box


class Controls:
    """A scene's buttons and reactions: `scene.controls.reactions["Space"] = Reaction(...)`."""

    def __init__(self) -> None:
        self.buttons: list[Button] = []
        self.reactions: dict[str, Reaction] = {}
        self.lanes: dict[str, int] = {}
        """The lane that each key plays, for `predictions`."""
        self.device_offsets: dict[str, float] = {}
        """Seconds that the browser takes off the stamps of each device."""
        self.cursor: Clip | None = None
        """Drawn around (0, 0), and shown at the pointer. Ages after 0 are its trail."""
        self.is_complete = False
        """Reactions show all that a key does. Frames then go in fewer messages, further ahead."""

    @property
    def button_keys(self) -> list[str]:
        """What the buttons count as. A button may have a name that no real key has."""
        return [button.key for button in self.buttons]

    def hear(self, now: float, inputs: Events, watermark: float) -> tuple[Events, float]:
        """A frame's inputs and watermark. Override this to play a recording back."""
        return inputs, watermark

    def predictions(self, start: float, end: float) -> Iterable[Prediction]:
        """Override this where a key's effect depends on when it is pressed (loop times)."""
        return ()

    def feedback(self, prediction: Prediction, outcome: Outcome) -> Feedback:
        """What to show for one outcome of a prediction."""
        return Feedback(reactions=())

    def used(self) -> Sequence[int]:
        """The notes that no press can take any more, oldest first."""
        return ()
