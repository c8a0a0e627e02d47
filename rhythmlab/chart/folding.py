"""Folding many lanes onto a few, so that the rhythm survives and the hands can play it."""

import math

import numpy as np
from numpy.typing import NDArray

from rhythmlab.chart.columns import Numbers

GAP = 0.06
"""The seconds that one finger needs between two notes which used to have a finger each."""


def fold(
    times: Numbers, lanes: NDArray[np.int64], ends: Numbers, before: int, after: int
) -> tuple[NDArray[np.intp], list[int], list[float]]:
    """The rows that are kept, with their new lanes and ends, on going from `before` lanes.

    Neighbouring lanes share a home lane, where a chord becomes one note. A note whose home is
    busy takes the nearest free lane. If every lane is busy, a hold is cut short to make room.
    """
    starts, sources, new_ends = times.tolist(), lanes.tolist(), ends.tolist()
    homes = lanes if before <= after else (2 * lanes + 1) * after // (2 * before)
    by_distance = [sorted(range(after), key=lambda x: abs(x - home)) for home in range(after)]
    latest: dict[int, int] = {}  # The row last put in each lane.
    placed: dict[int, int] = {}

    def since(lane: int, row: int) -> float:
        return float(starts[row] - starts[latest[lane]]) if lane in latest else math.inf

    def is_free(lane: int, row: int) -> bool:
        if lane not in latest:
            return True
        last = latest[lane]
        busy_until = starts[last] if math.isnan(new_ends[last]) else new_ends[last]
        return bool(starts[row] - busy_until > (1e-6 if sources[last] == sources[row] else GAP))

    for row, home in enumerate(homes.tolist()):
        if since(home, row) < 1e-3:
            continue
        lane = next((lane for lane in by_distance[home] if is_free(lane, row)), None)
        if lane is None:
            if any(since(other, row) <= GAP for other in latest):
                continue  # Another note already marks this moment.
            lane = home
            new_ends[latest[lane]] = starts[row] - GAP if since(lane, row) > 3 * GAP else math.nan
        latest[lane], placed[row] = row, lane
    rows = np.array(list(placed), dtype=np.intp)
    return rows, list(placed.values()), [new_ends[row] for row in placed]
