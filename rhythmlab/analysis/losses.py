"""Lost accuracy by cause: mend one fault after another, and judge again each time."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rhythmlab.analysis.breakdown import SMALLEST_DIFFERENCE_MS
from rhythmlab.analysis.groups import GROUPINGS
from rhythmlab.analysis.rejudging import presses_behind, restamped
from rhythmlab.analysis.stats.contrast import beyond_noise, standing_out
from rhythmlab.analysis.stats.estimate import Floats
from rhythmlab.analysis.stats.trend import fit_drift
from rhythmlab.judging import Result, judge
from rhythmlab.judging.summary import timed_hits


def lost_accuracy(result: Result, centred: Result) -> dict[str, float]:
    """A row per cause, with what it `lost` and the `accuracy` once it is mended too.

    `centred` is the play under its best offset. The losses add up to 1 less the play's accuracy.
    A cause that is no more than noise is left alone and loses 0. One can come out a little below
    0, where a fault happened to help.
    """
    mends: dict[str, Callable[[Result], Result]] = {
        "offset": lambda _: centred,
        "drift": _mend_drift,
        "lane": lambda play: _mend_groups(play, "lane"),
        "pattern": lambda play: _mend_groups(play, "pattern"),
        "noise": _mend_noise,
    }
    if not np.isnan(result.replay.chart.end).all():
        mends["releases"] = _mend_releases
    if result.rules.mine_ms and len(result.replay.chart.mines):
        mends["mines"] = _defuse_mines
    accuracies = [result.accuracy]
    for mend in mends.values():
        result = mend(result) if result.accuracy < 1 else result
        accuracies.append(result.accuracy)
    accuracies.append(1.0)  # What is left is the notes that no press took, or a stray one did.
    return dict(zip([*mends, "misses"], np.diff(accuracies).tolist(), strict=True))


def _mend_drift(result: Result) -> Result:
    hits = timed_hits(result)
    drift = fit_drift(hits.time, hits.error_ms)
    if drift is None or not beyond_noise(drift.change_ms):
        return result
    along = (result.replay.time - hits.time.mean()) / drift.seconds
    return _earlier(result, drift.change_ms.value * along)


def _mend_groups(result: Result, by: str) -> Result:
    hits = timed_hits(result)
    group = GROUPINGS[by](result.replay.chart).of_note[hits.note]
    odd = list(standing_out(hits.error_ms, group, SMALLEST_DIFFERENCE_MS))
    if not odd:
        return result
    # The usual notes move too, because the offset was a compromise between them and the odd ones.
    side = np.where(np.isin(group, odd), group + 1, 0)
    mean = np.bincount(side, hits.error_ms) / np.maximum(np.bincount(side), 1)
    by_ms = np.zeros(len(result.replay.time))
    by_ms[presses_behind(result, hits)] = (mean - hits.error_ms.mean())[side]
    return _earlier(result, by_ms)


def _mend_noise(result: Result) -> Result:
    hits = timed_hits(result)
    presses = presses_behind(result, hits)
    by_ms, holds = np.zeros((2, len(result.replay.time)))
    by_ms[presses] = hits.error_ms
    holds[presses] = ~np.isnan(result.replay.chart.end[hits.note])
    return _earlier(result, by_ms, np.where(holds, 0, by_ms))


def _mend_releases(result: Result) -> Result:
    replay, hits = result.replay, timed_hits(result)
    ends = replay.chart.end[hits.note] + result.offset_ms * replay.rate / 1000
    presses = presses_behind(result, hits)[~np.isnan(ends)]
    release = replay.release.copy()
    release[presses] = ends[~np.isnan(ends)]
    return _judge_stamps(result, replay.time, release)


def _defuse_mines(result: Result) -> Result:
    return judge(result.replay, replace(result.rules, mine_ms=0), result.offset_ms)


def _earlier(result: Result, by_ms: Floats, releases_by_ms: Floats | None = None) -> Result:
    """Judge with each press brought forward, and its release with it unless told otherwise."""
    replay, seconds = result.replay, result.replay.rate / 1000
    releases_by_ms = by_ms if releases_by_ms is None else releases_by_ms
    return _judge_stamps(
        result, replay.time - by_ms * seconds, replay.release - releases_by_ms * seconds
    )


def _judge_stamps(result: Result, time: Floats, release: Floats) -> Result:
    # A key that came up before its next press still must, or it would drop the hold that follows.
    replay = result.replay
    order = np.argsort(replay.lane, kind="stable")
    this, following = order[:-1], order[1:]
    was_up = replay.release[this] <= replay.time[following]
    clash = was_up & (replay.lane[this] == replay.lane[following])
    release[this[clash]] = np.minimum(release[this[clash]], time[following[clash]] - 1e-6)
    return judge(restamped(replay, time, release), result.rules, result.offset_ms)
