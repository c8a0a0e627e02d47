"""Former names."""

import numpy as np
from numpy.typing import NDArray

from rhythmlab.judging.result import Result, TimedHits

Timed = TimedHits


def timed_hits(result: Result, releases: bool = False) -> Timed:
    return result.timed_hits(releases)


def played_notes(result: Result) -> NDArray[np.int64]:
    return result.played_notes
