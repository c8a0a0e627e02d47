"""The home rule, case by case."""

import pytest

from tests.judging.plays import play, tap, verdicts


@pytest.mark.parametrize("sign", [-1, 1])
@pytest.mark.parametrize(
    ("error_ms", "verdict"),
    [(0, "success"), (99.999, "success"), (100, "failure"), (199.999, "failure"), (200, None)],
)
def test_the_edges_are_exact_to_the_microsecond(sign, error_ms, verdict):
    assert tap(sign * error_ms, "runner") == verdict


def test_one_press_takes_one_note():
    assert verdicts(notes=[1.00, 1.05], presses=[1.04]) == ["miss", "success"]


def test_a_tie_goes_to_the_earlier_note():
    assert verdicts(notes=[1.0, 1.1], presses=[1.05]) == ["success", "miss"]


def test_a_note_is_judged_once_and_the_next_press_moves_on():
    assert verdicts(notes=[1.0, 1.15], presses=[1.0, 1.0, 1.0]) == ["success", "failure"]


def test_a_press_of_another_type_changes_nothing():
    result = play(notes=[1.0], presses=[(0.99, 1), (1.01, 0)])
    assert result.counts == {"success": 1, "failure": 0, "miss": 0}
    assert len(result.replay.presses) == 2


@pytest.mark.parametrize(
    ("presses", "expected"),
    [
        ([(1.0, 0, 2.0)], ["success", "success"]),
        ([(1.0, 0, 1.900001)], ["success", "success"]),
        ([(1.0, 0, 1.9)], ["success", "failure"]),
        ([(1.0, 0, 60.0)], ["success", "success"]),
        ([(1.0, 0)], ["success", "success"]),
        ([(1.15, 0, 2.0)], ["failure", "success"]),
        ([(1.0, 0, 1.3), (1.31, 0, 2.0)], ["success", "failure"]),
        ([(1.25, 0, 2.0)], ["miss", "miss"]),
    ],
)
def test_a_hold_gives_two_judgments(presses, expected):
    assert verdicts([(1.0, 0, 2.0)], presses) == expected


def test_releases_stay_out_of_the_errors():
    result = play([(1.0, 0, 2.0)], [(1.01, 0, 1.95)])
    assert result.hits.error_ms.tolist() == [10, -50]
    assert result.errors_ms.tolist() == [10]


def test_windows_errors_and_offsets_are_real_milliseconds_at_any_rate():
    result = play([1.0, 2.0], [1.238, 2.24], rate=2, offset_ms=20)
    assert result.errors_ms.tolist() == [99, 100]
    assert result.hits.verdict.tolist() == ["success", "failure"]


def test_only_a_practised_section_is_judged():
    result = play([1.0, 2.0, 3.0, 4.0], [1.0, 2.0], section=(2.0, 4.0))
    assert result.hits[["note", "verdict"]].values.tolist() == [[1, "success"], [2, "miss"]]


def test_a_failure_breaks_the_combo():
    result = play([1, 2, 3, 4, 5], [1, 2, 3.15, 4])
    assert (result.max_combo, result.accuracy) == (2, 0.6)
