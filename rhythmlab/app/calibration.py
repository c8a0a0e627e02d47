"""Two ways to find a player's offset: a tapping task, and the play that has just ended."""

from typing import Any

from rhythmlab.analysis.calibration import suggest_offset
from rhythmlab.analysis.stats.offset import FEWEST, early_or_late, estimate_offset
from rhythmlab.engine import Scene
from rhythmlab.errors import RhythmLabError
from rhythmlab.game import Choice, Settings
from rhythmlab.game.tapping import ByEye, Card, Intro, Task, trial_choice
from rhythmlab.judging import Result

MAX_HALF_INTERVAL_MS = 40
"""An offset whose 95% interval reaches further than this to each side is not applied."""
BUILT_IN_DEVICES = ("keyboard", "mouse", "touch")
"""The audio offset is measured with these. A controller has an offset of its own on top of it."""


def tapping_scene(task: Task, back: Choice) -> Scene:
    """The first scene of a tapping task, which saves the offset if it is sure. `back` leaves it."""

    def report(task: Task, taps: list[float]) -> Scene:
        heading, *lines = _conclude(task, taps)
        return Card(heading, lines, trial_choice("again", task, report, back), back)

    return Intro(task, report, back)


def choices_after(result: Result) -> list[Choice]:
    """A button for the results screen that keeps the suggested offset, if there is one."""
    advice = suggest_offset(result)
    if not advice.change_needed or advice.suggested_ms is None:
        return []
    devices = result.replay.devices
    device = next(iter(devices)) if len(devices) == 1 else "keyboard"
    offset = round(advice.suggested_ms + devices.get(device, 0))

    def keep() -> str:
        return "not saved" if _save(_audio_offset(device, offset)) else "offset kept"

    return [Choice(f"offset {offset:+} ms", "KeyO", keep)]


def _conclude(task: Task, taps: list[float]) -> list[str]:
    """Apply what the taps show, and say it: a heading, then lines."""
    settings, is_by_eye = Settings.load(), isinstance(task, ByEye)
    own = settings.device_offsets_ms.get(task.device, 0)  # It was taken off these taps already.
    if is_by_eye:
        what, before = "display offset", settings.display_offset_ms
    elif task.device in BUILT_IN_DEVICES:
        what, before = "audio offset", settings.offset_ms
    else:
        what, before = f"offset with {task.device[:30]}", settings.offset_ms + own
    unchanged = f"Your {what} stays at {before:g} ms."
    if len(taps) < FEWEST:
        return ["Too few taps", f"It needs {FEWEST}, and you made {len(taps)}.", unchanged]
    estimate = estimate_offset(task.onsets, taps)
    found = estimate.offset_ms
    if found is None or not estimate.sure:
        doubt = "The taps do not fall at one place in the beat. Tap once on each beat."
        return ["No clear offset", doubt, unchanged]
    interval = (
        f"95% interval: {found.low:+z.0f} to {found.high:+z.0f} ms, from {estimate.matched} taps."
    )
    if (found.high - found.low) / 2 > MAX_HALF_INTERVAL_MS:
        again = "Try again, as steadily as you can."
        return ["Too uneven to be sure", interval, again, unchanged]
    late = round(found.value)
    offset = late if is_by_eye else round(late + own)
    changes = {"display_offset_ms": offset} if is_by_eye else _audio_offset(task.device, offset)
    problem = _save(changes)
    heading = f"Your taps land {early_or_late(late) if late else 'on the beat'}"
    return [heading, interval, f"Your {what} is now {offset} ms. It was {before:g} ms.", problem]


def _audio_offset(device: str, total_ms: float) -> dict[str, Any]:
    """The change of settings that takes `total_ms` off each press of this device."""
    settings = Settings.load()
    if device in BUILT_IN_DEVICES:
        return {"offset_ms": total_ms - settings.device_offsets_ms.get(device, 0)}
    return {"device_offsets_ms": {device: total_ms - settings.offset_ms}}


def _save(changes: dict[str, Any]) -> str:
    """Gives the reason if it failed, and otherwise ""."""
    try:
        Settings.change(**changes)
    except RhythmLabError as error:
        return f"{Settings.path().name} {error.message}"
    return ""
