"""Finds the overlapping boxes without comparing every pair."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rhythmlab.engine.collisions import Box

    Numbered = list[tuple[int, Box]]

FEW = 8
"""With this many boxes or fewer on one side, comparing every pair is quickest."""


def overlapping(first: list[Box], second: list[Box]) -> list[tuple[int, int]]:
    """Each (i, j) for which `first[i]` overlaps `second[j]`, in order."""
    return sorted(set(_search(list(enumerate(first)), list(enumerate(second)))))


def _search(first: Numbered, second: Numbered) -> Iterator[tuple[int, int]]:
    """Cut the space in two, across or down, for as long as that leaves fewer pairs to compare."""
    for share in (1 / 2, 1 / 4, 3 / 4) if min(len(first), len(second)) > FEW else ():
        halves = min((_halves(first, second, axis, share) for axis in (0, 1)), key=_pairs)
        if _pairs(halves) < 0.9 * len(first) * len(second):
            for half in halves:
                yield from _search(*half)
            return
    yield from ((i, j) for i, box in first for j, other in second if box.overlaps(other))


def _halves(
    first: Numbered, second: Numbered, axis: int, share: float
) -> list[tuple[Numbered, Numbered]]:
    """Cut so that `share` of the centres lie before. A box on the cut is on both sides."""
    centres = sorted(box[axis] + box[axis + 2] / 2 for _, box in first + second)
    cut = centres[int(len(centres) * share)]

    def before(boxes: Numbered) -> Numbered:
        return [(i, box) for i, box in boxes if box[axis] < cut]

    def after(boxes: Numbered) -> Numbered:
        return [(i, box) for i, box in boxes if box[axis] + box[axis + 2] >= cut]

    return [(before(first), before(second)), (after(first), after(second))]


def _pairs(halves: list[tuple[Numbered, Numbered]]) -> int:
    return sum(len(first) * len(second) for first, second in halves)
