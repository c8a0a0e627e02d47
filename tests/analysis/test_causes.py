import numpy as np
import pytest

import rhythmlab as rl
from rhythmlab.analysis.breakdown import BY
from rhythmlab.analysis.comparable import game_of
from rhythmlab.analysis.passages import Passage
from rhythmlab.analysis.report.export import answers_of
from tests.analysis.plays import STRICT, played, pressed, song, thin_plays


@pytest.mark.parametrize(
    ("cause", "faults", "said"),
    [
        ("offset", {"bias_ms": 40, "sd_ms": 8}, "set your offset to +40"),
        ("drift", {"bias_ms": 60, "drift_ms_per_min": -40, "sd_ms": 8}, "You rush"),
        ("lane", {"lane_bias_ms": {2: 50}, "sd_ms": 8}, "ms later on notes in lane 3"),
        ("noise", {"sd_ms": 30}, "playing evenly"),
        ("misses", {"miss_rate": 0.2, "sd_ms": 8}, "Missing 80 notes"),
    ],
)
def test_a_planted_fault_takes_the_blame(cause, faults, said):
    analysis = rl.analyse(played(**faults))
    lost = analysis.losses.lost
    assert lost.sum() == pytest.approx(1 - analysis.result.accuracy)
    assert lost[cause] > 0.85 * lost.sum()
    assert said in " ".join(analysis.advice)


def test_late_chords_are_a_pattern():
    beats = np.repeat(np.arange(300.0), np.tile([1, 1, 1, 1, 2], 60))
    chart = rl.Chart.from_beats(beats, np.arange(360) % 5, bpm=150)
    in_chord = np.bincount(beats.astype(int))[beats.astype(int)] > 1
    error = np.random.default_rng(0).normal(0, 0.005, 360) + 0.055 * in_chord
    analysis = rl.analyse(
        pressed(chart, zip(chart.time + error, chart.lane, strict=True), rules=STRICT)
    )
    assert analysis.losses.lost.idxmax() == "pattern"
    assert analysis.by("pattern").query("stands_out").index.tolist() == ["chord"]


def test_early_releases_are_their_own_cause():
    chart = song(holds=1.0)
    analysis = rl.analyse(
        pressed(chart, zip(chart.time, chart.lane, chart.end - 0.15, strict=True))
    )
    assert analysis.losses.lost["releases"] == pytest.approx(0.5)
    assert analysis.releases.bias_ms.value == pytest.approx(-150)
    assert analysis.by("part").accuracy.to_dict() == {"press": 1, "release": 0}


def test_mines_are_their_own_cause_and_not_missed_notes():
    chart = rl.Chart.from_notes(np.arange(1.0, 41), mines=((5.3, 0), (9.3, 0)))
    presses = [(time, 0, time + 0.4) for time in chart.time]
    analysis = rl.analyse(pressed(chart, presses, rules="stepmania"))
    lost = analysis.losses.lost
    assert (lost["mines"], lost["misses"]) == pytest.approx((2 * 2 / (3 * 40), 0))
    assert analysis.advice[0].startswith("Mines cost 3.3%")
    assert "watch for the mines" in analysis.advice[2]


def test_the_costliest_cause_is_named_even_if_it_is_under_half():
    chart = rl.Chart.from_notes(np.arange(1.0, 101), end=np.arange(1.5, 101))
    errors, early = np.zeros((2, 100))
    errors[[10, 60]], errors[[30, 80]], early[[5, 25, 45, 65, 85, 95]] = 0.15, -0.15, 0.2
    presses = np.column_stack([chart.time + errors, chart.lane, chart.end - early])[:-2]
    assert rl.analyse(pressed(chart, presses)).advice[0].startswith("The ends of holds")


def test_a_play_that_tells_nothing_is_told_what_would():
    mashing = rl.analyse(thin_plays()["mashing"]).advice
    assert "with 300 presses" in mashing[0]
    assert mashing[2].startswith("Press once for each note")
    short = played(rl.Chart.from_notes(np.arange(1, 7.5, 0.5)), "runner", seed=3, sd_ms=70)
    assert rl.analyse(short).advice[2] == "Play a longer chart."


def test_tiring_is_named():
    chart = song()
    error = np.random.default_rng(0).normal(0, np.linspace(0.005, 0.04, 400))
    analysis = rl.analyse(pressed(chart, zip(chart.time + error, chart.lane, strict=True)))
    assert 35 in analysis.drift.spread_change_ms
    assert "spread grows" in " ".join(analysis.advice)


def test_one_late_lane_makes_no_other_look_early():
    table = rl.analyse(played(lane_bias_ms={1: 30})).by("lane")
    assert table.stands_out.tolist() == [False, True, False, False]
    assert table.difference_ms["lane 2"] == pytest.approx(30, abs=5)


def test_a_lane_that_is_often_missed_is_named():
    chart = song()
    keep = (chart.lane != 3) | (np.random.default_rng(0).random(400) < 0.5)
    analysis = rl.analyse(pressed(chart, zip(chart.time[keep], chart.lane[keep], strict=True)))
    assert analysis.by("lane").loses_more.tolist() == [False, False, False, True]


def test_noise_is_seldom_named():
    chart = song(200)
    named = [bool(rl.analyse(played(chart, seed=s, lag1=0.5)).findings) for s in range(200)]
    assert np.mean(named) <= 0.08


def test_notes_fall_into_their_groups():
    beats, lanes = [0, 1, 1.5, 2, 2, 2 + 1 / 3, 12.25], [0, 3, 3, 0, 1, 2, 2]
    chart = rl.Chart.from_beats(beats, lanes, length=[0.5, 0, 0, 0, 0, 0, 0], bpm=120)
    analysis = rl.analyse(played(chart, sd_ms=0))
    notes = {by: analysis.by(by).notes.to_dict() for by in BY}
    assert notes["hand"] == {"left hand": 3, "right hand": 4}
    assert notes["kind"] == {"hold": 1, "tap": 6}
    assert notes["subdivision"] == {"on the beat": 4, "1/2 beat": 1, "1/3 beat": 1, "1/4 beat": 1}
    assert notes["pattern"] == {name: n for name, n in rl.patterns(chart).sum().items() if n}
    assert notes["density"] == {"under 2 notes/s": 2, "2 to 4 notes/s": 5}
    assert notes["gap"]["170 to 280 ms gap"] == 3


def test_a_miss_with_the_key_still_down_is_counted():
    result = pressed(rl.Chart.from_notes([1.0, 2.0, 3.0]), [(1.0, 0, 2.5)])
    row = rl.analyse(result).by("lane").loc["jump"]
    assert (row.misses, row.misses_with_key_down) == (2, 1)


def test_the_worst_bar_is_a_section_that_holds_its_notes():
    chart = rl.Chart.from_beats(np.arange(64), bpm=133)
    result = pressed(chart, [(time, 0) for time in np.delete(chart.time, [20, 21, 23, 40])])
    bars = rl.analyse(result).worst_bars()
    assert (bars.bar.tolist(), bars.misses.tolist()) == ([6, 11], [3, 1])
    assert chart.section(bars.start_s[0], bars.end_s[0]).time.tolist() == chart.time[20:24].tolist()


@pytest.mark.parametrize("rules", rl.RULE_NAMES)
def test_every_rule_set_can_be_analysed(rules):
    result = played(song(holds=0.2), rules, bias_ms=25, sd_ms=25, miss_rate=0.03, stray_rate=0.03)
    analysis = rl.analyse(result)
    assert analysis.offset.suggested_ms == pytest.approx(25, abs=4)
    assert analysis.losses.lost.sum() == pytest.approx(1 - result.accuracy)
    assert analysis.losses.lost["misses"] > 0
    assert answers_of(analysis)["by"]["lane"][0]["notes"] > 0


def test_an_unknown_grouping_lists_the_known_ones():
    with pytest.raises(rl.RhythmLabError, match="lane, hand"):
        rl.analyse(played()).by("finger")


def test_what_if_is_the_judge_under_other_conditions():
    result = played(bias_ms=10)
    changed = rl.what_if(result, offset_ms=5, window_scale=0.5, rules="runner")
    assert changed.counts == rl.judge(result.replay, rl.rules_named("runner").scaled(0.5), 5).counts
    polled = rl.what_if(result, frame_rate=30)
    assert polled.counts == played(bias_ms=10, frame_rate=30).counts
    assert rl.sweep(result, window_scale=[0.5, 1, 2]).accuracy.is_monotonic_increasing
    assert rl.sweep(result, rules=["runner", STRICT]).index.tolist() == ["runner", "strict"]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda play: rl.what_if(play, frame_rate=0),
        lambda play: rl.what_if(play, window_scale=-1),
        lambda play: rl.sweep(play),
        lambda play: rl.sweep(play, speed=[1]),
        lambda play: rl.sweep(play, offset_ms=5),
        lambda play: rl.analyse(None),
    ],
)
def test_mistakes_are_explained(mistake):
    with pytest.raises(rl.RhythmLabError):
        mistake(played(song(5)))


def test_real_replays_add_up_and_take_their_advice(corpus):
    for name in ("dear-you", "raijin-no-hidariude", "h-ive-flow", "donut-hole"):
        path = min((corpus / "replays").glob(f"{name}*.osr"))
        analysis = rl.analyse(rl.load_replay(path))
        assert analysis.losses.lost.sum() == pytest.approx(1 - analysis.result.accuracy)
        assert analysis.offset.best_ms.value == pytest.approx(analysis.summary["median_ms"], abs=3)
        mended = rl.what_if(analysis.result, offset_ms=analysis.offset.suggested_ms)
        assert not rl.suggest_offset(mended).change_needed


def test_one_key_and_one_moment_are_named_in_plain_words():
    assert game_of(rl.Chart.from_notes([1.0], [0], lanes=1, stage="lanes")) == "1 key"
    assert str(Passage(1, 1, (2.1, 2.2))) == "the notes at 0:02"
