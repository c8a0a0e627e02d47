"""A bot has the faults that it is given, and no others."""

import numpy as np
import pytest

import rhythmlab as rl
from rhythmlab.chart import Chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging import RULE_NAMES, Bot, judge, simulate
from tests.judging.plays import tangle

LONG = Chart.from_notes(1 + np.arange(6000) * 0.3, lane=np.arange(6000) % 3)


@pytest.mark.parametrize("rules", RULE_NAMES)
@pytest.mark.parametrize("seed", range(4))
def test_autoplay_is_perfect(rules, seed):
    chart = tangle(seed, count=150, gaps=(0.04, 0.1, 0.3))
    result = judge(simulate(chart, Bot(sd_ms=0), rules=rules))
    assert {name for name, n in result.counts.items() if n} <= {result.rules.verdicts[0], "kept"}
    assert result.accuracy == pytest.approx(1)


def test_bias_spread_and_correlation_come_back():
    errors = judge(simulate(LONG, Bot(bias_ms=-20, sd_ms=25, lag1=0.4), rate=1.5)).errors_ms
    assert (errors.mean(), errors.std()) == pytest.approx((-20, 25), abs=1.5)
    assert np.corrcoef(errors[1:], errors[:-1])[0, 1] == pytest.approx(0.4, abs=0.04)


def test_drift_and_lane_bias():
    result = judge(simulate(LONG, Bot(sd_ms=0, drift_ms_per_min=2, lane_bias_ms={1: -30})))
    expected = 2 * (LONG.time - 1) / 60 - 30 * (LONG.lane == 1)
    assert result.errors_ms == pytest.approx(expected, abs=0.001)


def test_misses_strays_and_frames():
    assert judge(simulate(LONG, Bot(miss_rate=0.1))).counts["miss"] == pytest.approx(600, abs=70)
    assert len(simulate(LONG, Bot(stray_rate=0.1)).time) == pytest.approx(6570, abs=80)
    frames = simulate(LONG, Bot(frame_rate=60)).time * 60
    assert frames == pytest.approx(frames.round())


@pytest.mark.parametrize("rules", ["runner", "stepmania", "osu!taiko"])
def test_a_key_is_up_before_it_goes_down_again(rules):
    replay = simulate(tangle(0, count=300), Bot(sd_ms=80, stray_rate=1, frame_rate=30), 0, rules)
    for _, presses in replay.presses.groupby("lane"):
        assert (presses.release.to_numpy()[:-1] <= presses.time.to_numpy()[1:]).all()


def test_a_seed_fixes_the_play_which_is_marked_simulated():
    first, again, other = (simulate(LONG, Bot(), seed) for seed in (1, 1, 2))
    assert first.simulated and first.strokes() == again.strokes() != other.strokes()


def test_an_empty_chart_can_be_played():
    result = judge(simulate(Chart.from_notes([]), Bot(lag1=0.5, stray_rate=1)))
    assert result.hits.empty and result.histogram()[1].sum() == 0
    assert result.accuracy == 0 and "%" not in repr(result)


def test_an_impossible_bot_is_refused():
    with pytest.raises(RhythmLabError, match="miss_rate must be a share from 0 to 1, not 5"):
        Bot(miss_rate=5)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: rl.Bot(sd_ms="20"), "sd_ms must be a number"),
        (lambda: rl.simulate(rl.Chart.from_notes([1]), seed=-1), "A seed is a whole number"),
        (lambda: rl.Chart.from_beats([1], bpm="100"), "is not a number"),
        (lambda: rl.simulate(LONG, rate=75), r"write rate=0\.75"),
        (lambda: rl.Chart.from_beats([1], end=2), "length="),
        (lambda: LONG.section("0:10", 20), "must end after it starts"),
        (lambda: LONG.take([10**6]), "rows are from 0"),
        (lambda: rl.load_charts("first-steps", "Hard"), "write load_chart"),
        (lambda: rl.load_replay("."), "is a folder"),
        (lambda: rl.rules_named("runner").scaled("2"), "scaled by a number"),
        (lambda: rl.Judge("first-steps"), "Open it with load_chart"),
    ],
)
def test_a_beginners_slip_gets_its_cure(call, words):
    with pytest.raises(rl.RhythmLabError, match=words):
        call()


def test_a_bots_fields_may_be_given_to_simulate():
    quick, full = simulate(LONG, sd_ms=5, rate=2), simulate(LONG, Bot(sd_ms=5), rate=2)
    assert quick.strokes() == full.strokes()
    with pytest.raises(RhythmLabError, match="needs a Bot"):
        simulate(LONG, 20)


@pytest.mark.parametrize("gap", [0.03, 0.1, 0.5])
def test_autoplay_hits_lifts(gap):
    kinds = ["", "lift", "lift", "", "", "lift"]
    chart = Chart.from_notes(1 + gap * np.arange(6), kind=kinds)
    assert judge(simulate(chart, sd_ms=0, rules="stepmania")).counts["W1"] == 6


@pytest.mark.slow
def test_autoplay_is_perfect_on_every_real_chart(corpus):
    for chart in rl.load_charts(corpus / "charts", on_error=lambda error: None):
        result = judge(simulate(chart, sd_ms=0))
        assert result.is_full_combo or not result.judgments, chart
        assert result.accuracy == pytest.approx(1 if result.judgments else 0), chart


@pytest.mark.parametrize(
    ("rules", "times", "kinds", "mines"),
    [
        ("stepmania", [0.225], ["lift"], ((0.15, 0),)),
        ("stepmania", [0.309, 0.399], ["", "lift"], ((0.318, 0),)),
        ("osu!taiko", [1.006, 1.029], ["big", ""], ()),
    ],
)
def test_autoplay_is_perfect_where_special_notes_are_close(rules, times, kinds, mines):
    chart = Chart.from_notes(times, kind=kinds, mines=mines)
    assert judge(simulate(chart, sd_ms=0, rules=rules)).accuracy == 1
