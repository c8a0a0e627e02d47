from dataclasses import replace

import numpy as np
import pytest

import rhythmlab as rl
from rhythmlab.chart.model import Tone
from rhythmlab.game import Avatar, Stage, stage_for

CHART = rl.Chart.from_notes([1.0, 2.0, 3.0], [0, 1, 2], title="Three")
SEVEN = rl.Chart.from_notes(np.arange(1, 8), range(7), lanes=7, meta={"format": "osu"})
REPLAY = rl.simulate(CHART, rate=0.5)


@pytest.mark.parametrize(
    ("lanes", "stage", "expected"),
    [
        (7, None, ("lanes", 7)),
        (7, "runner", ("runner", 3)),
        (7, "Drum", ("drum", 2)),
        (16, None, ("lanes", 10)),
        (3, "lanes", ("lanes", 3)),
    ],
)
def test_the_songs_chart_is_the_one_that_fits_its_stage(lanes, stage, expected):
    song = rl.Song(rl.Chart.from_notes(np.arange(lanes), range(lanes)), stage=stage)
    assert (song.chart.stage, song.chart.lanes) == expected
    assert len(song.chart) == lanes
    assert replace(song, rate=0.5).chart is song.chart


def test_a_folded_chart_gets_the_runners_rules():
    assert stage_for(rl.Song(SEVEN)).rules.name.startswith("osu!mania")
    assert stage_for(rl.Song(SEVEN, stage="runner")).rules.name == "runner"


def test_a_drum_chart_with_an_empty_third_lane_keeps_its_big_notes():
    chart = rl.Song(rl.Chart.from_notes([1, 2], [0, 1], kind="big", stage="drum")).chart
    assert (chart.lanes, chart.kind) == (2, ("big", "big"))


def test_a_drum_gets_no_chords_and_no_holds():
    chart = rl.Chart.from_notes([1, 1, 2], [0, 3, 3], end=[None, None, 3])
    drum = rl.Song(chart, stage="drum").chart
    assert (drum.time.tolist(), drum.lane.tolist()) == ([1, 2], [0, 1])
    assert np.isnan(drum.end).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stage": "piano"}, "no stage 'piano'.*runner, lanes, drum"),
        ({"stage": Avatar}, "no stage"),
        ({"stage": Stage}, "needs these methods: draw"),
        ({"rate": 0}, "A rate is from"),
        ({"rate": "slow"}, "A rate is a number"),
        ({"rules": "golf"}, "no rules named"),
        ({"section": (3, 1)}, r"\(start, end\)"),
        ({"section": 3}, r"\(start, end\)"),
        ({"section": "12"}, r"\(start, end\)"),
        ({"section": (10, 20)}, "no note from 10 to 20 s.*from 1.0 to 3.0 s"),
        ({"loop": True}, "needs a section"),
        ({"watch": "play.json"}, "load_replay"),
        ({"ghost": rl.simulate(SEVEN.section(4, 9))}, "has other notes"),
        ({"rate": 75}, "write rate=0.75"),
        ({"mode": Stage}, "is not a mode"),
        ({"mode": rl.InGame(CHART)}, "mode=InGame, with no"),
        ({"watch": REPLAY, "autoplay": True}, "Leave out autoplay"),
        ({"watch": REPLAY, "rate": 2}, "Leave out rate"),
        ({"watch": REPLAY, "rules": "itg"}, "Leave out rules"),
        ({"watch": REPLAY, "section": (0, 2)}, "Leave out section"),
        ({"watch": REPLAY, "stage": "drum"}, "cannot be folded"),
        ({"watch": rl.simulate(rl.Chart.from_notes([1.5]))}, "has other notes"),
    ],
)
def test_wrong_options_are_explained(options, message):
    with pytest.raises(rl.RhythmLabError, match=message):
        rl.Song(CHART, **options)


def test_a_replay_of_a_folded_chart_takes_its_music_from_the_whole_one():
    blip = rl.effect("go")
    whole = replace(SEVEN, music=rl.AudioFile("blip.wav", lambda: blip.data))
    song = rl.Song(whole, watch=rl.simulate(SEVEN.folded(), rate=0.5))
    assert (song.chart.lanes, song.rate, song.music.data) == (3, 0.5, blip.data)


def loud_moments(sound):
    wave, rate = sound.samples()
    loud = np.flatnonzero(np.abs(wave).reshape(len(wave), -1).max(axis=1) > 0.1) / rate
    return loud[np.diff(loud, prepend=-1) > 0.3].tolist()


def test_a_bms_songs_key_sounds_are_its_music(tmp_path):
    (tmp_path / "knock.wav").write_bytes(rl.effect("click").as_wav().data)
    text = "#BPM 120\n#WAV01 knock.wav\n#00001:0001\n#00111:01\n"
    (tmp_path / "song.bms").write_text(text)
    music = rl.Song(rl.load_chart(tmp_path / "song.bms")).music
    assert loud_moments(music) == pytest.approx([1, 2], abs=0.01)


def test_a_midi_piece_is_heard_whole_when_it_is_folded():
    tones = (Tone(0.5, 0.6, 60, 127, False), Tone(2.0, 2.1, 72, 127, False))
    chart = rl.Chart.from_notes([2.0], lanes=4, tones=tones)
    assert loud_moments(rl.Song(chart, stage="runner").music) == pytest.approx([0.5, 2], abs=0.03)
