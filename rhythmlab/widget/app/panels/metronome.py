"""`rl.metronome`: the synchronisation-continuation task of tapping studies."""

from pathlib import Path
from textwrap import wrap

from rhythmlab.analysis.history import unique_name
from rhythmlab.analysis.taps import Taps
from rhythmlab.engine import Scene
from rhythmlab.errors import RhythmLabError
from rhythmlab.folders import home
from rhythmlab.game import Settings
from rhythmlab.game.tapping import Card, Continuation, Intro, Task, trial_choice
from rhythmlab.widget.app.game import Game
from rhythmlab.widget.app.panels.plays import one_file
from rhythmlab.widget.app.transfer import Download


class Metronome(Game):
    """Collects trials of tapping, and saves each as it ends."""

    def __init__(self, task: Continuation, offset_ms: float) -> None:
        self.trials: list[Taps] = []
        """Every finished trial, oldest first."""
        self._was_refused = False
        self._offset_ms = Settings(offset_ms=offset_ms).offset_ms
        super().__init__(Intro(task, self._report))

    @property
    def taps(self) -> Taps | None:
        """The last finished trial. None until one ends."""
        return self.trials[-1] if self.trials else None

    @property
    def has_unsaved_work(self) -> bool:
        return self._was_refused

    def __repr__(self) -> str:
        return "<rhythmlab metronome: run this cell in Jupyter to tap along>"

    def _report(self, task: Task, stamps: list[float]) -> Scene:
        again = trial_choice("again", task, self._report)
        if not stamps:
            return Card("No taps came", ["Tap any key, or the picture."], again)
        name = unique_name("metronome")
        taps = Taps(task.onsets, stamps, self._offset_ms, title=name)
        self.trials.append(taps)
        if len(self.trials) == 1:
            self.children += (Download("Download the taps", self._as_file),)
        self.saved_as: Path | None = None
        try:
            self.saved_as = taps.save(home() / "taps" / f"{name}.csv")
            fate = f"Saved as {self.saved_as.name}"
        except RhythmLabError as error:
            self._was_refused = True
            fate = f"The trial {error.message} It is safe: download it below."
        lines = [f"{len(stamps)} taps.", *wrap(fate, 80)]
        return Card(f"Trial {len(self.trials)} done", lines, again)

    def _as_file(self) -> tuple[str, bytes]:
        files = [(f"{taps.title}.csv", taps.to_csv()) for taps in self.trials]
        return one_file(files, "taps.zip")


def metronome(
    bpm: float = 120, paced: int = 24, silent: int = 36, *, offset_ms: float = 0.0
) -> Metronome:
    """A widget in which you tap to `paced` clicks, then keep the pace alone for `silent` beats.

    `offset_ms` is the equipment's delay, if you know it. The game's own offset is not used, since
    an offset found by tapping would hide the very earliness that this task measures.
    """
    return Metronome(Continuation(bpm, paced, silent), offset_ms)
