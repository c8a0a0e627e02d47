"""Keys in, lanes out, with each stroke's loop time beside its stamp."""

from collections.abc import Iterable, Iterator, Sequence

from rhythmlab.engine import Input
from rhythmlab.game.play.inputs import LaneKeys
from rhythmlab.game.play.timeline import Timeline


class Keyboard:
    def __init__(self, keys: Sequence[Sequence[str]]) -> None:
        self._keys = LaneKeys(keys)

    def strokes(
        self, inputs: Iterable[Input], timeline: Timeline
    ) -> Iterator[tuple[float, int, bool, float]]:
        for one in self._keys.strokes(inputs, timeline):
            yield timeline.loop_time(one.time), one.lane, one.down, one.time
