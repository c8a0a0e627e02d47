"""Notebooks 2, 3 and 8: a fixed timestep, a song clock, and a tape of inputs."""

from typing import Any

from rhythmlab.course.exercise import case, exercise, expect, require
from rhythmlab.engine import Frame, Input, Loop, Scene

STEP = 1 / 128


def _fallen(height: float, steps: int) -> float:
    """The height after some steps, with no bounce."""
    return height - 1800 * STEP**2 * steps * (steps + 1) / 2


@exercise("2.4", "Bouncer")
def bouncer(answer: Any) -> None:
    def after(height: float, *steps_in_each_frame: float) -> Any:
        scene, now = Scene(), 5.0
        ball, loop = scene.add(answer(height)), Loop(scene)
        for steps in (0, *steps_in_each_frame):
            loop.step(now := now + steps * STEP)
        return ball

    for frames, steps, hint in (
        ((1,), 1, "Change `speed` first, and then add `speed * STEP` to `height`."),
        ((4,), 4, "Run every whole step that fits, in a loop. Use `STEP` there, and not `dt`."),
        ((0.75, 0.75, 0.75), 2, "Keep the time that is left in `self.saved`, for the next frame."),
        ((40.5,), 16, "Run at most `self.MOST_STEPS` steps in one frame."),
        ((40.5, 0.5), 17, "Skip the whole steps above the cap, but keep the fraction of a step."),
    ):
        with case(f"Bouncer(300), after frames that are {list(frames)} steps long"):
            ball = after(300, *frames)
            expect({"height": ball.height}, {"height": _fallen(300, steps)}, hint)
            before, hint = _fallen(300, steps - 1), "Copy `height` to `previous` before each step."
            expect({"previous": ball.previous}, {"previous": before}, hint)
            shown = before + (ball.height - before) * (sum(frames) % 1)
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


@exercise("3.4", "PracticeClock")
def practice_clock(answer: Any) -> None:
    keep = "Before you change anything, store the song time and `now` as the new pair."
    cases: tuple[tuple[list[tuple[Any, ...]], float, str], ...] = (
        ([], 0, "A new clock is paused, so its song time stays at `self.position`."),
        ([("play", 10)], 10, "While it plays, add the loop time since `self.since`."),
        ([("play", 10), ("pause", 13)], 3, keep),
        ([("play", 10), ("pause", 13), ("play", 18)], 5, "Do not count the time of the pause."),
        ([("play", 10), ("play", 14)], 10, "A second `play` must not change the song time."),
        ([("play", 10), ("pause", 13), ("pause", 15)], 3, "A second `pause` changes nothing."),
        ([("seek", 10, 40)], 40, "A paused song stays paused after `seek`."),
        ([("play", 10), ("seek", 14, 40)], 46, "After `seek`, count from that `now`."),
        ([("play", 10), ("set_rate", 14, 0.5)], 7, keep),
        ([("set_rate", 2, 0.5), ("play", 12)], 4, "Multiply the loop time by `self.rate`."),
    )
    for calls, wanted, hint in cases:
        written = [f"{name}({', '.join(map(str, values))})" for name, *values in calls]
        with case(", then ".join(["A new clock", *written, "song_time(20)"])):
            clock = answer()
            for name, *values in calls:
                getattr(clock, name)(*values)
            expect(clock.song_time(20), wanted, hint)
            expect(clock.song_time(20), wanted, "`song_time` must not change the clock.")


class _Listener(Scene):
    def __init__(self) -> None:
        self.frames: list[tuple[float, list[str]]] = []

    def update(self, frame: Frame) -> None:
        self.frames.append((frame.now, [event.key for event in frame.inputs]))


@exercise("8.4", "Tape")
def tape(answer: Any) -> None:
    inputs = [Input("KeyF", True, 0.25), Input("KeyJ", True, 0.3), Input("KeyF", False, 0.6123456)]
    lines = ["0.25 KeyF down", "0.3 KeyJ down", "0.6123456 KeyF up"]
    described = f"A tape of {lines}"
    with case(f"{described}: to_text()"):
        text = answer(inputs).to_text()
        require(isinstance(text, str), "a string", text, 'Join the lines with "\\n".join(lines).')
        expect(text.splitlines(), lines, "Write the time, the key, and `down` or `up`.")
    with case(f"A tape with one input, then load({(text := chr(10).join([' ', *lines, '']))!r})"):
        loaded = answer([Input("Space", True, 0.0)])
        loaded.load(text)
        hint = "Replace the old inputs. `down` is True or False, and the time is a `float`."
        expect([one[:3] for one in loaded.inputs], [one[:3] for one in inputs], hint, within=1e-9)
    with case(f"{described}: play(scene, 4). Each frame is shown as (now, its keys)"):
        played, scene = answer(inputs), _Listener()
        played.play(scene, 4)
        wanted = [(0, []), (0.25, ["KeyF"]), (0.5, ["KeyJ"]), (0.75, ["KeyF"])]
        hint = "Give each input once, to the first frame whose `now` is its time or later."
        expect(scene.frames, wanted, hint)
        hint = "Take the inputs from a copy of the list, so that the tape can be played again."
        expect({"inputs left": len(played.inputs)}, {"inputs left": 3}, hint)
