"""Real files, against the values that outside parsers give for them."""

import json

import numpy as np
import pytest

from rhythmlab.chart import chart_from_dict, chart_to_dict, load_chart, load_charts


def entries(corpus, folder):
    expected = json.loads((corpus / "charts" / "expected.json").read_text("utf-8"))
    found = [entry for entry in expected if entry["file"].startswith(f"{folder}/")]
    assert found
    return [entry for entry in found if entry["charts"]]


@pytest.mark.parametrize("folder", ["osu", "sm", "ssc", "bms", "bmson", "tja", "qua", "mid"])
def test_every_chart_matches_to_a_millisecond(corpus, folder):
    for entry in entries(corpus, folder):
        charts = load_charts(corpus / "charts" / entry["file"])
        assert len(charts) == len(entry["charts"]), entry["file"]
        for chart, expected in zip(charts, entry["charts"], strict=True):
            name = f"{entry['file']} {chart.name}"
            assert len(chart) == expected["notes"], name
            assert np.isfinite(chart.end).sum() == expected["holds"], name
            assert expected["lanes"] in (None, chart.lanes), name
            assert chart.time[0] == pytest.approx(expected["first"], abs=1e-3), name
            assert chart.time[-1] == pytest.approx(expected["last"], abs=1e-3), name
            assert chart.time.mean() == pytest.approx(expected["sum"] / len(chart), abs=1e-4), name

            beats = chart.music_data.beats_at(np.linspace(-5, chart.duration + 5, 20_000))
            assert np.isfinite(beats).all() and (np.diff(beats) >= 0).all(), name
            stored = json.loads(json.dumps(chart_to_dict(chart), allow_nan=False))
            assert chart_to_dict(chart_from_dict(stored)) == stored, name


def test_negative_stops_are_the_old_spelling_of_warps(corpus):
    old = load_chart(corpus / "charts" / "sm" / "negative-stop-timing.sm")
    new = load_chart(corpus / "charts" / "ssc" / "warp-timing.ssc")
    # Overlapping warps merge, but negative stops add up: here they swallow one more beat.
    assert old.time == pytest.approx(new.time[:-4])
