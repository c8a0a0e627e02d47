"""Grading the plain hits all at once gives what the judge gives one stroke at a time."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rhythmlab.judging import RULE_NAMES, Judge, Rules, judge, simulate
from rhythmlab.judging.rules.holds import HOLDS
from rhythmlab.judging.rules.matching import MATCHING
from rhythmlab.judging.rules.windows import EDGES
from rhythmlab.judging.whole_replay import plain_hits
from tests.judging.plays import tangle

OWN_RULES = st.builds(
    Rules,
    name=st.just("mine"),
    grades=st.sampled_from(
        [
            [("a", 40, 70)],
            [("a", 20, 50), ("b", 130, 90, 0.5, False)],
            [("a", 90, 10), ("b", 30, 90), ("c", 150, 150)],
        ]
    ),
    matching=st.sampled_from(list(MATCHING)),
    holds=st.sampled_from(list(HOLDS)),
    edges=st.sampled_from(list(EDGES)),
    early_miss_ms=st.sampled_from([0, 170]),
    late_miss_ms=st.sampled_from([0, 150]),
    empty_ms=st.sampled_from([None, (300, 100)]),
    chords_count_once=st.booleans(),
)


def a_play(rules, seed, sd_ms, **details):
    chart = replace(tangle(seed, count=150), mines=())
    faults = {"sd_ms": sd_ms, "miss_rate": 0.03, "stray_rate": 0.05}
    return simulate(chart, seed=seed, rules=rules, **faults, **details)


@pytest.mark.slow
@settings(max_examples=200)
@given(
    rules=OWN_RULES | st.sampled_from(RULE_NAMES),
    seed=st.integers(0, 10**6),
    sd_ms=st.sampled_from([10, 40, 80]),
    frame_rate=st.sampled_from([None, 50, 1000]),
    rate=st.sampled_from([1, 0.75, 1.5]),
    offset_ms=st.sampled_from([0, 20]),
    lost_releases=st.sampled_from([0, 0, 1, 100]),
    section=st.sampled_from([None, None, (5, 20)]),
)
def test_the_judgments_and_their_order_are_the_same(
    rules, seed, sd_ms, frame_rate, lost_releases, **timing
):
    replay = a_play(rules, seed, sd_ms, frame_rate=frame_rate, **timing)
    release = replay.release.copy()
    release[np.random.default_rng(seed).integers(len(release), size=lost_releases)] = np.nan
    replay = replay.restamped(replay.time, release)
    live = Judge(replay.chart, rules, **timing)
    for stroke in replay.strokes():
        live.take(stroke)
    live.finish()
    result = judge(replay)
    assert repr(list(result.judgments)) == repr(live.judgments)
    assert (result.score, result.max_combo) == (live.totals.score, live.max_combo)
    assert np.flatnonzero(result.press_of_note >= 0).tolist() == sorted(live.used)


@pytest.mark.parametrize("rules", ["runner", "osu!mania", "osu!mania lazer", "quaver"])
def test_most_hits_of_a_good_play_are_plain(rules):
    replay = a_play(rules, seed=0, sd_ms=10)
    assert len(plain_hits(Judge(replay.chart, rules), replay).notes) > len(replay.chart) / 2
