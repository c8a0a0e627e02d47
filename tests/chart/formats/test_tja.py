import pytest

from rhythmlab.errors import RhythmLabError
from tests.chart.samples import load, load_all, notes


def tja(folder, rows):
    return load(folder, "a.tja", "BPM:240\n#START\n" + rows.replace("; ", "\n") + "\n#END\n")


@pytest.mark.parametrize(
    ("rows", "times"),
    [
        ("11,; ,; 1, // 11,", [0, 0.5, 2]),
        ("1; #BPMCHANGE 120; 1,; 1,", [0, 0.5, 1.5]),
        ("1; ※サビ; 1,", [0, 0.5]),
        ("1, 1st chorus; 1, 0:02; 11,#GOGOEND; 1,", [0, 1, 2, 2.5, 3]),
        ("1,1; 1,", [0, 1, 1.5]),
        ("#MEASURE 3/4; 1,1,", [0, 0.75]),
        ("#MEASURE 3; #BPMCHANGE; #DELAY; 1,1,", [0, 1]),
        ("#BPMCHANGE 120 slow; #DELAY 0,5,; #MEASURE 2/4.; 1,1,", [0.5, 1.5]),
        ("#MEASURE 4/0; #BPMCHANGE 0; #BPMCHANGE x; #DELAY x; 1,1,", [0, 1]),
        ("1; #DELAY 2; 1,", [0, 2.5]),
        ("1,; #DELAY -0.75; 1,", [0, 0.25]),
        ("1,; #BPMCHANGE -240; #MEASURE -4/4; 1,1,", [0, 1, 2]),
        ("#BRANCHSTART p,1,2; #M; #BPMCHANGE 60; 111,; #N; 01,; #BRANCHEND; 1,", [0.5, 1]),
        ("#BRANCHSTART p,1,2; #M; 01,; #BRANCHSTART p,1,2; #N; 1,; #E; 11,", [0.5, 1]),
    ],
)
def test_timing(tmp_path, rows, times):
    assert tja(tmp_path, rows).time == pytest.approx(times)


def test_kinds_of_note(tmp_path):
    chart = tja(tmp_path, "1,4,; #SCROLL 2+1i; 6,8,9,9,8,C,F,")
    assert notes(chart) == [(0, 0), (1, 1), (2, 0, 3), (4, 0, 6)]
    assert chart.kind == ("", "big", "big roll", "balloon")
    assert (chart.mines, chart.scroll, chart.stage) == (((7, 0),), ((2, 2),), "drum")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("5020,7080,", [(0, 0, 0.5), (0.5, 1), (1, 0, 1.5)]),
        ("05,0,", [(0.5, 0, 2)]),
        ("05", [(0.5, 0, 1)]),
    ],
)
def test_a_roll_with_no_8_ends_at_the_next_note_or_the_end(tmp_path, rows, expected):
    assert notes(tja(tmp_path, rows)) == expected


def test_headers_as_authors_write_them(tmp_path):
    chart = load(tmp_path, "a.tja", "BPM:\nOFFSET:-1,5\nHEADSCROLL:2\n#START\n11,\n#END")
    assert (chart.time.tolist(), chart.scroll) == ([1.5, 2.5], ((1.5, 2),))


def test_music_with_the_charts_own_name_stands_in(tmp_path):
    (tmp_path / "a.ogg").write_bytes(b"sound")
    assert load(tmp_path, "a.tja", "WAVE:garbled.ogg\n#START\n1,\n#END").music.name == "a.ogg"


def test_each_course_and_player_is_a_chart(tmp_path):
    course = "#START{}\n1,\n#END\n".format
    text = f"TITLE:竹\nOFFSET:-2\n{course('')}COURSE:4\n{course(' P1')}{course(' P2')}"
    charts = load_all(tmp_path, "a.tja", text.encode("cp932"))
    assert [chart.name for chart in charts] == ["Oni", "Ura P1", "Ura P2"]
    assert {(chart.title, chart.time[0]) for chart in charts} == {("竹", 2)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("BPM:0\n#START\n1,\n#END", "line 1: the tempo 0"),
        ("BPM:120\n#START\n1,\n10", "line 2: is cut short"),
        ("#START\n1,\n#END\nCOURSE:Hard\nLEV", "line 5: is cut short"),
        ("#START P1\n1,\n#END\n#STA", "line 4: is cut short"),
    ],
)
def test_a_fault_is_named(tmp_path, text, message):
    with pytest.raises(RhythmLabError, match=message):
        load(tmp_path, "a.tja", text)


def test_each_song_of_a_course_is_a_chart_with_its_own_music(tmp_path):
    for name in ("one.ogg", "two.ogg"):
        (tmp_path / name).write_bytes(b"sound")
    text = (
        "BPM:240\nCOURSE:Dan\n#START\n#NEXTSONG A\\, a,,Pop,one.ogg,1,1\n#BPMCHANGE 120\n11,\n"
        "#NEXTSONG B,,Pop,two.ogg,1,1\n#DELAY 0.25\n02,\n#END\n"
    )
    charts = load_all(tmp_path, "a.tja", text)
    assert [(c.title, c.name, c.music.name, notes(c)) for c in charts] == [
        ("A, a", "Dan 1", "one.ogg", [(0, 0), (1, 0)]),
        ("B", "Dan 2", "two.ogg", [(1.25, 1)]),
    ]


def test_a_last_course_with_no_end_costs_only_itself(tmp_path):
    text = "#START\n1,\n#END\nCOURSE:Hard\n#START\n1,\n"
    with pytest.warns(UserWarning, match="line 5: .* 'Hard' is left out"):
        assert [chart.name for chart in load_all(tmp_path, "a.tja", text)] == ["Oni"]
