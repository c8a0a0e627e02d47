"""Joins a tap-along to the estimate of its offset, and applies the offset when it is sure."""

from functools import partial
from textwrap import wrap

from rhythmlab.analysis.stats.offset import FEWEST, early_or_late, estimate_offset
from rhythmlab.engine import Scene
from rhythmlab.errors import RhythmLabError
from rhythmlab.game.screens.menu import Choice
from rhythmlab.game.settings import Settings
from rhythmlab.game.tapping import ByEye, Card, Intro, Task, trial_choice

LOOSEST_MS = 40
"""An offset whose 95% interval reaches further than this to each side is not applied."""


def calibration(task: Task, back: Choice) -> Scene:
    """The first scene of a tap-along. `back` is the way out of it."""
    return Intro(task, partial(_report, back), back)


def _report(back: Choice, task: Task, taps: list[float]) -> Scene:
    again = trial_choice("again", task, partial(_report, back))
    heading, *lines = _conclude(task, taps)
    return Card(heading, [part for line in lines for part in wrap(line, 80)], again, back)


def _conclude(task: Task, taps: list[float]) -> list[str]:
    """Apply what the taps show, and say it: a heading, then lines."""
    name, what = (
        ("display_offset_ms", "display") if isinstance(task, ByEye) else ("offset_ms", "audio")
    )
    before = getattr(Settings.load(), name)
    unchanged = f"Your {what} offset stays at {before:g} ms."
    if len(taps) < FEWEST:
        return ["Too few taps", f"It takes {FEWEST}, and {len(taps)} came.", unchanged]
    estimate = estimate_offset(task.onsets, taps)
    if (found := estimate.offset_ms) is None or not estimate.sure:
        doubt = "The taps do not settle on one place in the beat. Tap once on each beat."
        return ["No clear offset", doubt, unchanged]
    interval = (
        f"95% interval: {found.low:+.0f} to {found.high:+.0f} ms, from {estimate.matched} taps."
    )
    if (found.high - found.low) / 2 > LOOSEST_MS:
        return ["Too uneven to be sure", interval, "Try again, as steadily as you can.", unchanged]
    offset = round(found.value)
    lines = [interval, f"Your {what} offset is now {offset} ms. It was {before:g} ms."]
    try:
        Settings.change(**{name: offset})
    except RhythmLabError as error:
        lines.append(f"{Settings.path().name} {error.message}")
    return [f"Your taps land {early_or_late(offset) if offset else 'on the beat'}", *lines]
