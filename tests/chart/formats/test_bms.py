import json

import pytest

import rhythmlab as rl
from rhythmlab.chart import load_chart
from rhythmlab.errors import RhythmLabError
from rhythmlab.judging import rules_named
from tests.chart.samples import bmson, faults, load, notes


def bms(folder, rows, name="a.bms"):
    return load(folder, name, "#BPM 240\n" + rows.replace("; ", "\n") + "\n")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("#00002:0.5; #00111:0001", [(1, 1)]),
        ("#00003:78; #00111:01", [(2, 1)]),
        ("#BPMa1 60; #00008:00A1; #00111:01", [(2.5, 1)]),
        ("#BPM01 -60; #00008:01; #00111:01", [(1, 1)]),
        ("#BPM01 0; #BPM x; #STOP01 x; #00002:x; #00008:01; #00009:01; #00111:01", [(1, 1)]),
        ("#LNOBJ ZZ; #00051:01; #00111:ZZ01", [(0, 1, 1), (1.5, 1)]),
        ("#STOP01 96; #00003:78; #00009:01; #00011:0101", [(0, 1), (2, 1)]),
        ("#00011:01; #00011:0201; #00032:01", [(0, 1), (0.5, 1)]),
        ("#00051:0001; #00151:01", [(0.5, 1, 1)]),
        ("#LNOBJ zz; #00011:0101; #00111:ZZ", [(0, 1), (0.5, 1, 1)]),
        ("#LNTYPE 2; #00051:01000101; #00151:0100", [(0, 1, 0.25), (0.5, 1, 1.5)]),
        ("#00051:01000100; #00011:01010101", [(0, 1, 0.5), (0.75, 1)]),
        ("#00011:01--..01", [(0, 1), (0.75, 1)]),
        ("#BASE 62; #BPMaa 120; #BPMAA 60; #00008:aa; #00111:01", [(2, 1)]),
    ],
)
def test_timing_and_holds(tmp_path, rows, expected):
    assert notes(bms(tmp_path, rows)) == expected


@pytest.mark.parametrize(
    ("rows", "lanes"),
    [
        ("#RANDOM 2; #IF 1; #00011:01; #ENDIF; #IF 2; #00012:01; #ENDIF; #00013:01", [1, 3]),
        ("#IF 1; #00011:01; #ENDIF; #IF 2; #00012:01; #ENDIF", [1, 2]),
        ("#RANDOM 2; #IF 2; #00011:01; #IF 1; #00012:01; #ENDIF; #00013:01", [2, 3]),
        ("#RANDOM2; #IF1; #00011:01; #ENDIF; #if2; #00012:01; #IFEND; #00013:01", [1, 3]),
        ("#SETRANDOM 2; #IF 1; #00011:01; #ELSEIF 2; #00012:01; #ELSE; #00013:01; #END IF", [2]),
        (
            "#SETRANDOM 2; #IF 2; #RANDOM 9; #IF 1; #00011:01; #ENDIF; #ENDIF; "
            "#IF 1; #IF 2; #00012:01; #ENDIF; #00013:01; #ENDIF",
            [1],
        ),
        (
            "#SWITCH 3; #CASE 1; #00011:01; #CASE 2; #00012:01; #SKIP; #DEF; #00013:01; #ENDSW",
            [1, 2],
        ),
    ],
)
def test_one_side_of_each_random_is_taken(tmp_path, rows, lanes):
    assert bms(tmp_path, rows).lane.tolist() == lanes


@pytest.mark.parametrize(
    ("name", "channels", "count", "lanes", "scratch"),
    [
        ("a.bms", "16 15", 6, [0, 5], (0,)),
        ("a.bme", "16 19", 8, [0, 7], (0,)),
        ("a.bms", "11 21 26", 12, [1, 6, 11], (0, 11)),
        ("a.bme", "19 21 29 26", 16, [7, 8, 14, 15], (0, 15)),
        ("a.pms", "11 22 25", 9, [0, 5, 8], ()),
        ("a.pms", "11 18 17", 9, [0, 5, 8], ()),
    ],
)
def test_keyboards(tmp_path, name, channels, count, lanes, scratch):
    chart = bms(tmp_path, "; ".join(f"#001{channel}:01" for channel in channels.split()), name)
    assert (chart.lanes, chart.lane.tolist(), chart.scratch) == (count, lanes, scratch)


def test_mines_scroll_and_rank(tmp_path):
    chart = bms(tmp_path, "#RANK 3; #DEFEXRANK 100; #SCROLL01 2; #001SC:01; #001D2:0A; #00111:01")
    assert (len(chart), chart.mines, chart.scroll) == (1, ((1, 2),), ((1, 2),))
    assert chart.meta["rank"] == 2


def test_inside_a_hold_a_note_is_only_heard_and_a_mine_is_gone(tmp_path):
    (tmp_path / "b.wav").write_bytes(b"sound")
    chart = bms(tmp_path, "#WAV02 b.wav; #00051:0101; #00011:00020000; #000D1:0A0A0A0A")
    assert (notes(chart), chart.mines) == ([(0, 1, 0.5)], ((0.75, 1),))
    assert [time for time, _ in chart.sounds] == [0.25]


def test_stops_at_a_huge_tempo_do_not_make_it_the_songs(tmp_path):
    chart = bms(tmp_path, "#BPM01 2400000; #STOP01 19200000; #00108:01; #00109:01; #00211:01")
    assert chart.time == pytest.approx([11], abs=1e-3)


def test_key_sounds_are_found_in_any_case_and_format(tmp_path):
    (tmp_path / "Keys").mkdir()
    (tmp_path / "Keys" / "表.OGG").write_bytes(b"sound")
    text = "#TITLE 竹 [HYPER]\n#BPM 240\n#WAV01 keys\\表.wav\n#WAV02 gone.wav\n"
    text += "#00101:01\n#00011:0102\n"
    chart = load(tmp_path, "a.bms", text.encode("cp932"))
    assert [(time, sound.read()) for time, sound in chart.sounds] == [(0, b"sound"), (1, b"sound")]
    assert (chart.title, chart.name) == ("竹 [HYPER]", "HYPER")


def test_bytes_of_no_encoding_spoil_only_the_title(tmp_path):
    data = b"#TITLE \x81 \xff\x90\n#BPM 240\n#00111:01\n"
    assert notes(load(tmp_path, "a.bms", data)) == [(1, 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#BPM 0\n#00111:01", "line 1: the tempo 0"),
        ("#00102:0\n#00111:01", "line 1: a measure's length"),
        ("#00111:01\n#00211:010", "line 2: is cut short"),
        ("#00111:01\n#002", "line 2: is cut short"),
        ("#00111:01\n#00211:", "line 2: is cut short"),
        pytest.param("#00111:01\n" * 20 + "#00211:0100010001", "line 21: is cut short", id="odd"),
    ],
)
def test_a_fault_is_named(tmp_path, text, message):
    with pytest.raises(RhythmLabError, match=message):
        load(tmp_path, "a.bms", text)


def test_bmson_stops_add_up_and_last_by_the_new_tempo(tmp_path):
    text = bmson(
        [{"x": 8, "y": 10, "l": 10}, {"x": 1, "y": 20}, {"x": 1, "y": 20}, {"x": 0, "y": 0}],
        {"resolution": 10},
        bpm_events=[{"y": 10, "bpm": 120}],
        stop_events=[{"y": 10, "duration": 10}, {"y": 10, "duration": 30}],
    )
    assert notes(load(tmp_path, "a.bmson", text)) == [(1, 0, 3.5), (3.5, 1)]


def test_a_bmson_sound_starts_again_only_where_it_does_not_continue(tmp_path):
    (tmp_path / "a.ogg").write_bytes(b"sound")
    rows = [{"x": 1, "y": 240 * beat, "c": beat == 1} for beat in range(3)]
    assert [time for time, _ in load(tmp_path, "a.bmson", bmson(rows)).sounds] == [0, 2]


def test_the_bmson_before_version_1(tmp_path):
    old = {
        "info": {"initBPM": 60},
        "bpmNotes": [{"y": 240, "v": 120}],
        "soundChannel": [{"notes": [{"x": 1, "y": 480, "l": 0}]}],
    }
    assert notes(load(tmp_path, "a.bmson", json.dumps(old))) == [(1.5, 1)]


@pytest.mark.parametrize("last", ["#00211:0100010001\n", "#00211:010000010001", "#00202:0.5"])
def test_a_last_row_that_may_be_whole_is_read(tmp_path, last):
    assert len(load(tmp_path, "a.bms", "#00111:01\n" * 20 + last)) == 1 + last[7:].count("1")


def test_an_insane_chart_gets_none_of_bemuses_easing(tmp_path):
    for difficulty, name in ((2, "bemuse level 3"), (5, "bemuse")):
        chart = load(tmp_path, "a.bms", f"#PLAYLEVEL 3\n#DIFFICULTY {difficulty}\n#00111:01\n")
        assert rules_named("bemuse", chart).name == name


@pytest.mark.parametrize(
    ("name", "headers", "meta"),
    [
        ("a.bms", "#DEFEXRANK 100; #RANK 1; #RANK 9; #LNMODE 2", {"rank": 1, "ln_mode": 2}),
        ("a.bms", "#DEFEXRANK 200; #LNMODE 7", {"rank": 5, "ln_mode": None}),
        ("a.pms", "#DEFEXRANK 100", {"rank": 2, "mode": "pms"}),
    ],
)
def test_the_last_possible_rank_counts(tmp_path, name, headers, meta):
    chart = bms(tmp_path, f"{headers}; #00111:01", name)
    assert {key: chart.meta.get(key) for key in meta} == meta


@pytest.mark.parametrize(
    ("info", "meta"),
    [
        ({}, {"rank": 3, "ln_mode": None}),
        ({"judge_rank": 50, "ln_type": 3}, {"rank": 1, "ln_mode": 3}),
        ({"judge_rank": 2, "mode_hint": "keyboard-24k"}, {"rank": 2, "mode": "keyboard"}),
        ({"judge_rank": 70, "mode_hint": "popn-9k"}, {"rank": 2, "mode": "pms"}),
    ],
)
def test_a_bmson_rank_is_the_percentage_itself(tmp_path, info, meta):
    chart = load(tmp_path, "a.bmson", bmson([{"x": 1, "y": 0, "l": 9}], info))
    assert {key: chart.meta.get(key) for key in meta} == meta


def test_in_a_bmson_too_a_note_inside_a_hold_and_a_tempo_of_0_are_passed_over(tmp_path):
    rows = [{"x": 1, "y": 240, "l": 480}, {"x": 1, "y": 480}]
    chart = load(tmp_path, "a.bmson", bmson(rows, bpm_events=[{"y": 9, "bpm": 0}]))
    assert notes(chart) == [(1, 1, 3)]
    assert all(words in faults(tmp_path / "a.bmson") for words in ("inside a hold", "tempo of 0"))


def test_the_text_is_the_games_encoding_unless_another_is_given(tmp_path):
    text = "#TITLE {}\n#BPM 120\n#00111:01\n".format
    assert load(tmp_path, "a.bms", text("花火").encode("cp932")).title == "花火"
    (tmp_path / "a.bms").write_bytes(text("꿈").encode("cp949"))
    assert load_chart(tmp_path, encoding="cp949").title == "꿈"
    with pytest.raises(RhythmLabError, match="not an encoding"):
        load_chart(tmp_path, encoding="base64")


def test_each_bmson_hold_is_judged_by_its_own_type(tmp_path):
    holds = [{"x": 1, "y": 480, "l": 480}, {"x": 2, "y": 1440, "l": 480, "t": 2}]
    song = {"info": {"init_bpm": 120}, "sound_channels": [{"notes": holds}]}
    chart = load(tmp_path, "a.bmson", json.dumps(song))
    held_too_long = rl.Replay.from_presses(chart, [(1, 1, 2.5), (3, 2, 4.5)])
    judged = [(one.part, one.verdict) for one in rl.judge(held_too_long).judgments]
    assert judged == [("hold", "pgreat"), ("head", "pgreat"), ("release", "miss")]
