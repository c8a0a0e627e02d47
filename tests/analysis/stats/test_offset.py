import numpy as np
import pytest

from rhythmlab.analysis.stats.frame_grid import frame_grid_hz
from rhythmlab.analysis.stats.offset import estimate_offset
from rhythmlab.errors import RhythmLabError
from tests.analysis.simulated import errors

METRONOME = 1 + np.arange(36) * 0.55
STREAM = 1 + np.arange(200) * 0.125


def tapped(onsets, late_ms, sd=20, seed=0):
    return onsets + errors(np.random.default_rng(seed), len(onsets), 0.3, late_ms, sd) / 1000


@pytest.mark.parametrize("late_ms", [-60, 0, 120, 300])
def test_a_short_calibration_survives_strays_skips_and_wireless_sound(late_ms):
    held = 0
    for seed in range(100):
        strays = np.random.default_rng(seed).uniform(0, 20, 5)
        found = estimate_offset(METRONOME, [*tapped(METRONOME, late_ms, 30, seed)[3:], *strays])
        assert found.sure
        assert found.offset_ms.value == pytest.approx(late_ms, abs=30)
        held += late_ms in found.offset_ms
    assert held >= 90


def test_stamps_heaped_on_a_frame_grid_do_not_hide_the_frames_beside_them():
    onsets = np.arange(200) * 0.5
    taps = np.ceil(tapped(onsets, 8, sd=12) * 30) / 30
    found = estimate_offset(onsets, taps).offset_ms
    assert found.value == pytest.approx(1000 * np.mean(taps - onsets), abs=1)
    assert found.high - found.low > 2


def test_late_on_a_stream_is_not_read_as_early_and_the_doubt_is_told():
    found = estimate_offset(STREAM, tapped(STREAM, 70, 12), near_ms=0)
    assert found.offset_ms.value == pytest.approx(70, abs=3)
    assert found.rivals_ms == pytest.approx([-55], abs=3)
    assert "ambiguous" in found.doubt


def test_rests_or_lanes_settle_the_doubt():
    phrases = STREAM[np.arange(200) % 10 < 7]
    lanes = np.random.default_rng(0).integers(4, size=200)
    for found in (
        estimate_offset(phrases, tapped(phrases, 70), near_ms=0),
        estimate_offset(STREAM, tapped(STREAM, 70), onset_lanes=lanes, tap_lanes=lanes, near_ms=0),
    ):
        assert found.sure
        assert 70 in found.offset_ms


def test_a_player_who_is_on_time_is_not_suspected_of_being_a_note_out():
    assert estimate_offset(STREAM, tapped(STREAM, -10), near_ms=0).sure


@pytest.mark.parametrize("count", [20, 60, 600])
def test_random_presses_give_no_offset(count):
    rng = np.random.default_rng(0)
    found = [estimate_offset(METRONOME, rng.uniform(0, 21, count)) for _ in range(100)]
    assert all(each.offset_ms is None and each.doubt for each in found)


def test_another_tempo_gives_no_offset():
    assert not estimate_offset(METRONOME, np.arange(45) * 0.47).sure


def test_a_tap_that_is_no_number_is_refused():
    with pytest.raises(RhythmLabError, match="not a number"):
        estimate_offset(METRONOME, [1.0, np.nan])


@pytest.mark.parametrize(("true_hz", "told"), [(30, 30), (59.94, 60), (60, 60), (144, 144)])
@pytest.mark.parametrize("onsets", [METRONOME, STREAM, np.arange(100.0)])
def test_presses_on_a_frame_grid_are_flagged(onsets, true_hz, told):
    presses = np.ceil(tapped(onsets, 0) * true_hz) / true_hz
    assert frame_grid_hz(presses.round(3), 20) == pytest.approx(told, rel=0.01)


@pytest.mark.parametrize("sd", [0, 1, 2, 4, 8, 25])
def test_notes_on_a_grid_do_not_make_the_presses_so(sd):
    for seed in range(10):
        presses = tapped(np.arange(200) * 0.5, 0, sd, seed)
        assert frame_grid_hz(presses.round(3), sd) is None
