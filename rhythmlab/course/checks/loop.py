"""Notebook 02: a moving object, an accumulator, interpolation, and a bouncing ball."""

from numbers import Integral
from typing import Any

import numpy as np

from rhythmlab.course.exercise import case, exercise, expect, expect_call, require, same, shown
from rhythmlab.engine import Loop, Scene

STEP = 1 / 128
"""The bouncing ball's, in seconds."""


@exercise("2.1", "Puck")
def puck(answer: Any) -> None:
    runs: list[tuple[float, float, list[float]]] = [
        (100, 120, [0, 0.25, 0.5]),
        (10, 300, [5, 5.1, 5.2, 6]),
        (700, 200, [0, 0.25, 0.75]),
        (50, -100, [0, 0.5, 1]),
        (0, 125, [0, 0.01, 0.02, 0.03]),
    ]
    random = np.random.default_rng(2)
    for _ in range(20):
        x, speed = random.integers((0, -900), 800).tolist()
        runs.append((x, speed, (0.0001 + random.integers(1, 80, 4).cumsum() / 997).tolist()))
    for x, speed, times in runs:
        with case(f"Puck(x={x}, speed={speed}), with frames at {shown(times)} s"):
            scene = Scene()
            moving: Any = scene.add(answer(x, speed))
            loop = Loop(scene)
            for now in times:
                loop.step(now)
            straight = x + speed * (times[-1] - times[0])
            rounded = "Do not round `x`. The errors add up."
            each_frame = (
                "It moves the same distance in every frame. Multiply the speed by `frame.dt`."
            )
            expect(
                {"x": moving.x},
                {"x": straight % 800},
                "Add `self.speed * frame.dt` to `self.x`. Past an edge, keep the part left over.",
                ({"x": straight}, "It left the picture. `% 800` brings it back, at both edges."),
                ({"x": x}, "It has not moved. Assign to `self.x`, not to a local `x`."),
                ({"x": (x + speed * len(times)) % 800}, each_frame),
                ({"x": (x + speed * len(times) / 60) % 800}, each_frame),
                ({"x": round(moving.x) if same(moving.x, straight, 3) else None}, rounded),
            )


@exercise("2.2", "steps_due")
def steps_due(answer: Any) -> None:
    hint = "Add `dt` to what was saved, take out whole steps, and return (steps, what is left)."
    lost = "Keep the part of a step that is left over, or the game runs too slowly."
    once = "One frame may need several steps: use `while`, not `if`."
    expect_call(answer, (0.0, 0.625, 0.25, 5), (2, 0.125), hint, ((2, 0), lost), ((1, 0.375), once))
    down = "Round down: a step runs only when all of its time has passed."
    expect_call(answer, (0.0, 0.125, 0.25, 5), (0, 0.125), "A short frame may need no step at all.")
    rounded = [((3, left), down) for left in (0.1875, -0.0625, 0)]
    expect_call(answer, (0.0625, 0.625, 0.25, 5), (2, 0.1875), hint, *rounded)
    exact = "There is time for exactly one step. Count what was saved, and compare with `>=`."
    expect_call(answer, (0.125, 0.125, 0.25, 5), (1, 0.0), exact)
    expect_call(
        answer,
        (0.125, 3.0, 0.25, 5),
        (5, 0.125),
        "Run `most` steps, drop the other whole steps, and keep the fraction.",
        ((12, 0.125), "That is more than `most`. The next frame would be even slower."),
        ((5, 1.875), "The extra steps are still saved for the next frame. Drop them."),
    )
    early = "Put the cap on the steps, and not on `dt`. That loses the fraction of a step."
    expect_call(answer, (0, 4.5, 1, 3), (3, 0.5), early)
    expect_call(answer, (0.25, 2.0, 0.5, 3), (3, 0.25), "Use the `step` and `most` that are given.")
    expect_call(answer, (0.125, 0.75, 0.25, 3), (3, 0.125), "Exactly `most` steps may run.")
    for arguments in ((0.0, 0.625, 0.25, 5), (0.0, 0.125, 0.25, 5), (0.0, 3.0, 0.25, 5)):
        with case(f"steps_due{arguments}"):
            steps, _ = answer(*arguments)
            hint = "`range(steps)` needs an int, and `//` on floats gives a float. Use `int(...)`."
            require(isinstance(steps, Integral), f"the int {int(steps)}", steps, hint)


@exercise("2.3", "blend")
def blend(answer: Any) -> None:
    cases = ((100, 200, 0.005, 0.02), (40, 10, 0.0, 0.05), (-8, 8, 0.09, 0.1), (30, 10, 0.3, 0.5))
    for previous, current, saved, step in cases:
        way, share = current - previous, saved / step
        expect_call(
            answer,
            (previous, current, saved, step),
            previous + way * share,
            "With nothing saved it is `previous`. With a whole step saved it would be `current`.",
            (current - way * share, "The weights are the wrong way round."),
            (previous + way * saved, "`saved` is in seconds. Divide it by `step` to get a share."),
            (current + way * share, "That is a guess at the future. Start from `previous`."),
        )


def _fallen(height: float, steps: int) -> float:
    """The height after some steps, with no bounce."""
    return height - 1800 * STEP**2 * steps * (steps + 1) / 2


@exercise("2.4", "Bouncer")
def bouncer(answer: Any) -> None:
    def after(height: float, *steps_in_each_frame: float) -> Any:
        scene, now = Scene(), 5.0
        ball, loop = scene.add(answer(height)), Loop(scene)
        for steps in (0, *steps_in_each_frame):
            now += steps * STEP
            loop.step(now)
        return ball

    for frames, steps, hint in (
        ((1,), 1, "Change `speed` first, and then add `speed * STEP` to `height`."),
        ((4,), 4, "Run every whole step that fits, in a loop. Use `STEP` there, and not `dt`."),
        ((0.75, 0.75, 0.75), 2, "Keep the time that is left in `self.saved`, for the next frame."),
        ((40.5,), 16, "Run at most `self.MOST_STEPS` steps in one frame."),
        ((40.5, 0.5), 17, "Skip the whole steps above the cap, but keep the fraction of a step."),
    ):
        with case(f"Bouncer(300), after frames that are {list(frames)} steps long"):
            ball, latest = after(300, *frames), _fallen(300, steps)
            expect({"height": ball.height}, {"height": latest}, hint)
            before, hint = _fallen(300, steps - 1), "Copy `height` to `previous` before each step."
            expect({"previous": ball.previous}, {"previous": before}, hint)
            shown = before + (latest - before) * (sum(frames) % 1)
            hint = "Go from `previous` toward `height`, by the share `self.saved / self.STEP`."
            expect({"shown": ball.shown}, {"shown": shown}, hint)
    for start, steps, height, speed in (
        (0.2, 2, 0, 0.8 * 3600 * STEP),
        (0.5, 2, _fallen(0.5, 2), -3600 * STEP),
        (1800 * STEP**2, 1, 0, -1800 * STEP),
    ):
        with case(f"Bouncer({start:g}), after {steps} steps"):
            ball = after(start, steps)
            hint = "Only when `height` is below 0: set it to 0, and multiply `speed` by -0.8."
            wanted = {"height": height, "speed": speed}
            expect({"height": ball.height, "speed": ball.speed}, wanted, hint)
