import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from rhythmlab.chart import AudioFile, Chart, chart_from_dict, chart_to_dict, load_chart
from rhythmlab.errors import RhythmLabError
from tests.chart.samples import SAMPLES, load, notes

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("name", SAMPLES)
def test_our_format_keeps_everything(tmp_path, name):
    chart = load(tmp_path, name, SAMPLES[name])
    dropped = chart.save(tmp_path / "out.csv")
    before, after = chart_to_dict(chart), chart_to_dict(load_chart(tmp_path / "out.csv"))
    if name == "a.mid":
        assert dropped == ["1 holds of no length (they become taps)"]
        before["end"][-1] = None
    for column in ("time", "end"):
        assert after.pop(column) == pytest.approx(before.pop(column), abs=1e-9)
    before["meta"].pop("md5", None)
    assert after == before


@pytest.mark.parametrize("name", SAMPLES)
def test_an_osu_keeps_the_notes_to_the_millisecond(tmp_path, name):
    chart = load(tmp_path, name, SAMPLES[name])
    chart.save(tmp_path / "out.osu")
    again = load_chart(tmp_path / "out.osu")
    assert (again.lanes, again.lane.tolist()) == (chart.lanes, chart.lane.tolist())
    np.testing.assert_allclose([again.time, again.end], [chart.time, chart.end], 0, 0.00051)
    assert again.kind == (chart.kind if chart.stage == "drum" else ("",) * len(chart))


def test_what_an_osu_drops_is_said(tmp_path):
    chart = Chart.from_notes([1, 2.0005], interval=[2, np.nan], kind="Bat", mines=((1, 1),))
    dropped = "\n".join(chart.save(tmp_path / "a.osu"))
    for what in ("1 mines", "2 kinds", "1 intervals", "1 fractions", "the runner stage"):
        assert what in dropped
    assert Chart.from_notes([1], lanes=4).save(tmp_path / "a.osu") == []


def test_a_title_cannot_add_lines_to_an_osu(tmp_path):
    Chart.from_notes([1], title="A\n[HitObjects]\n0,0,5,1,0").save(tmp_path / "a.osu")
    assert notes(load_chart(tmp_path / "a.osu")) == [(1, 0)]


def test_notes_on_beats_are_written_as_beats(tmp_path):
    Chart.from_beats([4, 6.5], ["jump", "slide"], length=[0, 1], bpm=133).save(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "beat,type,length\n4,jump,\n6.5,slide,1\n"


def test_music_is_saved_beside_the_chart_and_never_over_other_music(tmp_path):
    chart = Chart.from_notes([1], music=AudioFile("song.ogg", lambda: b"one"))
    chart.save(tmp_path / "a.csv")
    chart.save(tmp_path / "a.csv")
    replace(chart, music=AudioFile("song.ogg", lambda: b"two")).save(tmp_path / "b.csv")
    assert [load_chart(tmp_path / n).music.read() for n in ("a.csv", "b.csv")] == [b"one", b"two"]
    assert len(list(tmp_path.glob("*.ogg"))) == 2


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(RhythmLabError, match=r"\.csv or \.osu"):
        Chart.from_notes([1]).save(tmp_path / "a.sm")


def test_what_version_1_stored_still_opens_whole():
    stored = json.loads((STORED / "version-1.json").read_text())
    for chart in (chart_from_dict(stored), load_chart(STORED / "version-1.csv")):
        assert notes(chart) == [(1, 0), (2.5, 3, 5.5)]
        assert (chart.title, chart.artist, chart.name) == ("Stored", "rhythmlab", "Easy")
        assert (chart.kind, chart.interval[0], chart.meta["level"]) == (("Bat", ""), 2, 3)
        assert (chart.mines, chart.scroll, chart.tones[0].pitch) == (((3, 1),), ((2, 0.5),), 60)
        assert chart.music_data.time_at(10) == 8.5


def test_a_later_version_asks_for_an_upgrade():
    with pytest.raises(RhythmLabError, match="Upgrade"):
        chart_from_dict(chart_to_dict(Chart.from_notes([1])) | {"version": 2})
