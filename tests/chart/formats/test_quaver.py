import pytest

from rhythmlab.errors import RhythmLabError
from tests.chart.samples import faults, load, notes

HEAD = "Mode: Keys4\nTimingPoints:\n- Bpm: 120\n- {StartTime: 4000, Bpm: 240}\n"


def test_zeros_are_left_out(tmp_path):
    text = (
        f"{HEAD}HasScratchKey: true\nTitle: 'No: 1\x7f'\nHitObjects:\n- Lane: 1\n  EndTime: 0\n"
        "- KeySounds: &none\n  - {Sample: 1, Lane: 9}\n"
        "  StartTime: 500\n  Lane: 5\n  EndTime: 900\n"
        "- KeySounds: *none\n  Lane: 2\n  Type: Mine\n"
    )
    chart = load(tmp_path, "a.qua", text)
    assert notes(chart) == [(0, 0), (0.5, 4, 0.9)]
    assert (chart.lanes, chart.scratch, chart.mines, chart.title) == (5, (4,), ((0, 1),), "No: 1")


@pytest.mark.parametrize(
    ("flag", "scroll"), [("false", ((1, 3), (4, 1))), ("true", ((1, 3), (4, 1.5)))]
)
def test_scroll_speed_with_and_without_the_tempo(tmp_path, flag, scroll):
    text = (
        f"{HEAD}BPMDoesNotAffectScrollVelocity: {flag}\nInitialScrollVelocity: 1\n"
        "SliderVelocities: [{StartTime: 1000, Multiplier: 3}]\n"
        "HitObjects: [{StartTime: 5000, Lane: 1}]"
    )
    assert load(tmp_path, "a.qua", text).scroll == scroll


def test_the_global_timing_group_changes_every_notes_speed(tmp_path):
    group = "  {}: !ScrollGroup\n    ScrollVelocities:\n    - {{StartTime: 2000, Multiplier: {}}}\n"
    text = f"{HEAD}Artist: ~\nHitObjects:\n- Lane: 1\nTimingGroups:\n"
    chart = load(tmp_path, "a.qua", text + group.format("$Global", 3) + group.format("SG_0", 9))
    assert (chart.scroll, chart.artist) == (((2, 3), (4, 1)), "")


def test_key_sounds_and_sound_effects(tmp_path):
    for name in ("do.wav", "re.ogg"):
        (tmp_path / name).write_bytes(b"sound")
    text = (
        f"{HEAD}CustomAudioSamples:\n- Path: do.wav\n- Path: re.wav\n"
        "SoundEffects:\n- Sample: 2\n- {StartTime: 100, Sample: 3}\n"
        "HitObjects:\n- Lane: 1\n  KeySounds: []\n"
        "- Lane: 2\n  KeySounds:\n  - Sample: 1\n  - Sample: 2\n  StartTime: 500\n"
    )
    sounds = [(time, sound.name) for time, sound in load(tmp_path, "a.qua", text).sounds]
    assert sounds == [(0, "re.ogg"), (0.5, "do.wav"), (0.5, "re.ogg")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HEAD}HitObjects:\n- StartTime: 5", "line 6: this note needs a Lane"),
        (f"{HEAD}HitObjects:\n- StartTime: soon\n  Lane: 1", "line 6: StartTime is 'soon'"),
        ("Mode: Keys4\nTimingPoints: [{Bpm: 0}]\nHitObjects: [{Lane: 1}]", "line 2: .* is 0 BPM"),
        (f"{HEAD}Tags: " + "[" * 30 + "]" * 30, "nested over 20 deep"),
        (f"{HEAD}Title: 'cut", "cut short"),
        (f"{HEAD}HitObjects:\n- Lane: 1\n- StartTi", "line 7: is cut short"),
    ],
    ids=range(6),
)
def test_a_fault_is_named(tmp_path, text, message):
    with pytest.raises(RhythmLabError, match=message):
        load(tmp_path, "a.qua", text)


@pytest.mark.parametrize(
    "end", ["", "\n  KeySounds:", "\n  KeySounds:\n  - Sample:", "\n  EndTime: 95\n  KeySounds: []"]
)
def test_a_last_note_that_stops_short_is_refused(tmp_path, end):
    whole = "".join(f"- StartTime: {ms}\n  Lane: 1\n  KeySounds: []\n" for ms in range(5))
    assert len(load(tmp_path, "a.qua", f"{HEAD}HitObjects:\n{whole}".rstrip())) == 5
    with pytest.raises(RhythmLabError, match="is cut short"):
        load(tmp_path, "a.qua", f"{HEAD}HitObjects:\n{whole}- StartTime: 9000\n  Lane: 2{end}")


def test_a_type_is_read_in_any_case_and_an_unknown_one_is_named(tmp_path):
    text = "Mode: Keys4\nHitObjects:\n- {Lane: 1}\n- {Lane: 2, Type: %s}\n"
    assert load(tmp_path, "a.qua", text % "MINE").mines == ((0, 1),)
    load(tmp_path, "a.qua", text % "Mine, EndTime: 500")
    assert "line 4: a long mine" in faults(tmp_path / "a.qua")
    with pytest.warns(UserWarning, match="line 4: the Type 'bomb'"):
        load(tmp_path, "a.qua", text % "Bomb")
