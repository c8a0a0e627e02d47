"""Notebook 11: a pattern's cost, a split by song, and cross-validation."""

from typing import Any

from rhythmlab.course.exercise import exercise, expect_call


@exercise("11.1", "pattern_cost")
def pattern_cost(answer: Any) -> None:
    sizes, inside = [40, 10, 20, 90, 3, 5], [True, False, True, True, False, False]
    hint, all_notes = "Subtract the mean outside the pattern from the mean inside it.", 50 - 28
    usual = (all_notes, "Compare with the notes outside the pattern, and not with all notes.")
    expect_call(answer, [sizes, inside], 44, hint, usual)
    expect_call(answer, [[0, 6], [True, False]], -6, "An easy pattern has a negative cost.")
    for is_in in (True, False):
        expect_call(answer, [[4, 10], [is_in] * 2], None, "One group is empty, so it has no mean.")


@exercise("11.2", "split_by_song")
def split_by_song(answer: Any) -> None:
    b1, a2, b3, ab4 = plays = [("B", 1), ("A", 2), ("B", 3), ("AB", 4)]
    hint = "Return the training plays first. Keep each whole play, in its order."
    expect_call(answer, [plays, "B"], ([a2, ab4], [b1, b3]), hint)
    expect_call(answer, [plays, "AB"], ([b1, a2, b3], [ab4]), "Compare whole titles, with `==`.")


@exercise("11.3", "cross_validate")
def cross_validate(answer: Any) -> None:
    notes = [("A", "jack", 40), ("A", "trill", 10), ("B", "jack", 30), ("B", "trill", 14)]
    hint = "For each song, fit on the other songs. Then take the mean of `abs(prediction - size)`."
    seen = ({"A": 3.5, "B": 3.5}, "The song's own notes are in your fit. Leave them out.")
    expect_call(answer, [notes], {"A": 7, "B": 7}, hint, seen)
    notes = [("A", "jack", 10), ("A", "jack", 20), ("A", "jack", 60), ("B", "jack", 40)]
    hint = "Use the mean in both places: for each pattern, and for the score."
    expect_call(answer, [notes], {"A": 70 / 3, "B": 10}, hint)
    notes = [("A", "jack", 60), ("B", "jack", 30), ("B", "trill", 0), ("C", "hold", 40)]
    hint = "For a pattern that the other songs lack, predict the mean of all their notes."
    expect_call(answer, [notes], {"A": 30, "B": 40, "C": 10}, hint)
    notes = [("A", "jack", 0), ("A", "jack", 0), ("A", "jack", 9), ("B", "hold", 4)]
    expect_call(answer, [notes], {"A": 13 / 3, "B": 1}, hint)
