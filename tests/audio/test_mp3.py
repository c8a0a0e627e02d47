import numpy as np
import pytest

from rhythmlab.audio import Sound
from rhythmlab.audio.mp3 import read_mp3
from tests.audio.mp3s import encoded, variants


@pytest.mark.parametrize("name", variants())
def test_the_click_is_on_its_sample_however_the_file_is_wrapped(name):
    data, late = variants()[name]
    sound = Sound.from_bytes(name, data)
    wave, rate = sound.samples()
    assert wave.reshape(len(wave), -1)[: 2 * rate, 0].argmax() == rate + 10 + late
    assert len(wave) / rate == pytest.approx(sound.duration)
    assert Sound.from_bytes(name, sound.data).data == sound.data


def test_decoding_in_blocks_adds_no_clicks():
    wave, rate = Sound.from_bytes("quiet", encoded()).samples()
    assert np.abs(wave[rate + 3000 :]).max() < 0.01


def test_other_bytes_are_not_taken_for_an_mp3():
    assert read_mp3(np.random.default_rng(0).bytes(1_000_000)) is None
    assert read_mp3(b"\xff\xfb" * 1_000_000) is None
