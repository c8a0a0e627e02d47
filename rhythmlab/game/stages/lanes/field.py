"""Where each lane lies, what it looks like and which keys play it."""

from collections.abc import Sequence
from typing import NamedTuple

from rhythmlab.engine.canvas import WIDTH
from rhythmlab.game.graphics.look import AMBER, PAPER, PINK, SKY

ENTRY_Y, TARGET_Y = -12, 376
KEYS_TOP, KEYS_HEIGHT = 398, 44
MOST_KEYS = 10
WIDEST_FIELD, WIDEST_LANE = 420, 68
"""These do not hold for fingers: on a touch screen, the lanes fill the picture."""

_LEFT_HAND = ("KeyA", "KeyS", "KeyD", "KeyF")
_RIGHT_HAND = ("KeyJ", "KeyK", "KeyL", "Semicolon")
_ARROWS = ("ArrowLeft", "ArrowDown", "ArrowUp", "ArrowRight")
_TURNTABLE_KEYS = tuple(f"Key{letter}" for letter in "AQWERTYUIOP")


class Column(NamedTuple):
    """One lane. Neighbours differ in the shape of their notes as well as in colour."""

    left: int
    width: int
    shape: str
    colour: str

    @property
    def middle(self) -> int:
        return self.left + self.width // 2

    @property
    def body(self) -> int:
        """The width of a hold's body."""
        return max(self.width - 18, self.width // 2)


def columns(lanes: int, scratch: Sequence[int], touch: bool = False) -> tuple[Column, ...]:
    """The lanes from the left, centred in the picture. The keys mirror about the middle one."""
    fills = touch or lanes > MOST_KEYS
    width = (WIDTH // lanes if fills else min(WIDEST_FIELD // lanes, WIDEST_LANE)) // 2 * 2
    keys = [lane for lane in range(lanes) if lane not in scratch]

    def look(lane: int) -> tuple[str, str]:
        if lane in scratch:
            return "disc", PINK
        from_left, from_right = keys.index(lane), keys[::-1].index(lane)
        if from_left == from_right:
            return "diamond", AMBER
        return ("pointed", SKY) if min(from_left, from_right) % 2 else ("bar", PAPER)

    left = (WIDTH - lanes * width) // 2
    return tuple(Column(left + lane * width, width, *look(lane)) for lane in range(lanes))


def usual_keys(lanes: int, scratch: Sequence[int]) -> tuple[tuple[str, ...], ...]:
    """The home row, outward from the index fingers, with the thumbs in the middle.

    >>> [keys[0] for keys in usual_keys(6, scratch=[0])]
    ['KeyA', 'KeyD', 'KeyF', 'Space', 'KeyJ', 'KeyK']
    """
    if lanes > MOST_KEYS:  # So many lanes are only ever watched.
        return ()
    count = lanes - len(scratch)
    fingers = min(count // 2, 4)
    thumbs = ((), ("Space",), ("KeyV", "KeyN"))[count - 2 * fingers]
    row = [*_LEFT_HAND[4 - fingers :], *thumbs, *_RIGHT_HAND[:fingers]]
    if lanes == count == 4:
        return tuple(zip(row, _ARROWS, strict=True))
    keys, spare = iter(row), (key for key in _TURNTABLE_KEYS if key not in row)
    return tuple((next(spare if lane in scratch else keys),) for lane in range(lanes))
