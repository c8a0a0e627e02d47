"""`rl.metronome`: the synchronisation-continuation task of tapping studies."""

from rhythmlab.analysis.stats.offset import early_or_late
from rhythmlab.analysis.taps import Taps
from rhythmlab.engine import Scene
from rhythmlab.errors import RhythmLabError
from rhythmlab.folders import home
from rhythmlab.game import Settings
from rhythmlab.game.tapping import Card, Continuation, Intro, Task, trial_choice
from rhythmlab.judging.files.plays import unique_name
from rhythmlab.widget.app.game import Game
from rhythmlab.widget.app.kit import Download
from rhythmlab.widget.app.kit.transfer import one_file


class Metronome(Game):
    """Collects trials of tapping, and saves each as it ends."""

    def __init__(self, task: Continuation, offset_ms: float) -> None:
        self.trials: list[Taps] = []
        """Every finished trial, oldest first."""
        self._task, self._is_unsaved = task, False
        self._offset_ms = Settings(offset_ms=offset_ms).offset_ms
        super().__init__(Intro(task, self._report))

    @property
    def taps(self) -> Taps | None:
        """The last finished trial. None until one ends."""
        return self.trials[-1] if self.trials else None

    @property
    def has_unsaved_work(self) -> bool:
        return self._is_unsaved

    def __repr__(self) -> str:
        return "<rhythmlab metronome: run this cell in Jupyter to tap along>"

    def _report(self, task: Task, stamps: list[float]) -> Scene:
        again = trial_choice("again", self._task, self._report)
        if not stamps or not task.onsets:
            return Card("There were no taps", ["Tap any key, or the picture."], again)
        name = unique_name("metronome") + "_interrupted" * task.was_interrupted
        taps = Taps(task.onsets, stamps, self._offset_ms, title=name)
        self.trials.append(taps)
        if len(self.trials) == 1:
            self.children += (Download("Download the taps", self._as_file),)
        self.saved_as = None
        try:
            self.saved_as = taps.save(home() / "taps" / f"{name}.csv")
            self.screen.notice = f"Saved as {self.saved_as.name}"
        except RhythmLabError as error:
            self._is_unsaved = True
            self.screen.notice = f"The trial {error.message} It is safe: download it below."
        ending = "interrupted: its start is kept" if task.was_interrupted else "done"
        return Card(f"Trial {len(self.trials)} {ending}", _figures(taps), again)

    def _as_file(self) -> tuple[str, bytes]:
        files = [(f"{taps.title}.csv", taps.to_csv()) for taps in self.trials]
        return one_file(files, "taps.zip")


def _figures(taps: Taps) -> list[str]:
    """The lines of the end screen. A figure is left out if there are too few taps for it."""
    figures = taps.summary()
    lines = [f"{len(taps.taps)} taps, for {len(taps.onsets)} clicks."]
    if (mean := figures["mean_ms"]) is not None:
        when = early_or_late(mean)
        lines.append(f"With the clicks: {when}, SD {figures['sd_ms']:.0f} ms.")
    if (alpha := figures["alpha"]) is not None:
        lines.append(f"Phase correction: about {alpha:.0%} of each error.")
    if (interval := figures["interval_ms"]) is not None and len(taps.onsets) > 1:
        period = 1000 * (taps.onsets[1] - taps.onsets[0])
        lines.append(f"Alone: a tap every {interval:.0f} ms (clicks: {period:.0f}).")
    return lines


def metronome(
    bpm: float = 120, paced: int = 64, silent: int = 36, *, offset_ms: float = 0.0
) -> Metronome:
    """A widget in which you tap to `paced` clicks, then keep the pace alone for `silent` beats.

    `offset_ms` is the equipment's delay, if you know it. The game's own offset is not used, since
    an offset found by tapping would hide how early you tap, which this task measures.
    """
    task = Continuation(bpm, paced, silent)
    task.volume = Settings.load().volume
    return Metronome(task, offset_ms)
