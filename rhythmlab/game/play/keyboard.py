"""Keys in, lanes out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rhythmlab.engine import Input
from rhythmlab.game.play.timeline import Timeline


class Stroke(NamedTuple):
    """A lane pressed or released, at a loop time."""

    time: float
    lane: int
    down: bool
    stamp: float
    """The same moment in song time, which is what the judge and the replay get."""


class Keyboard:
    """A lane may have several keys. Each is a press, and the lane is down until the last is up."""

    def __init__(self, keys: Sequence[Sequence[str]]) -> None:
        self._lanes = {key: lane for lane, own in enumerate(keys) for key in own}
        self._down: list[set[str]] = [set() for _ in keys]

    def __contains__(self, key: str) -> bool:
        return key in self._lanes

    def strokes(self, inputs: Iterable[Input], timeline: Timeline) -> Iterator[Stroke]:
        """The strokes among a frame's inputs, in order."""
        for event in inputs:
            if (lane := self._lanes.get(event.key)) is None:
                continue
            down = self._down[lane]
            was_down = bool(down)
            (down.add if event.down else down.discard)(event.key)
            if event.down or (was_down and not down):
                yield Stroke(event.time, lane, event.down, timeline.song_time(event.time))
