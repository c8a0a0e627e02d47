"""What holds for the live judge under every rule set."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rhythmlab.chart import Chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging import RULE_NAMES, Bot, Judge, Stroke, judge, load_replay, simulate
from tests.judging.plays import play, tangle

WILD = Bot(sd_ms=90, miss_rate=0.15, stray_rate=0.7)


@pytest.mark.parametrize("rules", RULE_NAMES)
@settings(max_examples=12)
@given(seed=st.integers(0, 10**6), tick=st.sampled_from([0.004, 0.05, 0.7]))
def test_live_verdicts_are_the_replays_however_often_time_advances(rules, seed, tick):
    chart = tangle(seed)
    replay = simulate(chart, WILD, seed, rules, offset_ms=12.5, rate=1.25)
    live, given_out, watermark = Judge(chart, rules, offset_ms=12.5, rate=1.25), [], 0.0
    for stroke in replay.strokes():
        while watermark + tick <= stroke.time:
            watermark += tick
            given_out += live.advance(watermark)
            assert live.totals.max_combo >= live.combo
        given_out += live.take(stroke)
    given_out += live.finish()

    result = judge(live.replay())
    assert result.replay.is_full and result.score == live.totals.score
    assert repr(given_out) == repr(live.judgments) == repr(list(result.judgments))
    assert (live.totals.max_combo, live.accuracy) == (
        result.max_combo,
        pytest.approx(result.accuracy),
    )


@pytest.mark.parametrize("rules", RULE_NAMES)
@settings(max_examples=12)
@given(seed=st.integers(0, 10**6))
def test_every_part_of_every_note_is_judged_once_even_if_inputs_come_late(rules, seed):
    chart = tangle(seed)
    live, random = Judge(chart, rules), np.random.default_rng(seed)
    for stroke in simulate(chart, WILD, seed, rules).strokes():
        live.advance(stroke.time + random.uniform(-0.3, 0.3))
        live.take(stroke)
    live.finish()
    of_hold = {"ungraded": [], "osu!": ["hold"], "worse of both": ["hold"]}
    of_hold = of_hold.get(live.rules.holds, ["head", "release"])
    due = [(n, p) for n, end in enumerate(chart.end) for p in (of_hold if end > 0 else ["tap"])]
    assert Counter(j[:2] for j in live.judgments if j.note >= 0) == Counter(due)


def test_the_judge_says_what_is_open_held_and_taken():
    live = Judge(Chart.from_notes([1.0, 3.0], end=[2.0, math.nan]), "osu!mania")
    assert live.press(1.0, 0) == []
    assert (live.taken_by, live.used, live.is_open(0), live.is_held(0)) == (
        {0: 0},
        [0],
        False,
        True,
    )
    live.release(1.2, 0)
    assert not live.is_held(0)
    live.press(1.3, 0)
    assert (live.used, live.is_held(0), live.is_open(1)) == ([0], True, True)


def test_a_miss_waits_for_the_watermark_less_the_offset():
    live = Judge(Chart.from_notes([1.0]), "runner", offset_ms=300)
    assert live.advance(-math.inf) == live.advance(1.499999) == []
    assert [judgment.verdict for judgment in live.advance(1.5)] == ["miss"]


def test_two_judges_of_one_chart_share_nothing():
    chart = Chart.from_notes([1.0])
    first, second = Judge(chart), Judge(chart)
    assert first.press(1.0, 0) == second.press(1.0, 0) != []


def test_a_key_without_a_lane_does_nothing_and_a_time_must_be_a_number():
    live = Judge(Chart.from_notes([1.0]))
    assert live.press(1.0, 9) == live.release(1.0, 9) == []
    with pytest.raises(RhythmLabError, match="finite number"):
        live.press(math.nan, 0)


def test_a_wall_of_notes_is_refused_rather_than_judged_slowly():
    with pytest.raises(RhythmLabError, match="over 1,000 notes within reach"):
        Judge(Chart.from_notes(np.linspace(1, 1.3, 5000)))


@pytest.mark.parametrize("rules", RULE_NAMES)
@pytest.mark.parametrize("seed", range(3))
def test_a_play_that_ends_early_is_judged_again_as_it_stood(rules, seed, tmp_path):
    chart = tangle(seed)
    live, stop = Judge(chart, rules, offset_ms=-40, rate=0.8), chart.duration / 2
    for stroke in simulate(chart, WILD, seed, rules).strokes():
        if stroke.time <= stop:
            live.take(stroke)
    live.advance(stop)
    result = judge(load_replay(live.replay().save(tmp_path / "play.json")))
    assert result.replay.ended_at == stop and not result.replay.is_full
    assert repr(list(result.judgments)) == repr(live.judgments)
    assert (result.score, result.max_combo) == (live.totals.score, live.totals.max_combo)


def test_a_key_that_never_comes_up_sets_off_the_same_mines_in_the_replay():
    live = Judge(Chart.from_notes([1.0], mines=((2.0, 0),)), "stepmania")
    live.press(1.0, 0)
    live.advance(5.0)
    assert judge(live.replay()).counts["mine"] == live.totals.counts["mine"] == 1


def test_a_press_on_a_chosen_note_takes_that_note_or_none(tmp_path):
    live = Judge(Chart.from_notes([1.0, 1.05, 1.1, 3.0], lane=[0, 0, 2, 0]))
    assert live.press(1.0, 0, note=-1) == live.press(1.0, 0, note=3) == []
    assert live.take(Stroke(1.0, 0, note=1, velocity=0.5, position=(3, 4)))[0].error_ms == -50
    assert live.press(1.01, 0, note=1) == []
    assert live.press(1.12, 0, note=2)[0].verdict == "success"
    live.finish()
    replay = load_replay(live.replay().save(tmp_path / "play.json"))
    assert [stroke for stroke in replay.strokes() if stroke.down] == live.strokes
    assert judge(replay).hits.verdict.tolist() == ["miss", "success", "success", "miss"]
    assert judge(replay).timed_hits().press.tolist() == [2, 4]


def test_a_chosen_hold_is_held_by_the_key_that_pressed_it():
    live = Judge(Chart.from_notes([1.0], lane=2, end=2.0))
    live.press(1.0, 0, note=0)
    assert live.under_way[0].key == 0
    assert [judgment.verdict for judgment in live.release(1.5, 0)] == ["failure"]


def test_a_lane_may_be_given_by_its_name():
    assert Judge(Chart.from_notes([1.0], lane="slide")).press(1, "slide")[0].verdict == "success"


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda live: live.press(1, "hop"), "hop"),
        (lambda live: live.press(1, 0.5), "whole number"),
        (lambda live: live.press("1", 0), "number of seconds"),
        (lambda live: live.press(1, 0, note=5), "no note 5"),
        (lambda live: live.advance(None), "number of seconds"),
        (lambda live: live.replay(name="Zoë"), "has no 'name'"),
    ],
)
def test_a_wrong_argument_says_what_to_write(call, words):
    with pytest.raises(RhythmLabError, match=words):
        call(Judge(Chart.from_notes([1.0])))


@pytest.mark.parametrize("rules", ["runner", "osu!mania", "stepmania"])
def test_a_holds_last_row_has_its_release_error(rules):
    hits = play([(1, 0, 2), 3], [(1.03, 0, 2.055), 3.03], rules, offset_ms=10, rate=2).hits
    assert hits.release_error_ms.dropna().tolist() == [17.5]
    assert "release_error_ms" not in play([1], [1], rules).hits
