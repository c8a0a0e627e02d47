"""Contacts between hitboxes, and the enter, stay and exit calls that they earn."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from rhythmlab.engine.frame import Frame
    from rhythmlab.engine.objects import GameObject
    from rhythmlab.engine.scene import Scene

    Pair = tuple[GameObject, GameObject]


class Box(NamedTuple):
    """A rectangle, by its top left corner.

    >>> Box(0, 0, 10, 10).overlaps(Box(5, 5, 10, 10)), Box(0, 0, 5, 5).overlaps(Box(5, 0, 5, 5))
    (True, False)
    """

    x: float
    y: float
    width: float
    height: float

    def overlaps(self, other: Box) -> bool:
        """Whether the two share any area. Touching edges do not count."""
        return (
            self.x < other.x + other.width
            and other.x < self.x + self.width
            and self.y < other.y + other.height
            and other.y < self.y + self.height
        )


class Collisions:
    """A scene's table of colliding groups, and the contacts that are under way."""

    def __init__(self) -> None:
        self.pairs: set[tuple[str, str]] = set()
        self.contacts: dict[frozenset[int], Pair] = {}

    def update(self, scene: Scene, frame: Frame) -> None:
        """Compare this frame's contacts with the last's. The dead touch nothing."""
        touching = {
            frozenset((id(a), id(b))): (a, b)
            for groups in sorted(self.pairs)
            for a, b in _overlapping(scene, *groups)
        }
        for key in [key for key in self.contacts if key not in touching]:
            _tell_both("exit", self.contacts.pop(key), frame)
        for key, pair in touching.items():
            stage = "stay" if key in self.contacts else "enter"
            self.contacts[key] = pair
            _tell_both(stage, pair, frame)

    def part_from_the_dead(self, frame: Frame) -> None:
        """End the contacts of dead objects, and no others."""
        for key, (a, b) in list(self.contacts.items()):
            if a.is_dead or b.is_dead:
                _tell_both("exit", self.contacts.pop(key), frame)


def _overlapping(scene: Scene, group: str, other_group: str) -> Iterator[Pair]:
    """Sweep from left to right, so that only boxes which share some x are compared."""
    boxes = [
        (Box(*box), name, obj)
        for name in dict.fromkeys((group, other_group))
        for obj in scene.group(name)
        if not obj.is_dead and (box := obj.hitbox()) is not None
    ]
    open_boxes: dict[str, list[tuple[Box, GameObject]]] = {group: [], other_group: []}
    for box, name, obj in sorted(boxes, key=lambda entry: entry[0].x):
        rivals = open_boxes[other_group if name == group else group]
        rivals[:] = [rival for rival in rivals if rival[0].x + rival[0].width > box.x]
        yield from ((other, obj) for other_box, other in rivals if box.overlaps(other_box))
        open_boxes[name].append((box, obj))


def _tell_both(stage: str, pair: Pair, frame: Frame) -> None:
    for obj, other in (pair, pair[::-1]):
        frame.trace.record(stage, obj, other)
        getattr(obj, f"on_collision_{stage}")(other, frame)
