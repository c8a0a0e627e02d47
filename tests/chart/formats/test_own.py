import pytest

from rhythmlab.chart import Chart, load_chart
from rhythmlab.errors import RhythmLabError
from tests.chart.samples import load, notes

CSV = "beat,type,interval,length\n6.5,slide,2,1\n4,jump,4,\n"


def with_toml(folder, toml, csv=CSV):
    (folder / "a.toml").write_text(toml)
    return load(folder, "a.csv", csv)


def test_beats_follow_the_toml(tmp_path):
    (tmp_path / "Song.OGG").write_bytes(b"sound")
    chart = with_toml(
        tmp_path,
        'title = "A"\nbpm = 120\nfirst_beat = 1\nmusic = "song.ogg"\nlevel = 2\nlicence = "CC0"\n'
        "[[tempo]]\nbeat = 6\nbpm = 60\n",
    )
    assert notes(chart) == [(3, 0), (4.5, 1, 5.5)]
    assert chart.interval.tolist() == [4, 2]
    assert (chart.title, chart.stage, chart.music.read()) == ("A", "runner", b"sound")
    assert chart.meta == {"format": "rhythmlab", "level": 2, "licence": "CC0"}


def test_seconds_need_no_toml(tmp_path):
    chart = load(tmp_path, "a.csv", "Lane;Time;remark\n4;1,5;loud\n")
    assert (notes(chart), chart.stage, chart.music_data.bpm) == ([(1.5, 4)], "lanes", 120)


def test_a_charts_table_saved_by_pandas_reads_back(tmp_path):
    chart = Chart.from_notes([1, 2], [0, 2], [float("nan"), 3])
    assert notes(load(tmp_path, "a.csv", chart.table.to_csv())) == notes(chart)


@pytest.mark.parametrize(
    ("csv", "message"),
    [
        ("time,type\n1,jump\n\n2,hop\n", r"a.csv, line 4: 'hop' is not a type. Write jump"),
        ("time,type\n,jump\n", "line 2: this note has no time"),
        ("time,type\n1,\n", "line 2: this note has no type"),
        ("time,type,length\n1,jump,-1\n", "line 2: this hold ends before"),
        ("time,type,interval\n1,jump,0\n", "line 2: the interval 0"),
        ("time,lane\n1,0\n0,1.5\n", "line 3: lane 1.5"),
        ("time,type,lane\n1,jump,2\n", "line 2: .* disagree"),
        ("time,type\n1,jump\n9999999,jump\n", "line 3: a note is over 48 hours"),
        ("time,type,lenght\n1,jump,1\n", "Name it 'length'"),
        ("time,type\n", "no notes"),
        ("time,lane\n500,0\n93750.5,1\n", "look like milliseconds. Name the column time_ms"),
        ("start,onset,lane\n1,1,0\n", "two columns for 'time'"),
        (CSV, "Write bpm = 120 in a.toml"),
    ],
)
def test_a_wrong_row_is_named(tmp_path, csv, message):
    with pytest.raises(RhythmLabError, match=message):
        load(tmp_path, "a.csv", csv)


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('bpm = 120\nmusic = "gone.ogg"', "a.toml, line 2: the music 'gone.ogg' is missing. Put"),
        ('title = "A"\nbpm = 0', "a.toml, line 2: the tempo 0"),
        ("bpm = 1e9", "tempo is 1e.09 BPM"),
        ('bpm = "fast"', "line 1: bpm is not right. Write bpm = 120"),
        ("bpm = 120,5\n", "line 1: is not TOML"),
        ("bpm = 120\nfirstbeat = 1", "line 2: 'firstbeat' is not a setting. Write first_beat"),
        ('bpm = 120\naudio = "a.ogg"', "line 2: 'audio' is not a setting"),
        ("bpm = 9\n[[tempo]]\nbeat=1\nbpm=9\n[[tempo]]\nbeat=2\nbpm=0", "line 5: the tempo 0"),
        ("bpm = 9\n[[tempo]]\nbeat=1\nbpm=9\nfirst_beat=2", "line 2: tempo is not right"),
        ("version = 2\nnew = 1", "line 1: .* Upgrade rhythmlab"),
        ("a" + ".a" * 50_000 + " = 1", "over 100 parts"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_setting_is_named(tmp_path, toml, message):
    with pytest.raises(RhythmLabError, match=message):
        with_toml(tmp_path, toml)


@pytest.mark.parametrize("word", ["<b>hop</b>", "*hop*", "2hop", "→", "(e)"])
def test_a_wrong_type_is_called_a_type_however_it_is_spelt(tmp_path, word):
    with pytest.raises(RhythmLabError, match=r"line 3: .* is not a type"):
        load(tmp_path, "a.csv", f"time,type\n1,1e0\n2,{word}\n")


@pytest.mark.parametrize(
    "csv",
    [
        "time,lane,end_time\n4,0,6\n",
        "Time (s),Lane,Duration [ms]\n4,0,2000\n",
        "time_ms,column,length\n4000,0,2000\n",
        "Start Time,lane,Length (beats)\n# a remark\n4,0,4\n",
        "start_beat,lane,End (seconds)\n8,0,6\n",
    ],
)
def test_columns_are_read_under_other_names_and_units(tmp_path, csv):
    chart = with_toml(tmp_path, "bpm = 120", csv)
    assert (notes(chart), dict(chart.extra)) == ([(4, 0, 6)], {})


def test_an_extra_column_with_a_name_like_ours_stays_extra(tmp_path):
    chart = Chart.from_notes([100, 200], extra={"duration": 3, "line": 1, "onset": 5, "kinds": 2})
    chart.save(tmp_path / "a.csv")
    assert load_chart(tmp_path / "a.csv").table.equals(chart.table)


@pytest.mark.parametrize(
    "table",
    [
        *(f"time,{name},lane\n1,2,0" for name in ("sustain", "dur", "Note length", "holdLength")),
        *(f"time,{name},lane\n1,3,0" for name in ("release_time", "finish", "t_end")),
        "timeMs,endTimeMs,lane\n1000,3000,0",
        "onset (s),offset (s),lane\n1,3,0",
    ],
)
def test_a_hold_is_read_under_the_names_that_other_tools_give_it(tmp_path, table):
    assert notes(load(tmp_path, "a.csv", table)) == [(1, 0, 3)]


@pytest.mark.parametrize(
    ("table", "cure"),
    [
        ("time,lane\n" + "".join(f"{ms},0\n" for ms in range(1000, 9000, 30)), "time_ms"),
        ("time,lane,duration\n1,0,500\n2,1,\n", "length_ms"),
        ("time,lane,end\n1,0,1500\n", "end_ms"),
    ],
    ids=["close notes", "lengths", "ends"],
)
def test_milliseconds_with_no_unit_are_refused(tmp_path, table, cure):
    with pytest.raises(RhythmLabError, match=cure):
        load(tmp_path, "a.csv", table)
