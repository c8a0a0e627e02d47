"""`rl.play`: the widget that a notebook gets."""

from collections import deque
from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets

from rhythmlab.analysis.history import save_play
from rhythmlab.chart import Chart, load_chart
from rhythmlab.engine import Scene
from rhythmlab.engine.scene import require
from rhythmlab.errors import RhythmLabError
from rhythmlab.game import InGame, Results, Song, Title
from rhythmlab.judging import Result, Rules
from rhythmlab.widget.screen import Screen

KEPT_OUT_OF_SIGHT = 3
"""Running a cell again leaves its old game with no view. This many stay ready to be shown again."""
_out_of_sight: deque["Game"] = deque()


class Game(ipywidgets.VBox):  # type: ignore[misc]
    """A scene, running in the notebook."""

    def __init__(self, scene: Scene) -> None:
        self.result: Result | None = None
        """The last finished play. None until a song ends."""
        self.saved_as: Path | None = None
        """The file in which that play was saved."""
        self.screen = Screen(scene, on_scene=self._keep_result)
        self.screen.observe(self._tidy, "is_shown")
        super().__init__([self.screen])

    @property
    def scene(self) -> Scene:
        """The scene that is running now."""
        return self.screen.session.loop.scene

    def close(self) -> None:
        """Stop for good, and give back the memory. `result` stays."""
        if self.comm is not None:
            self.screen.close()
            self.layout.close()
        super().close()

    def __repr__(self) -> str:
        return "<rhythmlab game: run this cell in Jupyter to play it>"

    def _keep_result(self, scene: Scene) -> None:
        if isinstance(scene, Results) and scene.result is not self.result:
            self.result, self.saved_as = scene.result, None
            try:
                self.saved_as = save_play(scene.result.replay)
                self.screen.notice = f"Saved as {self.saved_as.name}"
            except RhythmLabError as error:
                self.screen.notice = f"{error} The play is safe in game.result."
        else:
            self.screen.notice = ""

    def _tidy(self, change: dict[str, Any]) -> None:
        if self in _out_of_sight:
            _out_of_sight.remove(self)
        if not change["new"]:
            _out_of_sight.append(self)
        if len(_out_of_sight) > KEPT_OUT_OF_SIGHT:
            _out_of_sight.popleft().close()


def play(
    what: str | PathLike[str] | Chart | Scene = "first-steps",
    rules: Rules | str | None = None,
    rate: float = 1.0,
) -> Game:
    """A widget that plays a bundled song, a chart file, a `Chart` or any `Scene`."""
    if isinstance(what, str | PathLike | Chart):
        song = Song(load_chart(what), rules, rate)
        InGame(song), song.music
        return Game(Title(song))
    require(what, Scene)
    return Game(what)
