"""What one turn of the loop hands to everything in the scene."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from rhythmlab.errors import RhythmLabError

if TYPE_CHECKING:
    from rhythmlab.engine.events import EventManager
    from rhythmlab.engine.speaker import Speaker
    from rhythmlab.engine.trace import Trace


class Input(NamedTuple):
    """A key going down or coming up, stamped with the loop time at which it really happened."""

    key: str
    """The physical key, as browsers name it: "Space", "ArrowUp", "KeyD". A click is "Pointer"."""
    down: bool
    time: float
    position: tuple[float, float] | None = None
    """Where on the picture a click or touch was."""


@dataclass(frozen=True, slots=True)
class Frame:
    """One frame's facts. The clock is read once, so every object sees the same `now`."""

    number: int
    now: float
    """The loop time at which this frame is shown, in seconds. It never goes back."""
    dt: float
    """Seconds since the frame before."""
    watermark: float
    """Every input up to this time has arrived. In a notebook it trails `now`."""
    inputs: tuple[Input, ...]
    events: EventManager
    speaker: Speaker
    trace: Trace
    link: Mapping[str, float]
    """What the browser has measured of its link to the kernel. Empty with no browser."""

    def pressed(self, *keys: str) -> bool:
        """Whether one of `keys` went down since the frame before."""
        for key in keys:
            if len(key) < 2 or not key[0].isupper():
                raise RhythmLabError(
                    f"No key is called {key!r}. Write a name such as 'KeyA', 'Space' or 'ArrowUp'."
                )
        return any(event.down and event.key in keys for event in self.inputs)
