"""Notebook 04: a kind of note, a sprite's frame, the visible notes, and a chart format."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

from rhythmlab.course.exercise import case, exercise, expect, expect_call, require
from rhythmlab.engine.canvas import Canvas
from rhythmlab.game import Note, Player


class _CircleSpy(Canvas):
    """Remembers the middle of each filled circle."""

    def __init__(self) -> None:
        super().__init__()
        self.circles: list[tuple[float, float]] = []

    def fill_circle(self, x: float, y: float, radius: float) -> None:
        self.circles.append((x, y))


class _Counted(Sequence[float]):
    """A note every half second, and a count of how many were looked at."""

    def __init__(self, length: int) -> None:
        self.rows, self.looks = range(length), 0

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[row] for row in self.rows[index]]
        self.looks += 1
        return self.rows[index] / 2


@exercise("4.1", "Comet")
def comet(answer: Any) -> None:
    player, canvas = Player(), _CircleSpy()
    for time, lane, interval, now in ((4, 0, 4, 3), (4, 0, 4, 4), (4, 2, 4, 2), (9, 1, 2, 8.75)):
        with case(f"A Comet due at {time} s in lane {lane}, drawn at {now} s"):
            note = answer(time, lane, interval)
            require(isinstance(note, Note), "a Note", note, "Begin with `class Comet(rl.Note):`.")
            canvas.circles.clear()
            note.draw(canvas, now, player)
            hint = "Draw it with `canvas.fill_circle(x, y, radius)`."
            require(canvas.circles, "a filled circle", "none", hint)
            x, y = note.position(now, player)
            height = 200 * (1 - note.progress(now))
            expect(
                {"centre": canvas.circles[0]},
                {"centre": (x, y - height)},
                "Begin at `self.position(now, player)`. Work out the height from `now` alone.",
                (
                    {"centre": (x, y + height)},
                    "On a canvas, y grows downward. Subtract the height.",
                ),
                ({"centre": (x, y - 200 + height)}, "It rises. `progress` goes from 0 to 1."),
                ({"centre": (x, y)}, "It stays in its lane. Lift it by 200 × (1 − progress)."),
            )


@exercise("4.2", "frame_at")
def frame_at(answer: Any) -> None:
    rounded = "Round down: a frame is shown until the next one is due."
    expect_call(answer, (0.7, 0.25, 4), 2, "Count the whole spans that have passed.", (3, rounded))
    expect_call(answer, (1.3, 0.25, 4), 1, "After the last frame comes the first: use `%`.")
    expect_call(answer, (0.0, 0.5, 3), 0, "Frames count from 0.")
    negative = (
        "Before the music starts, times are negative. `int` rounds up there: use `math.floor`."
    )
    expect_call(answer, (-0.1, 0.25, 4), 3, negative)
    tiny = "In floats, 0.3 / 0.1 is just under 3. Add 1e-9 to the quotient before you round down."
    expect_call(answer, (0.3, 0.1, 12), 3, tiny)
    early = "That is too early: 0.299 is still before 0.3. Allow only for a tiny error, as 1e-9."
    expect_call(answer, (0.299, 0.1, 12), 2, early)
    expect_call(answer, (100.99, 0.2, 7), 0, "Use the span and the number of frames given.")
    with case("frame_at(0.7, 0.25, 4)"):
        got = answer(0.7, 0.25, 4)
        require(isinstance(got, Integral), "the int 2", got, "Only an int can index a list.")


@exercise("4.3", "visible")
def visible(answer: Any) -> None:
    times = [1.0, 2.0, 3.0, 3.0, 4.5, 8.0]
    hint = "Return the times from `now - behind` to `now + ahead`."
    indexes = ((1, 4), "Those are the indexes. Slice the list with them: `times[first:last]`.")
    expect_call(answer, (times, 2.4, 0.5, 2.0), [2.0, 3.0, 3.0], hint, indexes)
    edges = "Both ends count: `bisect_left` for the first, and `bisect_right` for the last."
    expect_call(answer, (times, 2.0, 1.0, 1.0), [1.0, 2.0, 3.0, 3.0], edges)
    expect_call(answer, (times, 6.0, 0.5, 1.0), [], hint)
    expect_call(answer, ([], 1.0, 0.5, 2.0), [], hint)
    with case("A chart of 100,000 notes, of which 3 are visible"):
        long = _Counted(100_000)
        expect(answer(long, 30_000.1, 0.5, 1.0), [30_000.0, 30_000.5, 30_001.0], hint)
        slow = "The answer is right, but it looks at the whole chart. Bisect, then slice."
        require(long.looks <= 100, "100 notes looked at, or fewer", f"{long.looks:,}", slow)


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
