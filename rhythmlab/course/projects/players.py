"""Notebooks 1, 9 and 11: measuring a player, and checking a model."""

from typing import Any

from rhythmlab.course.exercise import case, exercise, expect, expect_call, require, shown


@exercise("1.4", "results_screen")
def results_screen(answer: Any) -> None:
    hints = {
        "accuracy": "Divide the number of successes by the number of notes, misses included.",
        "combo": "Count the successes in a row. A failure or a miss sets the count to 0. "
        "Keep the largest count in another variable.",
        "bias": "Keep a list of errors for each lane. A failure has an error, and so has a press "
        "at exactly 0. A miss has None.",
        "worst lane": "Compare `abs(bias)`, because early is as bad as late.",
    }
    hit, fail, miss = "success", "failure", "miss"
    cases: tuple[tuple[list[Any], tuple[Any, ...]], ...] = (
        (
            [(0, hit, 10), (1, fail, -120), (0, miss, None), (0, hit, 30)],
            (0.5, 1, {0: 20, 1: -120}, 1),
        ),
        (
            [(0, hit, 0), (0, hit, 9), (0, hit, 0), (2, miss, None), (1, hit, 2)],
            (0.8, 3, {0: 3, 1: 2}, 0),
        ),
        (
            [(2, fail, 105), (2, hit, 0), (1, hit, -70), (1, fail, 150)],
            (0.5, 2, {1: 40, 2: 52.5}, 2),
        ),
        ([(1, miss, None)], (0, 0, {}, None)),
    )
    for hits, values in cases:
        with case(f"results_screen({shown(hits)})"):
            got = answer(list(hits))
            has_keys = isinstance(got, dict) and got.keys() == hints.keys()
            require(
                has_keys, f"the keys {list(hints)}", got, "Return a dictionary with these keys."
            )
            for (key, hint), wanted in zip(hints.items(), values, strict=True):
                expect({key: got[key]}, {key: wanted}, hint)


@exercise("9.4", "calibrate")
def calibrate(answer: Any) -> None:
    clicks = list(range(1000, 8500, 500))
    warm_up, steady = [[20]] * 4, [[20]] * 6
    cases: tuple[tuple[list[list[int]], float | None, str], ...] = (
        ([*warm_up, *steady, [20], [36]], 22, "Return the mean of the errors, and not the median."),
        ([[-30]] * 12, -30, "An early tap belongs to the click after it. Keep the error's sign."),
        ([*[[60]] * 4, [28], *steady, [20]], 21, "Ignore the taps of the first four clicks."),
        ([[], [], [], [], [28], *steady, [], [20]], 21, "Count the first four clicks, not taps."),
        ([*warm_up, *steady, [20, 60], [20]], 20, "Keep only the first tap of each click."),
        ([*warm_up, *steady, [20], [20], [101], [-90]], 20, "Drop errors far from the median."),
        ([*warm_up, *steady, [20], [100], [-200], [-200]], 30, "Keep an error exactly 80 ms away."),
        ([*warm_up, *steady, [20], [200]], None, "Count the errors after you have dropped some."),
        (warm_up, None, "With no errors left, return None."),
    )
    for errors, wanted, hint in cases:
        taps = [click + error for click, own in zip(clicks, errors, strict=False) for error in own]
        with case(f"A click every 500 ms from 1000 to 8000, and the taps {taps}"):
            expect({"offset": answer(list(clicks), taps)}, {"offset": wanted}, hint)


@exercise("11.1", "pattern_cost")
def pattern_cost(answer: Any) -> None:
    sizes, inside = [40, 10, 20, 90, 3, 5], [True, False, True, True, False, False]
    hint, all_notes = "Subtract the mean outside the pattern from the mean inside it.", 50 - 28
    usual = (all_notes, "Compare with the notes outside the pattern, and not with all notes.")
    expect_call(answer, [sizes, inside], 44, hint, usual)
    expect_call(answer, [[4, 10], [True, False]], -6, "An easy pattern has a negative cost.")
    for is_in in (True, False):
        with case(f"pattern_cost([4, 10], {[is_in] * 2})"):
            got, hint = answer([4, 10], [is_in] * 2), "One group is empty, so it has no mean."
            expect({"returns": got}, {"returns": None}, hint)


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
