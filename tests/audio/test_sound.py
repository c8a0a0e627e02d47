import io
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from rhythmlab.audio import EFFECTS, Sound, effect
from rhythmlab.errors import RhythmLabError

NOISE = np.random.default_rng(0).uniform(-0.4, 0.4, (88_200, 2))


def saved(format):
    file = io.BytesIO()
    soundfile.write(file, NOISE, 44_100, format=format)
    return file.getvalue()


@pytest.mark.parametrize("format", ["OGG", "MP3", "WAV", "FLAC"])
def test_each_format_decodes_whole_and_unshifted(format):
    sound = Sound.from_bytes("song", saved(format))
    wave, rate = sound.samples()
    assert (sound.duration, wave.shape, rate) == (2, NOISE.shape, 44_100)
    assert np.corrcoef(wave[-9000:, 0], NOISE[-9000:, 0])[0, 1] > 0.5


@pytest.mark.parametrize("data", [b"", b"<html>Not found</html>", b"OggS" + bytes(99)])
def test_what_is_not_audio_is_refused_by_name(data):
    with pytest.raises(RhythmLabError, match=r"song\.ogg: .* ogg, mp3 or wav"):
        Sound.from_bytes("song.ogg", data)


@pytest.mark.parametrize("format", ["OGG", "WAV"])
def test_a_file_cut_short_gives_what_is_left(format):
    data = saved(format)
    sound = Sound.from_bytes("song", data[: len(data) * 2 // 3])
    wave, rate = sound.samples()
    assert 0.5 < sound.duration < 1.5
    assert len(wave) / rate == pytest.approx(sound.duration)


def test_load_reads_a_file_and_names_a_missing_one(tmp_path):
    (tmp_path / "beep.wav").write_bytes(saved("WAV"))
    sound = Sound.load(tmp_path / "beep.wav")
    assert (sound.name, sound.duration) == ("beep.wav", 2)
    with pytest.raises(RhythmLabError, match=r"boop\.wav: there is no such file"):
        Sound.load(tmp_path / "boop.wav")


def test_as_wav_keeps_the_samples():
    sound = Sound.from_samples("noise", NOISE, 44_100)
    wav = sound.as_wav()
    assert (sound.data[:4], wav.data[:4]) == (b"OggS", b"RIFF")
    assert np.abs(wav.samples()[0] - sound.samples()[0]).max() < 1e-4


@pytest.mark.parametrize("name", EFFECTS)
def test_an_effect_is_small_and_heard_within_a_millisecond(name):
    wave, rate = effect(name).samples()
    assert effect(name) is effect(name)
    assert len(effect(name).data) < 16_000
    assert 0.3 < np.abs(wave).max() < 0.8
    assert np.abs(wave[: rate // 1000]).max() > 0.4 * np.abs(wave).max()
    assert abs(wave[-1]) < 0.01


def test_an_unknown_effect_lists_the_known_ones():
    with pytest.raises(RhythmLabError, match="jump, slide"):
        effect("boing")


def test_making_sound_needs_no_scipy():
    code = "import sys, rhythmlab.audio as a; a.effect('go'); sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
