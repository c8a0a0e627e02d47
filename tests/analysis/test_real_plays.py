"""Real osu! plays: the game's own counts, and every answer. One file, so they are judged once."""

import json

import numpy as np
import pytest
from scipy import stats
from scipy.stats import spearmanr

import rhythmlab as rl
from rhythmlab.analysis.difficulty import difficulty
from rhythmlab.analysis.difficulty.weights import WEIGHTS
from rhythmlab.estimate import mean_interval
from tests.analysis.coach import halves
from tests.analysis.coach.test_recomputed import check
from tools.difficulty.fitting import fit, sample_of
from tools.difficulty.plays import library_results, osr_results, real_plays

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", autouse=True)
def forget_the_plays_afterwards():
    yield
    library_results.cache_clear()
    osr_results.cache_clear()


def test_real_plays_get_the_counts_that_osu_gave_them(corpus):
    entries, exact = json.loads((corpus / "replays/expected.json").read_text()), 0
    for entry, result in zip(entries, osr_results(corpus), strict=True):
        replay, ours, theirs = result.replay, result.counts, entry["counts"]
        assert replay.recorded_counts == theirs and replay.is_full
        apart = sum(abs(ours[name] - theirs[name]) for name in theirs) / 2 / sum(theirs.values())
        assert round(apart, 6) <= 1.2 * entry["reference_disagreement"], entry["replay"]
        assert "V2" not in replay.rules.name or ours["miss"] == theirs["miss"]
        exact += ours == theirs
    assert exact >= 49


def test_plays_that_the_rules_were_not_fitted_to_get_nearly_those_counts(corpus):
    for result in library_results(corpus):
        replay, ours, theirs = result.replay, result.counts, result.replay.recorded_counts
        apart = sum(abs(ours[name] - theirs[name]) for name in theirs) / 2 / sum(theirs.values())
        assert apart <= (0.005 if np.isfinite(replay.chart.end).any() else 0), replay


def test_real_plays_wander_more_than_the_textbook_allows(corpus):
    results = [result for result in osr_results(corpus) if not result.replay.simulated]
    pairs = [np.array_split(result.errors_ms, 2) for result in results]
    ours = sum(0 in mean_interval(first) - mean_interval(second) for first, second in pairs)
    textbook = sum(stats.ttest_ind(*pair, equal_var=False).pvalue > 0.05 for pair in pairs)
    assert ours > max(0.7 * len(pairs), 1.5 * textbook)


def test_phase_correction_explains_about_half_of_the_real_plays(corpus):
    results = [result for result in osr_results(corpus) if not result.replay.simulated]
    models = [rl.analyse(result).timekeeping.phase_correction for result in results]
    assert 0.4 < np.mean([model.fits for model in models if model]) < 0.6


def test_difficulty_ranks_real_errors_on_songs_that_the_fit_has_not_seen(corpus):
    plays = real_plays(corpus)
    fitted = fit([sample_of(play) for play in plays if not play.is_set_aside])
    assert fitted.weights == pytest.approx(WEIGHTS, rel=0.05)
    within = []
    for play in (play for play in plays if play.is_set_aside):
        by_note = difficulty(play.result.replay.chart, play.result.replay.rate).by_note
        within.append(spearmanr(play.mean_by_stretch(by_note), play.error_by_stretch())[0])
    assert np.mean(within) >= 0.65


def test_a_real_weakness_that_one_half_shows_holds_in_the_other(corpus):
    of_song = {each.song: each.result for each in real_plays(corpus)}
    found = (halves.ratios_in_other_half(result, "alternate 10 s") for result in of_song.values())
    ratios = [ratio for each in found for rank, ratio in each if rank == 0]
    assert len(ratios) >= 50
    assert np.mean(np.array(ratios) > 1) >= 0.8


def test_all_real_plays_and_fast_is_harder_seldom_leads(corpus):
    results = [each.result for each in real_plays(corpus)]
    leads = []
    for result in results:
        coach = rl.coach(result)
        check(coach)
        group = coach.findings[0].group
        leads.append(bool(group and (group.kind == "speed" or group.pattern == "stream")))
    assert np.mean(leads) <= 0.25
    assert check(rl.coach(results[:6]))
