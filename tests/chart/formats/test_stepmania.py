import pytest

from rhythmlab.chart import ChartWarning, load_chart, load_charts
from rhythmlab.errors import RhythmLabError
from tests.chart.samples import faults, load, load_all, notes, sm

EIGHT_BEATS = "1000 1000 1000 1000 , 1000 1000 1000 1000"


@pytest.mark.parametrize(
    ("tags", "times"),
    [
        ("#BPMS:0=60,4=120;#OFFSET:-1;", [1, 2, 3, 4, 5, 5.5, 6, 6.5]),
        ("#BPMS:0=60;#STOPS:1=10;", [0, 1, 12, 13, 14, 15, 16, 17]),
        ("#BPMS:0=60;#DELAYS:1=10;", [0, 11, 12, 13, 14, 15, 16, 17]),
        ("#BPMS:0=60;#DELAYS:1=10;#STOPS:1=10;", [0, 11, 22, 23, 24, 25, 26, 27]),
        ("#BPMS:0=60;#WARPS:1=3,2=1;", [0, 1, 2, 3, 4]),
        ("#BPMS:0=60;#WARPS:1=3;#STOPS:2=10;", [0, 1, 11, 12, 13, 14]),
        ("#BPMS:0=60;#FAKES:1=2;", [0, 3, 4, 5, 6, 7]),
        ("#BPMS:0=60,2=-60,3=60;", [0, 1, 2, 3, 4, 5]),
        ("#BPMS:0=60,2=-60,3=120;", [0, 1, 2, 2.5, 3]),
        ("#BPMS:0=60,6=-60;", [0, 1, 2, 3, 4, 5]),
        ("#BPMS:0=60,2=99999999,5=60;", [0, 1, 2, 3, 4]),
        ("#BPMS:0=60;#STOPS:1=-2;", [0, 1, 2, 3, 4, 5]),
        ("#BPMS:0=60;#STOPS:1=-2,2=5;", [0, 1, 6, 7, 8, 9, 10]),
        ("#BPMS:0=60,2=0;#STOPS:-1=1;", [1, 2, 3, 4, 5, 6, 7, 8]),
        ("#BPMS:0=60\n#OFFSET:1", [-1, 0, 1, 2, 3, 4, 5, 6]),
        ("#BPMS:0=60\n    #OFFSET:1", [-1, 0, 1, 2, 3, 4, 5, 6]),
        ("#BPMS:0=60\x15,4=120.0.0:;#OFFSET:-1s;", [1, 2, 3, 4, 5, 5.5, 6, 6.5]),
        ("#BPMS:0=60,,2=30\n3=90;#STOPS:0,1=;", [0, 1, 2, 3, 4, 5, 6, 7]),
        ("#BPMS:0=60,4=fast;#OFFSET:none;", [0, 1, 2, 3, 4, 5, 6, 7]),
        ("#BPMS:0=60;#STOPS:1=3,1.001=10;", [0, 1, 12, 13, 14, 15, 16, 17]),
    ],
)
def test_timing(tmp_path, tags, times):
    assert load(tmp_path, "a.sm", sm(EIGHT_BEATS, tags)).time == pytest.approx(times)


def test_a_third_of_a_beat_is_written_rounded(tmp_path):
    chart = load(tmp_path, "a.sm", sm("0000 1000" + " 0000" * 10, "#BPMS:0=60;#STOPS:0.333=5;"))
    assert chart.time == pytest.approx([1 / 3])


def test_kinds_of_note(tmp_path):
    chart = load(tmp_path, "a.sm", sm("24M0 00FL//1111 3K01[12] 0300"))
    assert notes(chart) == [(0, 0, 2), (0, 1, 3), (1, 3), (2, 3)]
    assert (chart.kind, chart.mines) == (("", "roll", "lift", ""), ((0, 2),))
    assert (chart.name, chart.meta["level"]) == ("dance-single Hard", 7)


def test_two_players_start_together(tmp_path):
    assert notes(load(tmp_path, "a.sm", sm("10 , 10 & 01"))) == [(0, 0), (0, 1), (4, 0)]


def test_a_charts_own_timing_replaces_the_songs(tmp_path):
    steps = "#NOTES:\n0000\n1000\n;\n"
    own = "#BPMS:0=120;#SCROLLS:1=2;#SPEEDS:2=3=0=0;"
    text = f"#OFFSET:-1;#BPMS:0=60;#STOPS:0=5;#NOTEDATA:;{own}{steps}#NOTEDATA:;{steps}"
    first, second = load_all(tmp_path, "a.ssc", text)
    assert (notes(first), notes(second)) == ([(2, 0)], [(8, 0)])
    assert first.scroll == ((1.5, 2), (2, 6))


def test_a_charts_empty_tags_and_lone_offset_change_nothing(tmp_path):
    (tmp_path / "song.ogg").write_bytes(b"sound")
    steps = "#NOTEDATA:;#MUSIC:;{}#NOTES:1000;".format
    text = "#MUSIC:song.ogg;#OFFSET:-1;#BPMS:0=60;" + steps("#OFFSET:-5;#STOPS:;")
    charts = load_all(tmp_path, "a.ssc", text + steps("#BPMS:0=90;"))
    assert [(notes(chart), chart.music.name) for chart in charts] == [([(1, 0)], "song.ogg")] * 2


def test_two_commas_hold_no_measure_unless_a_line_parts_them(tmp_path):
    assert load(tmp_path, "a.sm", sm("1000 ,, 1000 , , 1000")).time.tolist() == [0, 4, 12]


def test_a_chart_with_too_few_fields_is_passed_over(tmp_path):
    assert notes(load(tmp_path, "a.sm", "#NOTES:;\n" + sm("1000"))) == [(0, 0)]


def test_a_title_may_hold_marks_of_the_format(tmp_path):
    assert (
        load(tmp_path, "a.sm", sm("1", r"#BPMS:0=60;#TITLE:No. #1\; a\:b;")).title == "No. #1; a:b"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (sm("1000", "#BPMS:0=0;"), "line 2: has no possible tempo"),
        (sm("1000", "#BPMS:0=1e300;"), "line 2: has no possible tempo"),
        (sm("0000 1000", "#BPMS:0=0.001;"), "tempo is 0.001"),
        (sm(EIGHT_BEATS)[:-12], "line 10: is cut short"),
        (sm("1000") + "#NOT", "line 6: is cut short"),
        (sm("1000") + "//-------dance-sin", "line 6: is cut short"),
    ],
    ids=range(6),
)
def test_a_fault_is_named(tmp_path, text, message):
    with pytest.raises(RhythmLabError, match=message):
        load(tmp_path, "a.sm", text)


def ssc(*charts, tags="#BPMS:0=120;"):
    parts = (f"#NOTEDATA:;{own}#NOTES:\n{rows.replace(' ', chr(10))}\n;\n" for own, rows in charts)
    return tags + "".join(parts)


def test_only_an_sm_turns_odd_timing_into_warps(tmp_path):
    text = ssc(("", "1000 0200 0000 0300"), tags="#BPMS:0=120,1=1e9,2=120,2.5=-9;#STOPS:0=-1;")
    assert notes(load(tmp_path, "a.ssc", text)) == [(0, 0), (0.5, 1, 1)]
    assert faults(tmp_path / "a.ssc").count("negative") == 2


def test_a_chart_may_pass_its_time_in_stops_at_a_huge_tempo(tmp_path):
    text = ssc(("", "1000 0100 0010 0000"), tags="#BPMS:0=1e9;#STOPS:0=1,1=1;")
    assert notes(load(tmp_path, "a.ssc", text)) == [(0, 0), (1, 1), (2, 2)]


def test_the_cells_of_pump_simulators(tmp_path):
    rows = "{1|s|0|0}000X {1|v|1|0}y1{2|n|1|0}0 {2|h|0|0}3030 {3|h|0|0}000H"
    chart = load(tmp_path, "a.ssc", ssc(("#STEPSTYPE:pump-single;", rows)))
    assert notes(chart) == [(0, 0), (0, 4), (0.5, 1, 1), (0.5, 2), (1, 0, 1.5), (1.5, 4)]
    assert faults(tmp_path / "a.ssc") == ""


def test_a_note_between_a_head_and_its_tail_removes_the_hold_as_in_the_game(tmp_path):
    assert notes(load(tmp_path, "a.sm", sm("2200 1K00 3300 0000"))) == [(0, 1, 2), (1, 0)]
    assert "line 4: half a hold" in faults(tmp_path / "a.sm")


def test_one_bad_chart_costs_only_itself(tmp_path):
    text = ssc(("#DIFFICULTY:Hard;#BPMS:0=0.001;", "0000 1000"), ("#DIFFICULTY:Easy;", "1000"))
    with pytest.warns(ChartWarning, match="'Hard' is left out"):
        assert load(tmp_path, "a.ssc", text).name == "Easy"


def test_charts_of_one_difficulty_get_different_names(tmp_path):
    edits = [(f"#DIFFICULTY:Edit;#DESCRIPTION:{name};", "1000") for name in ("A b", "C", "C")]
    names = [chart.name for chart in load_all(tmp_path, "a.ssc", ssc(*edits))]
    assert names == ["Edit A b", "Edit C", "Edit C (2)"]
    assert load_chart(tmp_path / "a.ssc", "a b").name == "Edit A b"


def test_an_ssc_replaces_the_sm_of_its_song_and_finds_the_only_music(tmp_path):
    for name, text in {"a.sm": sm("1000"), "A.ssc": ssc(("", "0100")), "track.ogg": "x"}.items():
        (tmp_path / name).write_text(text)
    assert [notes(chart) for chart in load_charts(tmp_path)] == [[(0, 1)]]
    (tmp_path / "a.sm").rename(tmp_path / "other.sm")
    assert len(load_charts(tmp_path)) == 2
    (tmp_path / "other.sm").unlink()
    assert load_chart(tmp_path).music.name == "track.ogg"


def test_a_missing_last_semicolon_after_a_whole_measure_only_warns(tmp_path):
    with pytest.warns(ChartWarning, match="may be cut short"):
        assert len(load(tmp_path, "a.sm", sm(EIGHT_BEATS)[:-2])) == 8
