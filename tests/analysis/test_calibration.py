from dataclasses import replace

import numpy as np
import pytest

import rhythmlab as rl
from tests.analysis.plays import played, pressed, song


@pytest.mark.parametrize("rate", [0.75, 1.5])
@pytest.mark.parametrize("bias_ms", [-180, -20, 45, 300])
def test_the_advice_finds_the_bias_and_twice_changes_nothing(bias_ms, rate):
    result = played(bias_ms=bias_ms, lag1=0.3, stray_rate=0.05, details={"rate": rate})
    advice = rl.suggest_offset(result)
    assert advice.suggested_ms == pytest.approx(bias_ms, abs=4)
    mended = rl.what_if(result, offset_ms=advice.suggested_ms)
    assert advice.accuracy == mended.accuracy > result.accuracy
    for again in (mended, replace(result.replay, offset_ms=advice.suggested_ms)):
        second = rl.suggest_offset(again)
        assert (second.change_needed, second.suggested_ms) == (False, advice.suggested_ms)
        assert second.sentence.startswith("No change needed")


def test_a_centred_player_is_seldom_told_to_change():
    chart = song(200)
    told = [rl.suggest_offset(played(chart, seed=s, lag1=0.5)).change_needed for s in range(200)]
    assert np.mean(told) < 0.08


def test_hits_read_late_as_early_but_the_advice_does_not():
    result = played(rl.Chart.from_notes(1 + np.arange(200) * 0.125), "runner", bias_ms=70, sd_ms=3)
    assert result.summary()["mean_ms"] == pytest.approx(-55, abs=3)
    advice = rl.suggest_offset(result)
    assert advice.best_ms.value == pytest.approx(70, abs=1)
    assert (advice.ambiguous, advice.suggested_ms, advice.change_needed) == (True, None, False)
    assert "70 ms late and 55 ms early" in advice.sentence
    assert rl.analyse(result).advice[2].startswith("Settle the offset first")


@pytest.mark.parametrize(("bias_ms", "misleads"), [(20, False), (70, True)])
def test_the_report_gives_no_bias_from_hits_on_the_wrong_notes(tmp_path, bias_ms, misleads):
    chart = rl.Chart.from_notes(1 + np.flatnonzero(np.arange(100) % 10 < 8) * 0.125)
    result = played(chart, "runner", bias_ms=bias_ms, sd_ms=3)
    page = rl.save_report(result, tmp_path / "report.html").read_text()
    assert ("wrong note" in page, "Your bias, which" in page) == (misleads, not misleads)


def test_releases_count_only_when_asked_for():
    chart = song(holds=1.0)
    result = pressed(chart, zip(chart.time + 0.02, chart.lane, chart.end + 0.03, strict=True))
    assert rl.suggest_offset(result).suggested_ms == 20
    assert rl.suggest_offset(result, releases=True).suggested_ms == 25


def test_only_a_practised_section_counts():
    chart = song()
    late = np.where(chart.time < 30, 0.04, -0.04)
    result = pressed(chart, zip(chart.time + late, chart.lane, strict=True), section=(0, 30))
    assert rl.suggest_offset(result).suggested_ms == 40


def test_the_tails_that_a_window_cuts_are_put_back():
    result = played(song(3000), rl.Rules("narrow", [rl.Grade("hit", 60, 60)]), bias_ms=20, sd_ms=40)
    fit = rl.analyse(result).bias_and_spread
    assert result.summary()["sd_ms"] < 31
    assert (20 in fit.bias_ms, 40 in fit.spread_ms) == (True, True)
    assert "tails put back" in result._repr_html_()
