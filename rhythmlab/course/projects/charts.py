"""Notebooks 4 and 5: a chart format, and a judge for a live game."""

from typing import Any

from rhythmlab.course.exercise import case, exercise, expect, expect_call, require


@exercise("4.4", "read_pattern")
def read_pattern(answer: Any) -> None:
    hint = "The first character is at beat 4, and each is half a beat."
    expect_call(answer, ["x..xx"], [(4, 0, 0), (5.5, 0, 0), (6, 0, 0)], hint)
    hint = "Each `-` adds half a beat. Go on reading after the last `-`."
    expect_call(answer, [".o---xo-"], [(4.5, 0, 1.5), (6.5, 0, 0), (7, 0, 0.5)], hint)
    hint = "Each line is a lane. Sort the list before you return it."
    expect_call(answer, ["x.x\n.xx"], [(4, 0, 0), (4.5, 1, 0), (5, 0, 0), (5, 1, 0)], hint)
    hint = "Use `line.strip()`. An empty line is not a lane, but a line of rests is."
    expect_call(answer, ["\n  .x \n \n..\nx\n"], [(4, 2, 0), (4.5, 0, 0)], hint)
    expect_call(answer, ["x\no--"], [(4, 0, 0), (4, 1, 1)], "Count the `-` in the hold's own line.")
    expect_call(answer, [""], [], "With no notes, return an empty list.")
    for text, hint in (
        ("x.?.", "Only x, o, - and . are allowed."),
        ("x.o.", "An `o` needs at least one `-` after it."),
        ("x.o", "An `o` at the end of a line has no `-` after it."),
        ("x-", "A `-` belongs only after an `o`, or after another `-` of that hold."),
        ("o-.-", "A rest ends the hold, so the next `-` is not part of it."),
    ):
        with case(f"read_pattern({text!r})"):
            try:
                notes = answer(text)
            except ValueError:
                continue
            require(False, "a ValueError", repr(notes), hint)


@exercise("5.4", "LiveJudge")
def live_judge(answer: Any) -> None:
    hit, fail, miss = "success", "failure", "miss"
    edge = "A success is less than 100 ms away, and a failure is less than 200 ms away."
    nearest = "Take only the nearest open note. Of two equally near, take the earlier."
    combo = "A success adds 1 to `self.combo`. A failure or a miss sets it to 0."
    overdue = "Miss each open note that is 200 ms or more before that time, and only once."
    cases: tuple[tuple[list[int], list[tuple[str, int, list[Any], int]], str], ...] = (
        ([1000, 2000], [("press", 901, [(0, hit)], 1), ("press", 2099, [(1, hit)], 2)], edge),
        ([1000, 2000], [("press", 1000, [(0, hit)], 1), ("press", 2100, [(1, fail)], 0)], edge),
        ([1000], [("press", 800, [], 0), ("press", 801, [(0, fail)], 0)], edge),
        ([1000, 1100], [("press", 1060, [(1, hit)], 1), ("press", 1070, [(0, hit)], 2)], nearest),
        ([1000, 1100], [("press", 1050, [(0, hit)], 1)], nearest),
        ([1000], [("press", 1000, [(0, hit)], 1), ("press", 1010, [], 1)], "Judge a note once."),
        ([1000], [("advance", 1199, [], 0), ("advance", 1200, [(0, miss)], 0)], overdue),
        ([0, 50], [("advance", 900, [(0, miss), (1, miss)], 0), ("advance", 950, [], 0)], overdue),
        ([0, 500], [("press", 0, [(0, hit)], 1), ("advance", 700, [(1, miss)], 0)], combo),
        (
            [0, 900],
            [("press", 950, [(0, miss), (1, hit)], 1)],
            "In `press`, give the misses first.",
        ),
        ([0], [("press", 950, [(0, miss)], 0)], "Return the misses, even if no note is left."),
    )
    for notes, calls, hint in cases:
        written = [f"LiveJudge({notes})"]
        with case(written[0]):
            judge = answer(list(notes))
        for name, time, verdicts, wanted_combo in calls:
            written.append(f"{name}({time})")
            with case(", then ".join(written)):
                expect(getattr(judge, name)(time), verdicts, hint)
                expect({"combo": judge.combo}, {"combo": wanted_combo}, combo)
