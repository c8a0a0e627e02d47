"""`rl.metronome`: the synchronisation-continuation task of tapping studies."""

import numpy as np
from numpy.typing import ArrayLike

from rhythmlab.analysis.stats.offset import early_or_late
from rhythmlab.analysis.tapping.taps import Taps
from rhythmlab.app.game import Game
from rhythmlab.engine import Scene
from rhythmlab.errors import RhythmLabError
from rhythmlab.files.folders import home
from rhythmlab.game import Settings
from rhythmlab.game.tapping import Card, Continuation, Intro, Task, steady_onsets, trial_choice
from rhythmlab.judging.files.plays import unique_name
from rhythmlab.ui import Download
from rhythmlab.ui.transfer import one_file


class Metronome(Game):
    """Collects trials of tapping, and saves each as it ends."""

    def __init__(self, task: Continuation) -> None:
        self.trials: list[Taps] = []
        """Every finished trial, oldest first."""
        self.study, self.title = task, task.title
        """The task. A `Study` takes it from here, and `publish` compares it."""
        super().__init__(Intro(task, self._report))

    @property
    def taps(self) -> Taps | None:
        """The last finished trial. None until one ends."""
        return self.trials[-1] if self.trials else None

    def __repr__(self) -> str:
        return "<rhythmlab metronome: run this cell in Jupyter to tap along>"

    def _report(self, task: Task, stamps: list[float]) -> Scene:
        again = trial_choice("again", self.study, self._report)
        if stamps and not task.onsets:
            return Card("No click was played", ["Check that this browser has sound."], again)
        if not stamps:
            return Card("There were no taps", ["Tap any key, or the picture."], again)
        name = unique_name("metronome") + ("_interrupted" if task.was_interrupted else "")
        labels: dict[str, object] = {"player": Settings.load().player, "device": task.device}
        labels |= {"cue": task.cue, "interrupted": task.was_interrupted}
        taps = Taps(
            task.onsets, stamps, task.offset_ms, name, labels=labels, feedback=task.feedback
        )
        self.trials.append(taps)
        if len(self.trials) == 1:
            self.children += (Download("Download the taps", self._as_file),)
        self.saved_as = None
        try:
            self.saved_as = taps.save(home() / "taps" / f"{name}.csv")
            self.screen.notice = f"Saved as {self.saved_as.name}"
        except RhythmLabError as error:
            self.has_unsaved_work = True
            self.screen.notice = f"The trial {error.message} It is safe: download it below."
        ending = "interrupted: its start is kept" if task.was_interrupted else "done"
        return Card(f"Trial {len(self.trials)} {ending}", _figures(taps), again)

    def _as_file(self) -> tuple[str, bytes]:
        files = [(f"{taps.title}.csv", taps.to_csv()) for taps in self.trials]
        return one_file(files, "taps.zip")


def _figures(taps: Taps) -> list[str]:
    """The lines of the end screen. A figure is left out if there are too few taps for it."""
    lines = [f"{len(taps.taps)} taps, for {len(taps.onsets)} clicks."]
    errors, intervals = taps.asynchronies_ms, taps.continuation_ms
    if np.isfinite(errors).sum() > 1:
        mean, sd = float(np.nanmean(errors)), np.nanstd(errors, ddof=1)
        lines.append(f"With the clicks: {early_or_late(mean)}, SD {sd:.0f} ms.")
    alpha = taps.summary()["alpha"]
    if alpha is not None:
        lines.append(f"Phase correction: about {alpha:.0%} of each error.")
    if np.isfinite(intervals).any() and len(taps.onsets) > 1:
        alone, period = np.nanmean(intervals), 1000 * (taps.onsets[-1] - taps.onsets[-2])
        lines.append(f"Alone: a tap every {alone:.0f} ms (clicks: {period:.0f}).")
    return lines


def metronome(
    bpm: float = 120,
    paced: int = 64,
    silent: int | None = None,
    *,
    onsets: ArrayLike | None = None,
    cue: str = "heard",
    feedback_ms: float | None = None,
    offset_ms: float = 0.0,
) -> Metronome:
    """A widget in which you tap to `paced` clicks, then keep the pace alone for `silent` beats.

    `onsets`, in seconds, stand in place of `bpm` and `paced`. `silent` is then 0, and otherwise 36.
    `cue` is "heard", "seen" or "both". A sound answers each tap after `feedback_ms`, if given.
    `offset_ms` is the equipment's delay, if you know it. The game's own offset is not used, since
    an offset found by tapping would hide how early you tap, which this task measures.
    """
    if silent is None:
        silent = 36 if onsets is None else 0
    times = steady_onsets(bpm, paced) if onsets is None else onsets
    task = Continuation(times, silent, cue, feedback_ms, offset_ms)
    task.volume = Settings.load().volume
    return Metronome(task)
