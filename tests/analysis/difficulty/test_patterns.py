"""Each pattern, on a few notes."""

import numpy as np
import pytest

from rhythmlab.analysis.difficulty import PATTERNS, pattern_masks, patterns
from rhythmlab.chart import Chart, load_chart


def rows(text, gap=0.1, **details):
    """A chart from rows of lanes, such as "0 12 . 3". A dot is a rest."""
    notes = [
        (1 + gap * i, int(lane)) for i, row in enumerate(text.split()) for lane in row.strip(".")
    ]
    return Chart.from_notes(*zip(*notes, strict=True), **{"lanes": 4, **details})


def marks(chart, name, rate=1.0):
    return "".join("x" if is_one else "-" for is_one in pattern_masks(chart, rate)[name])


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("chord", "0 12 3", "-xx-"),
        ("jack", "0 0 1 01 01", "-x--xxx"),
        ("jack", "0 . . . 0", "--"),
        ("chordjack", "0 01 12 03", "---xx--"),
        ("stream", "0 1 2 3 0 1 . . 2", "xxxxxx-"),
        ("stream", "0 1 2 2 0 1 3", "-------"),
        ("jumpstream", "01 2 03 1 2 0", "xxxxxxxx"),
        ("jumpstream", "0 1 2 3 0 1", "------"),
        ("trill", "3 0 1 0 1 2", "-xxxx-"),
        ("trill", "01 23 01 23", "xxxxxxxx"),
        ("trill", "0 1 0 2 0 1", "------"),
        ("burst", "0 . 1 . 2 3 0 . 1", "--xxx-"),
        ("burst", "0 1 2 3 " * 5, "-" * 20),
        ("rhythm_change", "0 1 2 . 3 . 0", "---x-"),
        ("after_rest", "0 1" + " ." * 20 + " 2", "x-x"),
    ],
)
def test_patterns_of_taps(name, text, expected):
    assert marks(rows(text), name) == expected


def test_patterns_of_holds():
    nan = np.nan
    chart = Chart.from_notes([1, 1.5, 2, 2.1, 3], [0, 1, 2, 0, 3], [2, nan, nan, nan, 4], lanes=4)
    found = [marks(chart, name) for name in ("hold", "under_hold", "release", "after_release")]
    assert found == ["x---x", "-x---", "----x", "---x-"]


def test_a_change_of_scroll_speed_marks_the_notes_just_after_it():
    chart = rows("0 1 2 3", gap=0.4, scroll=((1.3, 2.0), (2.1, 2.05)))
    assert marks(chart, "scroll_change") == "-xx-"
    assert marks(Chart.from_notes([1, 2, 3], interval=[4, 4, 2]), "scroll_change") == "--x"


def test_the_drum_has_switches_and_big_notes_but_no_jacks():
    drum = rows("0 0 1 1 0 0", lanes=2, stage="drum", kind=["big", "", "", "", "", ""])
    found = [marks(drum, name) for name in ("jack", "stream", "switch", "big")]
    assert found == ["------", "xxxxxx", "--x-x-", "x-----"]


def test_the_runner_has_both_jacks_and_switches():
    runner = rows("0 0 1", gap=0.25, lanes=3)
    assert (marks(runner, "jack"), marks(runner, "switch")) == ("-x-", "--x")


def test_gaps_are_real_seconds():
    slow = rows("0 0", gap=0.4)
    assert (marks(slow, "jack"), marks(slow, "jack", rate=1.5)) == ("--", "-x")


@pytest.mark.parametrize("times", [[], [1], [1, 1], [1, 2]])
def test_the_table_has_a_row_per_note_however_few(times):
    table = patterns(Chart.from_notes(times))
    assert table.shape == (len(times), len(PATTERNS)) and (table.dtypes == "bool").all()


def test_a_real_jack_chart_is_mostly_jacks(corpus):
    chart = load_chart(corpus / "replays" / "i-like-this-chart-lol-vol-2.osu")
    assert patterns(chart).jack.sum() == pytest.approx(1118, abs=5)
