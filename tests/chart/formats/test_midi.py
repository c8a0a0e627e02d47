import mido
import pytest

from rhythmlab.chart import Tone
from rhythmlab.errors import RhythmLabError
from tests.chart.samples import SAMPLES, faults, load, midi, notes, off, on


def test_a_tempo_in_any_track_counts_for_all(tmp_path):
    slow = mido.MetaMessage("set_tempo", tempo=1_000_000, time=480)
    data = midi([on(60), off(60, 960)], [slow, on(36, channel=9), off(36, 480, channel=9)])
    chart = load(tmp_path, "a.mid", data)
    assert chart.tones == (Tone(0, 1.5, 60, 90, False), Tone(0.5, 1.5, 36, 90, True))
    assert chart.folded(1).tones == chart.tones


def test_a_rising_scale_goes_from_left_to_right(tmp_path):
    track = [message for pitch in (60, 62, 64, 65) for message in (on(pitch), off(pitch, 480))]
    assert load(tmp_path, "a.mid", midi(track)).lane.tolist() == [0, 1, 2, 3]


def test_there_is_a_lane_for_each_note_of_the_widest_chord(tmp_path):
    chart = load(tmp_path, "a.mid", midi([*map(on, range(60, 66)), off(60, 480)]))
    assert notes(chart) == [(0, lane, 0.5) for lane in range(6)]


def test_ticks_may_count_frames(tmp_path):
    data = midi([on(60, 1000), off(60, 500)], ticks_per_beat=-25 * 256 + 40)
    assert load(tmp_path, "a.mid", data).tones[0][:2] == (1, 1.5)


def test_faults_are_named(tmp_path):
    with pytest.raises(RhythmLabError, match=r"a\.mid: is cut short"):
        load(tmp_path, "a.mid", SAMPLES["a.mid"][:-6])


def raw(events, before=b""):
    track = bytes.fromhex(events + "903c40 30803c00 00ff2f00")
    return b"MThd\0\0\0\6\0\1\0\1\0\x60" + before + b"MTrk" + len(track).to_bytes(4) + track


@pytest.mark.parametrize(
    ("data", "time", "fault"),
    [
        (raw("00ff59020800 00"), 0, "key signature"),
        (raw("00", before=b"XYZW\0\0\0\2ab"), 0, "'XYZW'"),
        (raw("00ff5103000000 60"), 0.5, "impossible tempo"),
        (raw("60ff080141 00"), 0.5, ""),
        (raw("30f0037e7ff7 00c005 3006 00"), 0.5, ""),
        (b"RIFF\0\0\0\0RMIDdata\0\0\0\0" + raw("8140") + b"\0\0", 1, ""),
    ],
    ids=range(6),
)
def test_what_a_player_skips_is_skipped_and_keeps_its_time(tmp_path, data, time, fault):
    assert load(tmp_path, "a.mid", data).time.tolist() == [time]
    assert fault in faults(tmp_path / "a.mid")
