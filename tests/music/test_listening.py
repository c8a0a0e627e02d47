import numpy as np
import pytest

from rhythmlab.audio import Sound, backing_track, drums
from rhythmlab.audio.synth import add
from rhythmlab.errors import RhythmLabError
from rhythmlab.music import estimate_tempo, find_onsets


@pytest.mark.parametrize("rate", [22_050, 44_100, 48_000, 96_000])
@pytest.mark.parametrize("gain", [0.8, 0.01])
def test_drums_are_placed_and_sorted_by_band_at_any_rate_and_volume(rate, gain):
    track = np.zeros(2 * rate)
    for time, drum in [(0, drums.kick), (0.7, drums.block), (1.3, drums.hat)]:
        add(track, gain * drum(rate), time, rate)
    onsets = find_onsets(Sound.from_samples("kit", np.c_[track, track], rate))
    assert onsets.times == pytest.approx([0, 0.7, 1.3], abs=0.002)
    assert onsets.bands.tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("bpm", "first_beat", "metre"), [(83.37, 1.9, 4), (127.5, 0.0, 3), (174, 0.61, 4)]
)
def test_the_tempo_of_a_backing_track_is_found(bpm, first_beat, metre):
    eighths = first_beat + np.arange(96) * 30 / bpm
    notes = eighths[np.random.default_rng(0).random(96) < 0.5]
    found = estimate_tempo(backing_track(eighths[::2], metre, notes, np.arange(len(notes))))
    assert found[0] == pytest.approx(bpm, abs=0.02)
    assert found[1] == pytest.approx(first_beat, abs=0.002)


@pytest.mark.parametrize("length", [1, 8000])
def test_silence_has_no_onsets_and_no_tempo(length):
    silence = Sound.from_samples("hush.wav", np.zeros(length), 8000)
    assert len(find_onsets(silence).times) == 0
    with pytest.raises(RhythmLabError, match=r"hush\.wav: .* Give its BPM"):
        estimate_tempo(silence)
