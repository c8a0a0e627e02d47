import pickle
import subprocess
import sys
import zipfile

import pytest

from rhythmlab.chart import (
    ChartWarning,
    bundled_songs,
    formats,
    load_chart,
    load_charts,
    register_reader,
)
from rhythmlab.errors import RhythmLabError
from tests.chart.samples import SAMPLES, load, notes, osu, sm


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_bundled_songs_come_easiest_first():
    levels = [load_chart(name).meta["level"] for name in bundled_songs()]
    assert bundled_songs()[0] == "first-steps"
    assert levels == sorted(levels)


def test_a_wrong_name_gets_the_nearest_and_the_list():
    with pytest.raises(RhythmLabError, match=r"mean 'first-steps'\? The bundled songs are first"):
        load_chart("frist-steps")


@pytest.mark.parametrize(
    "source", [None, 3, "", "x" * 5000, "a\0b", "~nobody-at-all.csv"], ids=range(6)
)
def test_nonsense_for_a_source_is_refused(source):
    with pytest.raises(RhythmLabError):
        load_chart(source)


def test_a_chart_is_picked_by_index_or_name(tmp_path):
    path = tmp_path / "a.sm"
    path.write_text(sm("0000") + sm("1000").replace("Hard", "Easy"))
    names = [load_chart(path, which).name for which in (None, 0, "hard", "Dance-Single Easy")]
    assert [name.split()[1] for name in names] == ["Easy", "Hard", "Hard", "Easy"]
    with pytest.raises(RhythmLabError, match=r"Choose from 0 \('dance-single Hard'\), 1"):
        load_chart(path, 2)
    chart = load_chart(path)
    assert load_chart(chart) is chart


def test_a_bad_file_in_a_folder_is_reported_and_the_rest_load(tmp_path):
    (tmp_path / "inner").mkdir()
    for name, text in {
        "bad.osu": "",
        "inner/A.SM": SAMPLES["a.sm"],
        "._a.sm": "",
        "a.txt": "",
    }.items():
        (tmp_path / name).write_text(text)
    zipped(tmp_path / "z.osz", {"a.osu": SAMPLES["a.osu"]})
    with pytest.warns(ChartWarning, match="bad.osu: is empty") as caught:
        assert [chart.meta["format"] for chart in load_charts(tmp_path)] == ["sm", "osu"]
    assert len(caught) == 1
    errors = []
    load_charts(tmp_path, on_error=errors.append)
    assert [error.file.name for error in errors] == ["bad.osu"]


def test_a_zip_gives_its_charts_with_their_audio(tmp_path):
    members = {
        "Pack/Song/a.osu": SAMPLES["a.osu"],
        "Pack/Song/SONG.MP3": b"one",
        "Pack\\Ours\\b.csv": "beat,type\n1,jump\n",
        "Pack/Ours/b.toml": 'bpm = 60\nmusic = "../audio/b.wav"',
        "Pack/Audio/b.ogg": b"two",
        "__MACOSX/Pack/._a.osu": b"\0",
    }
    charts = pickle.loads(pickle.dumps(load_charts(zipped(tmp_path / "a.zip", members))))
    assert [chart.music.read() for chart in charts] == [b"two", b"one"]
    assert list(tmp_path.iterdir()) == [tmp_path / "a.zip"]


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("月亮代表我的心", "gbk"), ("꿈", "cp949"), ("竹", "cp932"), ("夜", "utf_8")],
)
def test_audio_is_found_whichever_code_page_names_it(tmp_path, title, encoding):
    chart = sm("1000", f"#BPMS:0=60;\n#MUSIC:{title}.ogg;").encode(encoding)
    (tmp_path / f"{title}.OGG").write_bytes(b"sound")
    assert load(tmp_path, "a.sm", chart).music.read() == b"sound"
    raw = title.encode(encoding)  # As Windows and macOS zip it, with no mark of its encoding.
    path = zipped(tmp_path / "a.zip", {"a.sm": chart, "?" * len(raw) + ".ogg": b"sound"})
    path.write_bytes(path.read_bytes().replace(b"?" * len(raw) + b".ogg", raw + b".ogg"))
    assert load_chart(path).music.read() == b"sound"


@pytest.mark.parametrize("name", ["../a.osu", "/tmp/a.osu", "C:\\a.osu", "a\\..\\..\\a.osu"])
def test_a_zip_that_names_a_path_outside_itself_is_refused(tmp_path, name):
    with pytest.raises(RhythmLabError, match=r"a\.osz: names .* outside itself"):
        load_charts(zipped(tmp_path / "a.osz", {"a.osu": SAMPLES["a.osu"], name: "x"}))


def test_a_chart_cannot_pass_off_another_file_as_its_music(tmp_path):
    (tmp_path / "diary.txt").write_text("private")
    assert load(tmp_path, "a.osu", SAMPLES["a.osu"].replace("song.mp3", "diary.txt")).music is None


def test_a_registered_reader_works_in_zips_too(tmp_path, monkeypatch):
    monkeypatch.setitem(formats.READERS, ".taps", None)
    register_reader("TAPS", lambda file: [file.chart([float(word) for word in file.text.split()])])
    assert notes(load_chart(zipped(tmp_path / "a.zip", {"a.taps": "2 1"}))) == [(1, 0), (2, 0)]


CAPPED = """
import resource, sys
from rhythmlab.chart import load_charts
from rhythmlab.errors import RhythmLabError
with open("/proc/self/statm") as status:
    cap = int(status.read().split()[0]) * resource.getpagesize() + 400 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for path in sys.argv[1:]:
    try:
        print("loaded", load_charts(path))
    except RhythmLabError as error:
        print(error)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_huge_files_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    huge = {
        "a.osu": ("x" * 65 * 2**20, "limit of 64 MB"),
        "b.osu": (osu("\n" * 5_000_000), "4,000,000 lines"),
        "a.sm": (sm("1" * 20_000_000), "1,000,000 notes"),
        "b.sm": (sm("1", "#BPMS:" + "0=1," * 600_000 + ";"), "500,000 timing changes"),
        "c.sm": (sm("1") * 2000, "1,000 charts"),
        "a.bms": ("#00111:" + "11" * 10_000_000, "1,000,000 notes"),
        "a.tja": ("#START\n" + "," * 5_000_000 + "\n#END", "1,000,000 notes"),
        "a.bmson": ("[" * 5_000_000, "1,000,000 notes"),
        "b.bmson": ("[" * 100_000 + "]" * 100_000, "not JSON"),
        "a.csv": ("time,type" + "," * 20_000_000, "10,000,000 values"),
        "a.mid": ("MThd" + "x" * 3 * 2**20, "limit of 2 MB"),
    }
    expected = {zipped(tmp_path / f"{n}.zip", {n: text}): why for n, (text, why) in huge.items()}
    with zipfile.ZipFile(tmp_path / "swollen.zip", "w") as archive:
        archive.writestr("song.wav", "")
        archive.getinfo("song.wav").file_size = 2**31
    expected[tmp_path / "swollen.zip"] = "limit of 1,000 MB"
    command = [sys.executable, "-c", CAPPED, *expected]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    for (path, why), line in zip(expected.items(), output.splitlines(), strict=True):
        assert line.startswith(str(path)) and why in line
