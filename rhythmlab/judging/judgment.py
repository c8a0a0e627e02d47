"""One verdict on one part of one note."""

from typing import NamedTuple


class Judgment(NamedTuple):
    """What the judge decided. The error is press minus note, so negative is early."""

    note: int
    """The note's row in the chart, or -1 for a mine or an empty press."""
    part: str
    """One of "tap", "head", "release", "hold" (a whole hold at once), "mine" or "empty"."""
    time: float
    """When that part was due, in seconds. For an empty press, when it was made."""
    lane: int
    verdict: str
    error_ms: float
    """Real milliseconds, or NaN if nothing was timed. For a whole hold, its head's error."""


Row = tuple[int, str, float, int, str, float]
"""A judgment's fields as a plain tuple, which is how the judge keeps them. Python makes a plain
tuple faster, and its garbage collector stops watching one, which tells on a long play."""
