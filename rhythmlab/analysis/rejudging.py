"""What if? The same presses, through the one judge, under other conditions."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rhythmlab.analysis.arguments import Play
from rhythmlab.analysis.arguments import as_result as as_result
from rhythmlab.analysis.progress_bar import with_progress
from rhythmlab.analysis.stats.estimate import Floats
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging import Replay, Result, Rules, judge
from rhythmlab.judging.rules.presets import resolve
from rhythmlab.judging.summary import Timed

if TYPE_CHECKING:
    import pandas as pd

CONDITIONS = ("offset_ms", "window_scale", "frame_rate", "rules")


def presses_behind(result: Result, hits: Timed) -> NDArray[np.int64]:
    """The row in the replay of the press that made each hit."""
    replay = result.replay
    made = replay.chart.time[hits.note] + (hits.error_ms + result.offset_ms) * replay.rate / 1000
    rows = np.zeros(len(made), dtype=np.int64)
    for lane in np.unique(hits.lane):
        mine, presses = hits.lane == lane, np.flatnonzero(replay.lane == lane)
        rows[mine] = presses[np.searchsorted(replay.time[presses][:-1], made[mine] - 1e-5)]
    return rows


def restamped(replay: Replay, time: Floats, release: Floats) -> Replay:
    """The replay with other stamps for the same presses."""
    order = np.argsort(time, kind="stable")
    release = np.maximum(release, time)
    return replace(replay, time=time[order], lane=replay.lane[order], release=release[order])


def what_if(
    play: Play,
    *,
    offset_ms: float | None = None,
    window_scale: float = 1.0,
    frame_rate: float | None = None,
    rules: Rules | str | None = None,
) -> Result:
    """Judge again. At a `frame_rate`, each stamp waits for the next frame, as when a game polls."""
    result = as_result(play)
    replay = result.replay
    for name, value in (("window_scale", window_scale), ("frame_rate", frame_rate)):
        if value is not None and not 0 < value < np.inf:
            raise RhythmLabError(f"{name} must be a number above 0, not {value}.")
    if frame_rate is not None:
        frame = replay.rate / frame_rate
        time, release = np.ceil(np.array([replay.time, replay.release]) / frame - 1e-9) * frame
        replay = replace(restamped(replay, time, release), recorded_counts=None)
    chosen = result.rules if rules is None else resolve(rules, replay.chart)
    return judge(
        replay,
        chosen if window_scale == 1 else chosen.scaled(window_scale),
        result.offset_ms if offset_ms is None else offset_ms,
    )


def sweep(play: Play, **varied: Iterable[Any]) -> "pd.DataFrame":
    """Accuracy, combo and counts for each value of one of `what_if`'s conditions.

    >>> from rhythmlab.chart import Chart
    >>> replay = Replay.from_presses(Chart.from_notes([1.0]), [(1.15, 0)])
    >>> sweep(replay, offset_ms=[0, 100]).accuracy.to_dict()
    {0: 0.0, 100: 1.0}
    """
    import pandas as pd

    lists = [v for v in varied.values() if isinstance(v, Iterable) and not isinstance(v, str)]
    if len(varied) != 1 or not lists or not varied.keys() <= set(CONDITIONS):
        raise RhythmLabError(f"Give one list of values, for one of {', '.join(CONDITIONS)}.")
    result, ((name, given),) = as_result(play), varied.items()
    values = list(given)
    results = (what_if(result, **{name: value}) for value in with_progress(values, "judgings"))
    return pd.DataFrame(
        [
            {"accuracy": each.accuracy, "max_combo": each.max_combo, **each.counts}
            for each in results
        ],
        index=pd.Index([getattr(value, "name", value) for value in values], name=name),
    )
