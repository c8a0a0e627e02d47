"""Notebook 10: a game of the student's own. The check says what it does, and not how."""

from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

from rhythmlab.chart import Chart
from rhythmlab.course.exercise import case, exercise, expect, require, shown
from rhythmlab.engine import Frame, Input, Loop
from rhythmlab.engine.canvas import Canvas
from rhythmlab.game import InGame
from rhythmlab.game.song.checks import takes_the_games_arguments

NOTES = 40


class Play(NamedTuple):
    """What came of a simulated play of a mode."""

    points: Any
    notes_judged: int
    pictures: list[str]


def _own_drawing(loop: Loop, now: float, inputs: list[Input]) -> str:
    """Run one frame, and give the commands that the student's own code drew."""
    usual_ends: list[int] = []
    draw = InGame.draw

    def spy(game: InGame, canvas: Canvas, frame: Frame) -> None:
        draw(game, canvas, frame)
        usual_ends.append(len(canvas.picture))

    with patch.object(InGame, "draw", spy):
        frame = loop.step(now, inputs)
    hint = "Call `super().draw(canvas, frame)` in your `draw`."
    require(usual_ends, "the game is drawn", "only your own drawing", hint)
    for obj in loop.scene.objects:  # `InGame.draw` drew the student's objects too.
        if not (obj.is_dead or type(obj).__module__.startswith("rhythmlab.")):
            obj.draw(loop.canvas, frame)
    return repr(loop.canvas.picture[usual_ends[-1] :])  # The game covers what came before it.


def _shared_values(mode: type) -> dict[str, str]:
    """The lists, sets and dictionaries at the top of the class. All plays have the same ones."""
    shared = {name: it for name, it in vars(mode).items() if isinstance(it, list | set | dict)}
    return {name: shown(it) for name, it in shared.items() if not name.startswith("_")}


def _play(mode: Any, errors: list[float | None], fps: float) -> Play:
    """Each note gets a press with its error in seconds, or none."""
    chart = Chart.from_notes(1 + np.arange(NOTES) / 2)
    shared, game = _shared_values(mode), mode(chart)
    loop, pictures = Loop(game), []
    times = [
        time + error for time, error in zip(chart.time, errors, strict=True) if error is not None
    ]
    waiting = [
        Input("Space", down, time + 0.05 * (not down)) for time in times for down in (True, False)
    ]
    for now in np.arange(0, chart.duration + 3, 1 / fps).tolist():
        arrived = [event for event in waiting if event.time <= now]
        del waiting[: len(arrived)]
        pictures.append(_own_drawing(loop, now, arrived))
        if game.result is not None:
            break
    hint = "A retry would begin with what this play left. Make each list in `on_start`."
    expect(_shared_values(mode), shared, hint)
    return Play(game.points, len(game.result.judgments) if game.result else NOTES, pictures)


@exercise("10.4", "MyMode")
def my_mode(answer: Any) -> None:
    with case("A new MyMode"):
        is_mode = isinstance(answer, type) and issubclass(answer, InGame)
        require(is_mode, "a subclass of rl.InGame", answer, "Write `class MyMode(rl.InGame):`.")
        hint = "Write `def __init__(self, *args):`, and call `super().__init__(*args)` first."
        require(takes_the_games_arguments(answer), "`rl.play` can make it", "it cannot", hint)
        game = answer(Chart.from_notes([1.0]))
        hint = "Write a sentence that tells the player what to do."
        require(str(game.instructions).strip(), "some instructions", "none", hint)
        points = getattr(game, "points", None)
        expect({"points": points}, {"points": 0}, "Write `points = 0` at the top of the class.")
    with case(f"A perfect play of {NOTES} notes"):
        perfect = _play(answer, [0.0] * NOTES, fps=3)
        hint = 'Call `self.end(frame)` only when the player loses. A hit is `"success"`.'
        expect({"notes played": perfect.notes_judged}, {"notes played": NOTES}, hint)
    with case("A play with no presses"):
        idle = _play(answer, [None] * NOTES, fps=3)
        hint = 'Let a `"miss"` cost something, and call `self.end(frame)` when the player loses.'
        require(idle.notes_judged < NOTES, "it ends early", "it went on to the end", hint)
    mixed: list[float | None] = [0.0, 0.0, 0.15, 0.0, None] * (NOTES // 5)
    with case("A play in which two notes in five are a failure or a miss"):
        slow, fast = _play(answer, mixed, fps=3), _play(answer, mixed, fps=7)
        got, hint = f"{slow.points} points", "Add to `self.points` in `on_judgment`, for a success."
        require(slow.points < perfect.points, f"under {perfect.points} points", got, hint)
        hint = "Change the points only in `on_judgment`. Do not use `frame.dt` or random numbers."
        expect({"points at 3 fps": slow.points}, {"points at 3 fps": fast.points}, hint)
        pictures = {*perfect.pictures, *idle.pictures, *slow.pictures}
        hint = "After `super().draw(canvas, frame)`, draw the points, or what the player has left."
        require(len(pictures) > 1, "a drawing of your own that changes", "none", hint)
